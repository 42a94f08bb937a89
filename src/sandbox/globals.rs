//! The globals that every script gets: an allow-list of Luau's, some of them tamed.

use std::ffi::CStr;
use std::rc::Rc;

use mlua::{LuaString, Table, Value};

use super::dialect::PRELUDE;
use super::hints::foreign_name_hint;
use super::syntax::{ASSIGN, ITERATE, TEST, Usage};
use super::{Sandbox, Slot, Stack, freeze, order, weak_table};
use crate::diagnostic::{Diagnostic, Result, did_you_mean};
use crate::rounding::snap;

/// What scripts get as Luau has it. The prelude adds the rest.
const ALLOWED: &str = "assert error getmetatable ipairs rawequal rawlen select tonumber type \
    typeof unpack \
    bit32.arshift bit32.band bit32.bnot bit32.bor bit32.btest bit32.bxor bit32.extract bit32.lrotate bit32.lshift \
    bit32.replace bit32.rrotate bit32.rshift \
    coroutine.create coroutine.isyieldable coroutine.running coroutine.status coroutine.yield \
    math.abs math.acos math.asin math.atan2 math.ceil math.clamp math.cos math.deg math.exp math.floor \
    math.fmod math.huge math.lerp math.log math.log10 math.max math.min math.modf math.pi math.pow math.rad \
    math.round math.sign math.sin math.sqrt math.tan \
    string.byte string.char string.len string.lower string.reverse \
    string.sub string.upper \
    table.clone table.concat table.create table.find table.freeze table.insert table.isfrozen \
    table.move table.pack table.remove table.unpack \
    utf8.char utf8.charpattern utf8.codepoint utf8.codes utf8.len utf8.offset";

const WITHHELD: &str =
    "_G collectgarbage debug dofile getfenv io load loadfile loadstring os package setfenv";

impl Sandbox {
    pub(super) fn install_globals(self: &Rc<Self>) -> Result<()> {
        let lua = self.lua();
        let luau = lua.globals();
        for name in ALLOWED.split_whitespace() {
            let Some((library, member)) = name.split_once('.') else {
                self.globals.raw_set(name, luau.raw_get::<Value>(name)?)?;
                continue;
            };
            if !self.globals.contains_key(library)? {
                self.globals.raw_set(library, lua.create_table()?)?;
            }
            let value: Value = luau.raw_get::<Table>(library)?.raw_get(member)?;
            self.globals.raw_get::<Table>(library)?.raw_set(member, value)?;
        }
        let host = lua.create_table()?;
        host.set("catch", self.function(|sandbox, error| sandbox.catch(error))?)?;
        host.set("sorted_keys", self.native(order::sorted_keys)?)?;
        host.set("first_key", self.native(order::first_key)?)?;
        host.set("find_plain", self.function(|_, (text, part, start)| Ok(find_plain(&text, &part, start)))?)?;
        host.set("has_tostring", self.native(|stack| has_metafield(stack, &[c"__tostring"]))?)?;
        host.set("is_iterator", self.native(|stack| has_metafield(stack, &[c"__iter", c"__call"]))?)?;
        let reveal = |stack: &mut Stack| {
            let had_hidden = stack.reveal(1);
            stack.push_bool(had_hidden);
            Ok(1)
        };
        host.set("reveal", self.native(reveal)?)?;
        host.set("weak_keys", self.function(|sandbox, ()| weak_table(&sandbox.lua(), "k"))?)?;
        let prelude = |code| PRELUDE.compile(code).map(|bytecode| lua.load(bytecode).set_name("=prelude"));
        prelude(include_str!("prelude.lua"))?.call::<()>((&self.globals, &host))?;
        let (iterate, test): (Value, Value) =
            prelude(include_str!("order.lua"))?.call((&self.globals, host))?;
        self.globals.raw_set(ITERATE, iterate)?;
        self.globals.raw_set(TEST, test)?;
        self.globals.raw_set(ASSIGN, self.native(freeze::check_assignment)?)?;
        self.globals.raw_get::<Table>("math")?.raw_set("snap", self.native(math_snap)?)?;
        let strings = lua.create_table_from([("__index", self.globals.raw_get::<Table>("string")?)])?;
        // Luau asks only if the string is no number.
        let add =
            |_: &mut Stack| Err(Diagnostic::new("`+` adds numbers, not text").hint("join text with `..`"));
        strings.raw_set("__add", self.native(add)?)?;
        strings.set_readonly(true);
        lua.set_type_metatable::<LuaString>(Some(strings));
        // Luau looks up a script's globals once, as it loads, and in this table whatever its own is.
        self.globals.set_safeenv(true);
        Ok(lua.set_globals(self.globals.clone())?)
    }

    /// Freezes the globals, once the host has added its own. From here on a missing name is an error.
    /// `suggest` may know what an undefined name was meant to be.
    pub fn seal(self: &Rc<Self>, suggest: impl Fn(&str) -> Option<String> + 'static) -> Result<()> {
        for library in ["bit32", "coroutine", "math", "string", "table", "utf8"] {
            self.make_strict(&self.globals.raw_get(library)?, library)?;
        }
        let undefined = self.native(move |stack| {
            let name =
                if let Slot::Text(name) = stack.get(2) { String::from_utf8_lossy(name) } else { "?".into() };
            if WITHHELD.split(' ').any(|withheld| withheld == name) {
                return Err(Diagnostic::new(format!("`{name}` is not available: scripts run in a sandbox")));
            }
            // A misspelt local reads as a global, so the script's locals are candidates too.
            let script = stack.place().and_then(|place| stack.sandbox.script(&place.source));
            let mentions = script.iter().flat_map(|script| &script.outline.mentions);
            let locals = mentions.filter(|mention| mention.is_binding() && mention.usage != Usage::Key);
            let locals = locals.filter(|local| local.owner().is_none()).map(|local| local.name().to_owned());
            let known = names(&stack.sandbox.globals).into_iter().chain(locals.take(2_000));
            let nearest = || did_you_mean(&name, known.filter(|name| !name.starts_with('_')));
            Err(Diagnostic::new(format!("`{name}` is not defined"))
                .maybe_hint(suggest(&name).or_else(|| foreign_name_hint(&name)).or_else(nearest)))
        })?;
        self.globals.set_metatable(Some(self.lua().create_table_from([("__index", undefined)])?))?;
        self.freeze_trusted(&self.globals)
    }

    /// Makes reading a missing member of a host's table an error that suggests the nearest.
    pub fn make_strict(self: &Rc<Self>, table: &Table, name: &str) -> Result<()> {
        let name = name.to_owned();
        let missing = self.function(move |_, (table, key): (Table, Value)| -> Result<()> {
            let key = key.as_string().map_or(key.type_name().to_owned(), LuaString::to_string_lossy);
            let hint = match key.as_str() {
                "randomseed" => Some("the host seeds the dice: use `--seed`".to_owned()),
                _ => did_you_mean(&key, names(&table)),
            };
            Err(Diagnostic::new(format!("`{name}` has no member `{key}`")).maybe_hint(hint))
        })?;
        Ok(table.set_metatable(Some(self.lua().create_table_from([("__index", missing)])?))?)
    }
}

/// The keys of a table that are names.
pub(crate) fn names(table: &Table) -> Vec<String> {
    let keys = table.pairs::<Value, Value>().flatten();
    keys.filter_map(|(key, _)| Some(key.as_string()?.to_string_lossy())).collect()
}

fn has_metafield(stack: &mut Stack, names: &[&CStr]) -> Result<usize> {
    let is_there = |name: &&CStr| {
        stack.push_metafield(1, name);
        stack.get(stack.top()) != Slot::Nil
    };
    stack.push_bool(names.iter().any(is_there));
    Ok(1)
}

fn math_snap(stack: &mut Stack) -> Result<usize> {
    match stack.get(1) {
        Slot::Number(value) => stack.push_number(snap(value)),
        other => {
            return Err(Diagnostic::new(format!("`math.snap` takes a number, not {}", other.describe())));
        }
    }
    Ok(1)
}

/// Luau's own plain search takes quadratic time, and cannot be interrupted.
fn find_plain(text: &LuaString, part: &LuaString, start: usize) -> Option<usize> {
    let found = memchr::memmem::find(text.as_bytes().get(start.checked_sub(1)?..)?, &part.as_bytes())?;
    Some(start + found)
}

//! The globals that every script gets: an allow-list of Luau's, some of them tamed.

use std::rc::Rc;

use mlua::chunk::Compiler;
use mlua::{LuaString, Table, Value};

use super::{Sandbox, Slot, order};
use crate::diagnostic::{Diagnostic, Result, did_you_mean};

/// What scripts get as Luau has it. The prelude adds the rest.
const ALLOWED: &str = "assert error getmetatable ipairs rawequal rawget rawlen rawset select tonumber type unpack \
    bit32.arshift bit32.band bit32.bnot bit32.bor bit32.btest bit32.bxor bit32.extract bit32.lrotate bit32.lshift \
    bit32.replace bit32.rrotate bit32.rshift \
    coroutine.create coroutine.isyieldable coroutine.running coroutine.status coroutine.yield \
    math.abs math.acos math.asin math.atan2 math.ceil math.clamp math.cos math.deg math.exp math.floor \
    math.fmod math.huge math.lerp math.log math.log10 math.max math.min math.modf math.pi math.pow math.rad \
    math.round math.sign math.sin math.sqrt math.tan \
    string.byte string.char string.len string.lower string.reverse \
    string.sub string.upper \
    table.clear table.clone table.concat table.create table.find table.insert table.move table.pack \
    table.remove table.unpack \
    utf8.char utf8.charpattern utf8.codepoint utf8.codes utf8.len utf8.offset";

/// The compiler would call Luau's own versions of these directly: past the prelude's, or though
/// they are left out.
pub(super) const NOT_LUAUS: [&str; 9] =
    ["buffer", "next", "pairs", "pcall", "setmetatable", "tostring", "typeof", "vector", "xpcall"];

/// The same, within libraries. Luau's own `math.atan` ignores a second argument.
pub(super) const NOT_LUAUS_MEMBERS: &str = "bit32.byteswap bit32.countlz bit32.countrz math.atan math.cosh \
    math.frexp math.isfinite math.isinf math.isnan math.ldexp math.sinh math.tanh";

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
        host.set(
            "has_tostring",
            self.native(|stack| {
                stack.push_metafield(1, c"__tostring");
                stack.push_bool(stack.get(stack.top()) != Slot::Nil);
                Ok(1)
            })?,
        )?;
        // With no lines of its own, an error in it points at the script that called it.
        lua.load(include_str!("prelude.lua"))
            .set_name("=prelude")
            .set_compiler(Compiler::new().set_debug_level(0))
            .call::<()>((&self.globals, host))?;
        let strings = lua.create_table_from([("__index", self.globals.raw_get::<Table>("string")?)])?;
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
            if name == "self" {
                let fault = Diagnostic::new("`self` is not defined");
                return Err(fault.hint("define the method with a colon, as in `function Class:method()`"));
            }
            let mut known = names(&stack.sandbox.globals);
            if let Some(place) = stack.place() {
                // A misspelt local reads as a global, so the script's other words are candidates too.
                let before = &place.source.text[place
                    .source
                    .text
                    .floor_char_boundary(place.span.start.saturating_sub(20_000))
                    ..place.span.end];
                known.extend(
                    before
                        .split(|c: char| !c.is_alphanumeric() && c != '_')
                        .filter(|word| word.len() > 1)
                        .map(str::to_owned),
                );
            }
            Err(Diagnostic::new(format!("`{name}` is not defined"))
                .maybe_hint(suggest(&name).or_else(|| did_you_mean(&name, known))))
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

/// Luau's own plain search takes quadratic time, and cannot be interrupted.
fn find_plain(text: &LuaString, part: &LuaString, start: usize) -> Option<usize> {
    let found = memchr::memmem::find(text.as_bytes().get(start.checked_sub(1)?..)?, &part.as_bytes())?;
    Some(start + found)
}

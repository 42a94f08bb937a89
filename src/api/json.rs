//! `json.encode` and `json.decode`.

use std::fmt;
use std::rc::Rc;

use mlua::{LuaString, Table, Value};
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess};
use serde_json::Value as Json;

use super::Api;
use super::convert::number;
use crate::diagnostic::{Diagnostic, Result, is_obeyed};
use crate::limits::{MEGABYTE, exceeded};
use crate::sandbox::{Sandbox, number_text};

/// From here on, not every whole number can be told from its neighbours.
const EXACT: u64 = 1 << 53;
const STEPS_PER_VALUE: usize = 16;

pub(super) fn install(api: &Rc<Api>) -> Result<()> {
    let (sandbox, lua) = (&api.sandbox, api.sandbox.lua());
    let null = lua.create_table()?;
    null.set_metatable(Some(
        lua.create_table_from([("__tostring", sandbox.function(|_, ()| Ok("null"))?)])?,
    ))?;
    let json = lua.create_table_from([("null", &null)])?;
    let shared = null.clone();
    let encode = sandbox.function(move |sandbox, (value, is_pretty): (Value, bool)| {
        let mut writer = Writer { sandbox, null: &shared, is_pretty, path: Vec::new(), json: String::new() };
        writer.value(&value).map(|()| writer.json)
    })?;
    json.raw_set("encode", encode)?;
    json.raw_set("decode", sandbox.function(move |sandbox, text| decode(sandbox, &null, &text))?)?;
    sandbox.make_strict(&json, "json")?;
    Ok(sandbox.globals.raw_set("json", json)?)
}

struct Writer<'a> {
    sandbox: &'a Sandbox,
    null: &'a Table,
    is_pretty: bool,
    /// The keys that lead to the value in hand.
    path: Vec<Value>,
    json: String,
}

impl Writer<'_> {
    fn value(&mut self, value: &Value) -> Result<()> {
        self.sandbox.spend(STEPS_PER_VALUE)?;
        let plain: Json = match (value, number(value)) {
            (_, Some(number)) if number.fract() == 0.0 && number.abs() <= EXACT as f64 => {
                (number as i64).into()
            }
            (_, Some(number)) if number.is_finite() => number.into(),
            (_, Some(number)) => return Err(self.refuse(&number_text(number))),
            (Value::Nil, _) => Json::Null,
            (Value::Boolean(value), _) => (*value).into(),
            (Value::String(text), _) => return self.text(text),
            (Value::Table(table), _) if table == self.null => Json::Null,
            (Value::Table(table), _) => return self.table(table),
            (Value::Function(_), _) => return Err(self.refuse("a function")),
            _ => {
                return Err(self
                    .refuse("an object of the host")
                    .hint("put the fields that you want in a table"));
            }
        };
        self.write(&plain.to_string())
    }

    /// Tables that share their parts can unfold into far more than they hold.
    fn write(&mut self, more: &str) -> Result<()> {
        let most = self.sandbox.limits.file_megabytes;
        if self.json.len() + more.len() > most.saturating_mul(MEGABYTE) {
            return Err(exceeded("this is too much to write as JSON", "file_megabytes", most));
        }
        self.json += more;
        Ok(())
    }

    fn text(&mut self, text: &LuaString) -> Result<()> {
        let text = text.to_str().map_err(|_| self.refuse("a string that is not UTF-8 text"))?;
        self.write("\"")?;
        for piece in text.split_inclusive(is_escaped) {
            let sign = piece.chars().next_back().filter(|&last| is_escaped(last));
            self.write(&piece[..piece.len() - sign.map_or(0, char::len_utf8)])?;
            match sign {
                Some(sign @ ('"' | '\\' | '\n' | '\r' | '\t')) => {
                    self.write(&sign.escape_default().to_string())?
                }
                Some(sign) => self.write(&format!("\\u{:04x}", u32::from(sign)))?,
                None => {}
            }
        }
        self.write("\"")
    }

    fn table(&mut self, table: &Table) -> Result<()> {
        let nesting = self.sandbox.limits.nesting;
        if self.path.len() >= nesting {
            return Err(exceeded("this table contains itself, or is nested too deeply", "nesting", nesting));
        }
        let keys = self.sandbox.sorted_keys(table)?;
        let is_object = keys.raw_get::<Value>(1)?.is_string();
        self.write(if is_object { "{" } else { "[" })?;
        for (index, key) in keys.sequence_values::<Value>().enumerate() {
            let key = key?;
            self.write(if index > 0 { "," } else { "" })?;
            self.new_line(1)?;
            match &key {
                Value::String(name) if is_object => {
                    self.text(name)?;
                    self.write(if self.is_pretty { ": " } else { ":" })?;
                }
                _ if number(&key) == Some((index + 1) as f64) => {}
                _ => {
                    let fault =
                        self.refuse("a table that is neither a list from 1 nor has only strings as keys");
                    return Err(fault.hint("fill a list's gaps with `json.null`, or make the keys strings"));
                }
            }
            let value = table.raw_get(&key)?;
            self.path.push(key);
            self.value(&value)?;
            self.path.pop();
        }
        if keys.raw_len() > 0 {
            self.new_line(0)?;
        }
        self.write(if is_object { "}" } else { "]" })
    }

    fn new_line(&mut self, deeper: usize) -> Result<()> {
        if self.is_pretty {
            self.write(&format!("\n{}", "  ".repeat(self.path.len() + deeper)))
        } else {
            Ok(())
        }
    }

    fn refuse(&self, what: &str) -> Diagnostic {
        let step = |key: &Value| match key.as_string() {
            Some(name) => format!(".{}", name.to_string_lossy()),
            None => format!("[{}]", number(key).map_or("?".to_owned(), number_text)),
        };
        let path: String = self.path.iter().map(step).collect();
        Diagnostic::new(format!("JSON cannot hold {what}, which `value{path}` is"))
    }
}

/// More than JSON requires, since `print` would escape the others too, and not as JSON does.
fn is_escaped(c: char) -> bool {
    matches!(c, '"' | '\\') || is_obeyed(c)
}

fn decode(sandbox: &Sandbox, null: &Table, text: &LuaString) -> Result<Value> {
    let bytes = text.as_bytes();
    let mut parser =
        serde_json::Deserializer::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes));
    let value =
        Reader { sandbox, null }.deserialize(&mut parser).and_then(|value| parser.end().map(|()| value));
    value.map_err(|error| {
        sandbox.overrun().unwrap_or_else(|| Diagnostic::new(format!("this JSON cannot be read: {error}")))
    })
}

/// Makes Lua's values as it goes, so that they count against the scripts' memory.
#[derive(Clone, Copy)]
struct Reader<'a> {
    sandbox: &'a Sandbox,
    null: &'a Table,
}

impl Reader<'_> {
    /// All that can fail in Lua here is its memory.
    fn check<T, E: de::Error>(self, result: mlua::Result<T>) -> Result<T, E> {
        result.map_err(|_| E::custom(self.sandbox.out_of_memory().message()))
    }

    fn whole<E: de::Error>(number: i128) -> Result<Value, E> {
        if number.unsigned_abs() > EXACT.into() {
            return Err(E::custom(format!("{number} is too large to be kept exactly")));
        }
        Ok(Value::Number(number as f64))
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        self.sandbox.spend(STEPS_PER_VALUE).map_err(de::Error::custom)?;
        parser.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Nil)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Boolean(value))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Value, E> {
        Self::whole(number.into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Value, E> {
        Self::whole(number.into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.check(self.sandbox.lua().create_string(text)).map(Value::String)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let list = self.check(self.sandbox.lua().create_table())?;
        while let Some(item) = items.next_element_seed(self)? {
            self.check(if item.is_nil() { list.raw_push(self.null) } else { list.raw_push(item) })?;
        }
        Ok(Value::Table(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        let table = self.check(self.sandbox.lua().create_table())?;
        while let Some((key, value)) = fields.next_entry_seed(self, self)? {
            self.check(table.raw_set(key, value))?;
        }
        Ok(Value::Table(table))
    }
}

//! JSON Schemas for a pack's TOML, which know the classes, params and stats that are loaded.
//!
//! Keys and types must be known ones. The names of entries are only suggested, since they change
//! with every edit; `check` holds those.

use serde_json::{Map, Value, json};
use strum::VariantArray;

use crate::engine::Engine;
use crate::pack::keys::PackKeys;
use crate::pack::{Data, Key, Keys as _, Node, Section, Takes};
use crate::roster::{ATTACK, ClassSpec, NameKind, Referent};

const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

type Keys = Map<String, Value>;

/// The schema of `content/pack.toml`.
pub(super) fn manifest(engine: &Engine) -> Value {
    let mut schema = closed(PackKeys::ALL.iter().map(|key| hosts_key(engine, key)).collect());
    schema["required"] = needed(PackKeys::ALL.iter());
    document(engine, schema, Keys::new())
}

/// The schema of every other TOML file in `content/`.
pub(super) fn content(engine: &Engine) -> Value {
    let (mut sections, mut definitions) = (Keys::new(), Keys::new());
    for &section in Section::VARIANTS {
        definitions.insert(section.to_string(), entry(engine, section, false));
        let mut table = json!({ "type": "object", "additionalProperties": reference(&section.to_string()) });
        if section.shares_names_with_classes() {
            // An entry that is named after a class is of that class, unless it says otherwise.
            let named = engine.classes_of(section).into_iter().map(|class| {
                let own = json!({ "if": is_untyped(), "then": keys_of(engine, section, &class) });
                (class.name.clone(), json!({ "allOf": [reference(&section.to_string()), own] }))
            });
            table["properties"] = named.collect::<Keys>().into();
        }
        sections.insert(section.to_string(), table);
    }
    document(engine, closed(sections), definitions)
}

/// `schema` with its `definitions`, and those of the entries that can be written in place.
fn document(engine: &Engine, mut schema: Value, mut definitions: Keys) -> Value {
    for section in [Section::Skills, Section::Effects, Section::Rules, Section::Strategies] {
        let mut inline = entry(engine, section, true);
        inline["type"] = json!(["string", "object"]);
        inline["examples"] = names(engine, section).into();
        definitions.insert(format!("inline_{section}"), inline);
    }
    schema["$schema"] = DRAFT.into();
    schema["definitions"] = definitions.into();
    schema
}

/// An entry of `section`. One with a `type` takes the params of any class, and then only of its own.
fn entry(engine: &Engine, section: Section, is_inline: bool) -> Value {
    if section == Section::Data {
        return json!({ "type": "object" });
    }
    let (content, classes) = (&engine.packs().content, engine.classes_of(section));
    let mut all = keys(json!({
        "description": { "type": "string", "description": "What `codemon list` says of it." },
        "extends": described(takes(engine, Takes::Name(section)), "An entry to copy. Its own name patches an earlier pack's."),
    }));
    let is_claimed = |key: &Key| classes.iter().any(|class| class.key(key.name).is_none());
    all.extend(content.keys(section).filter(|key| !is_claimed(key)).map(|key| hosts_key(engine, key)));
    for stat in engine.reader().stats().iter().filter(|stat| stat.is_for(section)) {
        let description = stat.description.as_deref().unwrap_or("A declared stat.");
        all.insert(stat.name.clone(), described(one_of(like(&stat.default), &stat.choices), description));
    }
    if !section.has_classes() {
        let mut schema = closed(all);
        schema["if"] = json!({ "required": ["extends"] });
        schema["else"] = json!({ "required": needed(content.keys(section)) });
        return schema;
    }
    let mut rules = Vec::new();
    for class in &classes {
        for (key, default) in &class.params {
            let description = format!("A param of `{}`: {default} unless given.", class.name);
            all.entry(key).or_insert_with(|| json!({ "description": description }));
        }
        let is_of_class = json!({ "required": ["type"], "properties": { "type": { "const": class.name } } });
        rules.push(json!({ "if": is_of_class, "then": keys_of(engine, section, class) }));
        if section == Section::Skills && class.name == ATTACK {
            rules.push(json!({ "if": is_untyped(), "then": keys_of(engine, section, class) }));
        }
    }
    let types = match is_inline && section.shares_names_with_classes() {
        true => names(engine, section),
        false => classes.iter().map(|class| class.name.clone()).collect(),
    };
    all.insert("type".to_owned(), json!({ "enum": types, "description": "The script that it uses." }));
    all.extend(
        (is_inline && section == Section::Skills).then(|| ("name".to_owned(), json!({ "type": "string" }))),
    );
    let mut schema = closed(all);
    if !rules.is_empty() {
        schema["allOf"] = rules.into();
    }
    schema
}

/// The keys that an entry of one class may have. Those of every entry are checked beside this.
fn keys_of(engine: &Engine, section: Section, class: &ClassSpec) -> Value {
    let stats = engine.packs().content.stats_of(section).map(|stat| stat.name.as_str());
    let shared = ["description", "extends", "name", "type"].into_iter().chain(stats);
    let own = class.params.iter().map(|(name, default)| {
        let schema = match (class.key(name), class.referent(name)) {
            (Some(key), _) => takes(engine, key.takes),
            (_, Some(Referent::OneOf(choices))) if default.text().is_ok() => one_of(like(default), choices),
            _ => like(default),
        };
        (name.clone(), schema)
    });
    json!({ "properties": shared.map(|key| (key.to_owned(), json!({}))).chain(own).collect::<Keys>(), "additionalProperties": false })
}

fn hosts_key(engine: &Engine, key: &Key) -> (String, Value) {
    (key.name.to_owned(), described(takes(engine, key.takes), key.meaning))
}

fn needed<'a>(keys: impl Iterator<Item = &'a Key>) -> Value {
    keys.filter(|key| key.is_needed).map(|key| key.name).collect()
}

fn takes(engine: &Engine, what: Takes) -> Value {
    match what {
        Takes::Anything => json!({}),
        Takes::Bool => json!({ "type": "boolean" }),
        Takes::Whole(least) => json!({ "type": "integer", "minimum": least, "maximum": i32::MAX }),
        Takes::Cents => takes(engine, Takes::Whole(0)),
        Takes::Positive => json!({ "type": "number", "exclusiveMinimum": 0 }),
        Takes::Between(low, high) => json!({ "type": "number", "minimum": low, "maximum": high }),
        Takes::Text => json!({ "type": "string" }),
        Takes::Choice(words) => json!({ "enum": words }),
        Takes::Image => json!({ "type": "string", "examples": engine.reader().names(&NameKind::Image) }),
        Takes::Name(section) => json!({ "type": "string", "examples": names(engine, section) }),
        Takes::Entry(section) => json!({ "allOf": [reference(&format!("inline_{section}"))] }),
        Takes::Several(&each) => {
            let item = takes(engine, each);
            json!({ "if": { "type": "array" }, "items": item, "else": item })
        }
        Takes::List => json!({ "type": "array" }),
        Takes::Table(keys) => closed(keys.iter().map(|key| hosts_key(engine, key)).collect()),
    }
}

fn one_of(mut schema: Value, choices: &[Node]) -> Value {
    if !choices.is_empty() {
        schema["enum"] = choices.iter().collect();
    }
    schema
}

/// A value of the type of `default`. Lua writes an empty list and an empty table alike.
fn like(default: &Node) -> Value {
    let kind = match &default.data {
        Data::Bool(_) => json!("boolean"),
        Data::Number(_) => json!("number"),
        Data::Text(_) => json!("string"),
        Data::Table(table) if table.is_empty() => json!(["array", "object"]),
        Data::List(_) => json!("array"),
        Data::Table(_) => json!("object"),
    };
    json!({ "type": kind, "default": Value::from(default) })
}

/// The entries of a section, and the classes that can be named without one.
fn names(engine: &Engine, section: Section) -> Vec<String> {
    engine.reader().names(&NameKind::Entry(section))
}

fn is_untyped() -> Value {
    json!({ "not": { "anyOf": [{ "required": ["type"] }, { "required": ["extends"] }] } })
}

fn closed(properties: Keys) -> Value {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn reference(definition: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

fn described(mut schema: Value, description: &str) -> Value {
    schema["description"] = description.into();
    schema
}

fn keys(object: Value) -> Keys {
    if let Value::Object(keys) = object { keys } else { Keys::new() }
}

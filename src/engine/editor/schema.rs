//! JSON Schemas for a pack's TOML, which know the classes, params and stats that are loaded.
//!
//! Keys and types must be known ones. The names of entries are only suggested, since they change
//! with every edit; `check` holds those.

use serde_json::{Map, Value, json};

use crate::api::class::Class;
use crate::engine::Engine;
use crate::engine::catalogue::SECTIONS;
use crate::pack::{Data, Node, Section};

const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

type Keys = Map<String, Value>;

/// The schema of `content/pack.toml`.
pub(super) fn manifest(engine: &Engine) -> Value {
    let rule =
        json!({ "anyOf": [name_in(engine, Section::Rules), { "type": "object", "required": ["type"] }] });
    let mut schema = closed(keys(json!({
        "name": { "type": "string", "description": "A pack replaces an earlier one of the same name." },
        "rules": described(one_or_many(rule), "The rules of every battle, unless --rules names others."),
        "strategy": described(name_in(engine, Section::Strategies), "For monsters that have none of their own."),
    })));
    schema["$schema"] = DRAFT.into();
    schema["required"] = json!(["name"]);
    schema
}

/// The schema of every other TOML file in `content/`.
pub(super) fn content(engine: &Engine) -> Value {
    let (mut sections, mut definitions) = (Keys::new(), Keys::new());
    for (_, section) in SECTIONS {
        let entry = match section {
            Section::Monsters => monster(engine),
            Section::Teams => team(engine),
            Section::Stats => stat(),
            Section::Data => json!({ "type": "object" }),
            _ => scripted(engine, section, false),
        };
        definitions.insert(section.to_string(), entry);
        let mut table = json!({ "type": "object", "additionalProperties": reference(&section.to_string()) });
        if !matches!(section, Section::Skills) {
            // An entry that is named after a class is of that class, unless it says otherwise.
            let named = engine.classes_of(section).into_iter().map(|class| {
                let own = json!({ "if": is_untyped(), "then": keys_of(engine, section, &class) });
                (class.name.clone(), json!({ "allOf": [reference(&section.to_string()), own] }))
            });
            table["properties"] = named.collect::<Keys>().into();
        }
        sections.insert(section.to_string(), table);
    }
    for section in [Section::Skills, Section::Effects, Section::Strategies] {
        // Written in a monster, it is a name or a table.
        let mut inline = scripted(engine, section, true);
        inline["type"] = json!(["string", "object"]);
        inline["examples"] = names(engine, section).into();
        definitions.insert(format!("inline_{section}"), inline);
    }
    let mut schema = closed(sections);
    schema["$schema"] = DRAFT.into();
    schema["definitions"] = definitions.into();
    schema
}

fn monster(engine: &Engine) -> Value {
    let images: Vec<_> = engine.packs().list.iter().flat_map(|pack| pack.folder.images.keys()).collect();
    let mut all = common_keys(engine, Section::Monsters);
    all.extend(keys(json!({
        "max_hp": { "type": "integer", "minimum": 1, "description": "Its health at the start, and at most." },
        "speed_score": { "type": "number", "exclusiveMinimum": 0, "description": "The time between its turns: smaller is faster." },
        "moves": described(one_or_many(reference("inline_skills")), "Its skills: names, or tables of keys."),
        "effects": described(one_or_many(reference("inline_effects")), "The effects that it holds from the start."),
        "strategy": described(json!({ "allOf": [reference("inline_strategies")] }), "How it chooses its moves."),
        "image": { "type": "string", "examples": images, "description": "A file in content/images." },
        "tags": tags(),
    })));
    let mut schema = closed(all);
    schema["if"] = json!({ "required": ["extends"] });
    schema["else"] = json!({ "required": ["max_hp", "speed_score", "moves"] });
    schema
}

fn team(engine: &Engine) -> Value {
    let mut all = common_keys(engine, Section::Teams);
    let members = one_or_many(name_in(engine, Section::Monsters));
    all.insert("members".to_owned(), described(members, "Its monsters, in the order that they come in."));
    closed(all)
}

fn stat() -> Value {
    closed(keys(json!({
        "description": { "type": "string" },
        "extends": { "type": "string" },
        "default": { "description": "Its value where none is given, which also gives its type." },
        "choices": { "type": "array", "description": "The only values that it may have." },
        "of": described(one_or_many(json!({ "enum": ["monsters", "skills"] })), "What has it: both, if left out."),
    })))
}

/// An entry whose `type` names a class. It takes the params of any class, and then only of its own.
fn scripted(engine: &Engine, section: Section, is_inline: bool) -> Value {
    let classes = engine.classes_of(section);
    let mut all = common_keys(engine, section);
    for class in &classes {
        for (key, default) in &class.params {
            let is_of_base = class.lineage().last().is_some_and(|base| base.params.contains_key(key));
            all.entry(key).or_insert_with(|| match is_of_base {
                true => param(key, default),
                false => {
                    json!({ "description": format!("A param of `{}`: {default} unless given.", class.name) })
                }
            });
        }
    }
    let mut types: Vec<_> = classes.iter().map(|class| class.name.clone()).collect();
    let mut rules: Vec<_> = (classes.iter())
        .map(|class| {
            let is_of_class =
                json!({ "required": ["type"], "properties": { "type": { "const": class.name } } });
            json!({ "if": is_of_class, "then": keys_of(engine, section, class) })
        })
        .collect();
    if section == Section::Skills {
        let attack = classes.iter().find(|class| class.name == "attack");
        rules.extend(
            attack.map(|class| json!({ "if": is_untyped(), "then": keys_of(engine, section, class) })),
        );
        all.extend(is_inline.then(|| ("name".to_owned(), json!({ "type": "string" }))));
    } else if is_inline {
        types = names(engine, section);
    }
    all.insert("type".to_owned(), json!({ "enum": types, "description": "The script that it uses." }));
    let mut schema = closed(all);
    if !rules.is_empty() {
        schema["allOf"] = rules.into();
    }
    schema
}

/// The keys that an entry of one class may have. Those of every entry are checked beside this.
fn keys_of(engine: &Engine, section: Section, class: &Class) -> Value {
    let stats = engine.packs().content.stats_of(section).map(|stat| stat.name.as_str());
    let shared = ["description", "extends", "name", "type"].into_iter().chain(stats);
    let own = class.params.iter().map(|(key, default)| (key.clone(), like(default)));
    json!({ "properties": shared.map(|key| (key.to_owned(), json!({}))).chain(own).collect::<Keys>(), "additionalProperties": false })
}

fn common_keys(engine: &Engine, section: Section) -> Keys {
    let mut all = keys(json!({
        "description": { "type": "string", "description": "What `codemon list` says of it." },
        "extends": described(name_in(engine, section), "An entry to copy. Its own name patches an earlier pack's."),
    }));
    for stat in engine.packs().content.stats_of(section) {
        let mut schema = stat.table.get("default").map_or(json!({}), like);
        if let Some(choices) =
            stat.table.get("choices").filter(|node| node.list().is_ok_and(|list| !list.is_empty()))
        {
            schema["enum"] = choices.into();
        }
        all.insert(stat.name.clone(), described(schema, stat.description().unwrap_or("A declared stat.")));
    }
    all
}

/// A param that a whole family has, with what the host asks of it.
fn param(key: &str, default: &Node) -> Value {
    let whole =
        |least: i32, meaning: &str| json!({ "type": "integer", "minimum": least, "description": meaning });
    match key {
        "strength" => whole(0, "How much it does."),
        "usage_limit" => whole(0, "How often it can be used in a battle."),
        "turns" => whole(0, "How many of its holder's turns it lasts: 0 for no end."),
        "turn_limit" => whole(1, "The turn at which the battle is a draw."),
        "priority" => whole(i32::MIN, "The hooks of the higher run first."),
        "stacking" => {
            json!({ "enum": ["refresh", "stack", "ignore"], "description": "What attaching it twice does." })
        }
        "loan_days" => whole(0, "How long a book may be out."),
        "fine_per_day" => whole(0, "The cents that each day overdue costs."),
        "width" | "height" => whole(1, "Of the canvas, in pixels."),
        "tags" => tags(),
        _ => like(default),
    }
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
    let entries = engine.packs().content.names(section).cloned();
    let classes = engine.classes_of(section).into_iter().filter(|_| section != Section::Skills);
    let names: indexmap::IndexSet<_> = entries.chain(classes.map(|class| class.name.clone())).collect();
    names.into_iter().collect()
}

fn name_in(engine: &Engine, section: Section) -> Value {
    json!({ "type": "string", "examples": names(engine, section) })
}

fn is_untyped() -> Value {
    json!({ "not": { "anyOf": [{ "required": ["type"] }, { "required": ["extends"] }] } })
}

fn tags() -> Value {
    described(one_or_many(json!({ "type": "string" })), "Words that scripts can ask for with `has_tag`.")
}

fn one_or_many(item: Value) -> Value {
    json!({ "if": { "type": "array" }, "items": item, "else": item })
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

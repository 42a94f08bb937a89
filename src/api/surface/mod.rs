//! Holds the editor stubs equal to what the host registers, and the reference to the stubs.

mod reach;
mod reference;
mod stubs;

use std::collections::{BTreeMap, BTreeSet};

use mlua::{FromLuaMulti, Table};
use stubs::{GLOBALS, Stubs};

use super::Api;
use super::battle::{BATTLE_FIELDS, BATTLE_METHODS, member_names};
use crate::battle::Kind;
use crate::pack::Section;
use crate::sandbox::names;
use crate::{Engine, Limits, Options, Packs, Source};

/// The members of each class.
type Surface = BTreeMap<String, BTreeSet<String>>;

/// What has a stub but no object: parents that share members, and the types of arguments.
const ABSTRACT: [&str; 11] = [
    "Anchor",
    "BattleOptions",
    "BookKeys",
    "Bout",
    "Class",
    "ClassOptions",
    "Holder",
    "MapKeys",
    "MapObject",
    "Style",
    "Wave",
];

/// Luau's names that the editor knows from Lua itself.
const STANDARD: &str = "assert coroutine error getmetatable ipairs math next pairs pcall print rawequal rawget \
    rawlen rawset require select setmetatable string table tonumber tostring type unpack utf8 xpcall \
    math.abs math.acos math.asin math.atan math.atan2 math.ceil math.cos math.deg math.exp math.floor math.fmod \
    math.huge math.log math.log10 math.max math.maxinteger math.min math.mininteger math.modf math.pi math.pow \
    math.rad math.random math.sin math.sqrt math.tan math.tointeger math.type \
    string.byte string.char string.find string.format string.gmatch string.gsub string.len string.lower \
    string.match string.rep string.reverse string.sub string.upper \
    table.concat table.insert table.move table.pack table.remove table.sort table.unpack";

/// The fields that an object lacks until a script sets them, with values that show in its picture.
const LOOKS: [(&str, &str); 4] =
    [("rotation", "90"), ("flip_x", "true"), ("flip_y", "true"), ("opacity", "0.5")];

fn engine() -> Engine {
    Engine::new(Packs::load(&[""; 0], Limits::default()).unwrap(), Options::default()).unwrap()
}

fn evaluate<T: FromLuaMulti>(api: &Api, script: &str) -> crate::diagnostic::Result<T> {
    api.sandbox.call(&api.sandbox.load(&Source::new("probe.lua", script), &[])?, ())
}

fn registered(api: &Api) -> Surface {
    let mut surface = Surface::new();
    let mut add = |owner: &str, members: Vec<String>| {
        let is_public = |name: &String| {
            let path = if owner == GLOBALS { name.clone() } else { format!("{owner}.{name}") };
            !name.starts_with('_') && STANDARD.split_whitespace().all(|standard| standard != path)
        };
        surface.entry(owner.to_owned()).or_default().extend(members.into_iter().filter(is_public));
    };
    let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>();

    let globals = &api.sandbox.globals;
    add(GLOBALS, [names(globals), owned(&["arg", "test"])].concat());
    for name in names(globals).iter().filter(|name| !["coroutine", "data", "utf8"].contains(&name.as_str())) {
        if let Ok(table) = globals.raw_get::<Table>(name.as_str()) {
            add(name, names(&table));
        }
    }
    add("Tester", names(&api.checks));
    add("Battle", owned(&[&BATTLE_FIELDS[..], &BATTLE_METHODS].concat()));
    for (owner, kind) in [
        ("CodeMonster", Kind::Monster),
        ("Skill", Kind::Skill),
        ("Effect", Kind::Effect),
        ("Rules", Kind::Effect),
        ("Strategy", Kind::Strategy),
        ("Side", Kind::Side),
        ("Field", Kind::Field),
        ("Event", Kind::Event),
    ] {
        add(owner, member_names(kind).map(str::to_owned).collect());
    }

    // The rest are seen only on an instance.
    let has =
        |object: &str, field: &str| evaluate::<f64>(api, &format!("return {object}.{field} and 1")).is_ok();
    for stat in api.packs.content.entries(Section::Stats) {
        for (owner, object) in
            [("CodeMonster", "CodeMonster.named('C')"), ("Skill", "CodeMonster.named('C').moves[1]")]
        {
            add(owner, has(object, &stat.name).then(|| stat.name.clone()).into_iter().collect());
        }
    }
    for (owner, object, fields) in [
        ("Image", "Image.circle(1)", "width height"),
        ("Sound", "Sound.silence(1)", "seconds"),
        (
            "TileMap",
            "TileMap.new({ rows = '', tile_size = 1 })",
            "width height left top columns rows tile_width tile_height properties",
        ),
    ] {
        add(owner, fields.split(' ').filter(|field| has(object, field)).map(str::to_owned).collect());
    }
    for (owner, instance) in [
        ("Book", "Book.new({ title = 'T', author = 'A', borrower = 'B', day_taken = 1 })"),
        ("GameObject", "GameObject.new({ image = Image.circle(1), border_color = 'red' })"),
        ("World", "World.new()"),
    ] {
        add(owner, names(&evaluate(api, &format!("return {instance}")).unwrap()));
    }
    add(
        "GameObject",
        LOOKS.iter().filter(|look| changes_picture(api, look)).map(|look| look.0.to_owned()).collect(),
    );
    let bad_margin = "World.new():touching(GameObject.new({ overlaps = print, overlap_margin = -1 }))";
    add(
        "GameObject",
        evaluate::<()>(api, bad_margin).err().map(|_| "overlap_margin".into()).into_iter().collect(),
    );
    let canvas =
        "local W, seen = World:extend('probe') function W:draw(c) seen = c end W.new():picture() return seen";
    let canvas: Table = evaluate(api, canvas).unwrap();
    add("Canvas", [names(&canvas), names(&canvas.metatable().unwrap().raw_get("__index").unwrap())].concat());
    surface
}

fn changes_picture(api: &Api, (field, value): &(&str, &str)) -> bool {
    let script = format!(
        "local function picture(fields)
          local world = World.new({{ width = 40, height = 40 }})
          world:add(GameObject.new(fields):with({{ x = 20, y = 20, image = Image.text('F') }}))
          return world:picture()
        end
        return picture({{}}) == picture({{}}) and picture({{}}) ~= picture({{ {field} = {value} }})"
    );
    evaluate(api, &script).unwrap()
}

fn documented(stubs: &Stubs) -> Surface {
    let mut surface = Surface::new();
    for owner in stubs.items().map(|item| &item.name).filter(|name| !ABSTRACT.contains(&name.as_str())) {
        let parent = |name: &&String| {
            stubs.items().filter(|item| item.name == **name).find_map(|item| item.parent.as_ref())
        };
        let lineage: Vec<_> = std::iter::successors(Some(owner), parent).collect();
        let members = stubs.items().filter(|item| lineage.contains(&&item.name)).flat_map(|item| {
            let fields = item.fields.iter().map(|field| field.name.trim_end_matches('?'));
            fields
                .filter(|name| !name.starts_with('['))
                .chain(item.functions.iter().map(|function| &*function.name))
        });
        surface.insert(owner.clone(), members.map(str::to_owned).collect());
    }
    surface.insert(GLOBALS.to_owned(), stubs.globals.iter().cloned().collect());
    surface
}

/// What `one` has and `other` lacks.
fn only_in(one: &Surface, other: &Surface) -> Vec<String> {
    let all = one.iter().flat_map(|(owner, members)| members.iter().map(move |member| (owner, member)));
    let lacking =
        all.filter(|(owner, member)| other.get(*owner).is_none_or(|known| !known.contains(*member)));
    lacking.map(|(owner, member)| format!("{owner}.{member}")).collect()
}

#[test]
fn all_that_is_registered_has_a_stub() {
    assert_eq!(only_in(&registered(engine().api()), &documented(&Stubs::read())), [""; 0]);
}

#[test]
fn every_stub_is_registered() {
    assert_eq!(only_in(&documented(&Stubs::read()), &registered(engine().api())), [""; 0]);
}

#[test]
fn stubs_mark_exactly_the_hooks() {
    let (engine, stubs) = (engine(), Stubs::read());
    // Every method of a book may be overridden, as its stub says once for all.
    for base in engine
        .api()
        .classes
        .all()
        .iter()
        .filter(|class| class.parent.is_none() && class.family.name != "Book")
    {
        let is_of_family =
            |name: &str| name == base.family.name || (name, base.family.name) == ("Effect", "Rules");
        let functions =
            stubs.items().filter(|item| is_of_family(&item.name)).flat_map(|item| &item.functions);
        let marked: BTreeSet<_> =
            functions.filter(|function| function.is_hook()).map(|hook| &*hook.name).collect();
        assert_eq!(marked, base.family.hooks.iter().copied().collect(), "{}", base.family.name);
    }
}

#[test]
fn every_function_is_described() {
    let stubs = Stubs::read();
    let bare = stubs.items().flat_map(|item| &item.functions).filter(|function| function.text.is_empty());
    assert_eq!(bare.map(|function| &function.path).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_style_in_the_stubs_is_known() {
    let (engine, stubs) = (engine(), Stubs::read());
    let is_known = |key: &str| {
        ["rectangle(1, 1", "star(1", "text('a'", "file(Image.circle(1)"].iter().any(|call| {
            let made = evaluate::<()>(engine.api(), &format!("Image.{call}, {{ {key} = 1 }})"));
            !made.is_err_and(|fault| fault.message() == format!("style `{key}` does not exist"))
        })
    };
    assert!(!is_known("colour"));
    for field in &stubs.items().find(|item| item.name == "Style").unwrap().fields {
        assert!(is_known(field.name.trim_end_matches('?')), "{}", field.name);
    }
}

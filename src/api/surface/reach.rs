//! Holds the names that a script can get to equal to a list, so that none is added by accident.

use std::collections::{BTreeSet, VecDeque};

use mlua::{Function, Lua, Value};
use rustc_hash::FxHashSet;

use super::{engine, evaluate};
use crate::api::Api;
use crate::sandbox::names;

const LISTED: &str = include_str!("reach.txt");

/// The paths from the globals, a string and a test's `t`, through members and metatables.
fn reachable(api: &Api) -> BTreeSet<String> {
    let sandbox = &api.sandbox;
    // The scripts' own, so that it honours `__metatable`.
    let getmetatable: Function = sandbox.globals.raw_get("getmetatable").unwrap();
    let mut pending = VecDeque::from([
        (String::new(), Value::Table(sandbox.globals.clone())),
        ("\"\"".to_owned(), Value::String(sandbox.lua().create_string("").unwrap())),
        ("t".to_owned(), Value::Table(api.checks.clone())),
    ]);
    let (mut paths, mut seen) = (BTreeSet::new(), FxHashSet::default());
    while let Some((path, value)) = pending.pop_front() {
        paths.insert(path.clone());
        // A table is opened once, at its shortest path.
        if value.is_table() && !seen.insert(value.to_pointer()) {
            continue;
        }
        // What is in `data` is the packs' own.
        if let Some(table) = value.as_table().filter(|_| path != "data") {
            for key in sandbox.sorted_keys(table).unwrap().sequence_values::<Value>().map(Result::unwrap) {
                let member = format!("{path}.{}", key.to_string().unwrap());
                pending.push_back((member.trim_start_matches('.').to_owned(), table.raw_get(key).unwrap()));
            }
        }
        // No script has the table of globals itself.
        let metatable: Value = sandbox.call(&getmetatable, &value).unwrap();
        if metatable.is_table() && !path.is_empty() {
            pending.push_back((format!("getmetatable({path})"), metatable));
        }
    }
    paths.remove("");
    paths
}

#[test]
fn scripts_reach_exactly_the_listed_names() {
    let listed: BTreeSet<_> = LISTED.lines().map(str::to_owned).collect();
    let reached = reachable(engine().api());
    let (unlisted, gone): (Vec<_>, Vec<_>) =
        reached.symmetric_difference(&listed).partition(|name| reached.contains(*name));
    assert!(
        unlisted.is_empty(),
        "if a stranger's script may have these, add them to reach.txt: {unlisted:#?}"
    );
    assert!(gone.is_empty(), "no script can reach these, so take them out of reach.txt: {gone:#?}");
}

/// Luau's compiler calls some of its library directly, whether the globals have it or not.
#[test]
fn no_unlisted_function_of_luau_can_be_called() {
    let (engine, luau) = (engine(), Lua::new());
    let paths = names(&luau.globals()).into_iter().filter(|name| name != "_G").flat_map(|name| {
        let members = luau.globals().raw_get(name.as_str()).map(|library| names(&library));
        let paths: Vec<_> = members.iter().flatten().map(|member| format!("{name}.{member}")).collect();
        paths.into_iter().chain([name])
    });
    let is_callable = |path: &String| {
        ["1", "1, 1", "1, 1, 1", "'a'", "{}"].iter().any(|arguments| {
            evaluate::<()>(engine.api(), &format!("local result = {path}({arguments}) return result")).is_ok()
        })
    };
    let unlisted = paths.filter(|path| LISTED.lines().all(|listed| listed != path));
    assert_eq!(unlisted.filter(is_callable).collect::<Vec<_>>(), [""; 0]);
}

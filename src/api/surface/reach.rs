//! Holds the names that a script can get to equal to a list, so that none is added by accident.

use std::collections::{BTreeSet, VecDeque};

use mlua::{Function, Value};
use rustc_hash::FxHashSet;

use super::engine;
use crate::api::Api;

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
    let reached = reachable(&engine().api);
    let (unlisted, gone): (Vec<_>, Vec<_>) =
        reached.symmetric_difference(&listed).partition(|name| reached.contains(*name));
    assert!(
        unlisted.is_empty(),
        "if a stranger's script may have these, add them to reach.txt: {unlisted:#?}"
    );
    assert!(gone.is_empty(), "no script can reach these, so take them out of reach.txt: {gone:#?}");
}

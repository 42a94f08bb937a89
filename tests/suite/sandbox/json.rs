//! Scripts take arguments, and read and write JSON.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::run_capped;
use crate::support::{Ran, Scratch, command, seeded};

const ECHO: &str = "print(json.encode(json.decode(arg[1])))";

fn echo(text: &str) -> Ran {
    let scratch = Scratch::new().with("echo.lua", ECHO);
    Ran::from(command(scratch.path("")).args(["run", "echo.lua", "--", text]))
}

#[test]
fn a_script_gets_the_words_after_two_dashes() {
    let scratch = Scratch::new().with("main.lua", "print(#arg, arg[2], ...)");
    assert_eq!(scratch.run("run main.lua --seed 1 -- C --seed").ok(), "2\t--seed\tC\t--seed\n");
    assert_eq!(scratch.run("run main.lua").ok(), "0\tnil\n");
}

#[test]
fn keys_are_written_in_order_and_whole_numbers_as_such() {
    let script = "print(json.encode({ z = { 1, 2.5, -0, json.null }, a = 'é\\n', m = {}, t = true }), json.encode(nil))\n\
        print(json.encode({ a = { 1 } }, true))";
    assert_eq!(
        Scratch::new().lua(script).ok(),
        "{\"a\":\"é\\n\",\"m\":[],\"t\":true,\"z\":[1,2.5,0,null]}\tnull\n{\n  \"a\": [\n    1\n  ]\n}\n"
    );
    assert_eq!(echo("\u{feff} {\"a\": null, \"b\": [null, 1]}\r\n").ok(), "{\"b\":[null,1]}\n");
}

#[test]
fn what_json_cannot_hold_is_refused_with_its_path() {
    for (value, part) in [
        ("{ a = { 1, print } }", "a function, which `value.a[2]` is"),
        ("{ hp = 0 / 0 }", "NaN, which `value.hp` is"),
        ("{ CodeMonster.named('C') }", "put the fields that you want in a table"),
        ("{ a = { 1, nil, 3 } }", "`json.null`"),
        ("{ 1, a = 2 }", "only strings as keys"),
        ("'\\255'", "not UTF-8"),
        ("(function() local t = {} t.t = t return t end)()", "contains itself"),
    ] {
        run_capped(&format!("json.encode({value})"), "").fails(&["main.lua:2", part]);
    }
}

#[test]
fn bad_json_is_an_error_that_can_be_caught() {
    for (text, part) in [
        ("{\n\"a\": 1,}", "line 2 column 8"),
        ("1 2", "trailing"),
        ("", "EOF"),
        ("9007199254740993", "too large"),
        (&"[".repeat(9_000), "recursion"),
    ] {
        echo(text).fails(&["echo.lua:1", part]);
    }
    assert_eq!(Scratch::new().lua("print((pcall(json.decode, '{')))").ok(), "false\n");
}

#[test]
fn json_is_bounded() {
    let doubled = |leaf| format!("local t = {leaf} for _ = 1, 40 do t = {{ t, t }} end json.encode(t)");
    run_capped(&doubled("1"), "--limit steps=50000").fails(&["`steps`"]);
    run_capped(&doubled("('x'):rep(1e5)"), "--limit file_megabytes=1").fails(&["`file_megabytes`"]);
    run_capped("pcall(json.decode, '[' .. ('[],'):rep(1e6) .. '1]')", "--limit memory_megabytes=8")
        .fails(&["`memory_megabytes`"]);
}

fn values() -> impl Strategy<Value = Value> {
    let fraction = any::<f64>().prop_filter("whole", |number| number.fract().abs() > 0.0);
    let leaf = prop_oneof![
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        fraction.prop_map(Value::from),
        any::<Vec<char>>().prop_map(|text| json!(String::from_iter(text))),
    ];
    leaf.prop_recursive(3, 24, 5, |inner| {
        let fields = prop::collection::btree_map("[a-zé ]{0,3}", inner.clone(), 1..5);
        prop_oneof![
            prop::collection::vec(inner, 0..5).prop_map(Value::from),
            fields.prop_map(|fields| json!(fields))
        ]
    })
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn json_comes_back_as_it_went_in(value in values()) {
        prop_assert_eq!(echo(&value.to_string()).json(), value);
    }
}

//! The base pack's own Lua tests.

use crate::support::{CHECKOUT, Ran, command};

#[test]
fn lua_tests_pass() {
    // A debug build is many times slower than the one that the limit is set for.
    let output = Ran::from(command(CHECKOUT).args([
        "test",
        "--limit",
        "milliseconds=120000",
        "--limit",
        "total_seconds=600",
    ]))
    .ok();
    assert!(output.ends_with(" passed, 0 failed\n"), "{output}");
}

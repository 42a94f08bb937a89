//! What `check` finds in a game that plays without a fault.

use super::{game, play};

fn warnings(methods: &str) -> String {
    let ran = game(&format!("function Game:on_start() end\n{methods}")).run("check");
    assert_eq!(ran.code, Some(0), "{ran:?}");
    ran.stderr
}

#[test]
fn hook_of_another_engine_or_class_is_never_called() {
    let cases = [
        ("function Game:update(dt) end", "`on_tick`"),
        ("function Game:on_key_pressed(key) end", "`on_key_event`"),
        ("function Game:keypressed(key) end", "`on_key_event`"),
        ("function Game:on_click(x, y) end", "`on_mouse_clicked`"),
        ("local Ball = GameObject:extend('ball') function Ball:on_tick() end", "`update`"),
        ("local Ball = GameObject:extend('ball') function Ball:on_key_event() end", "only a World"),
        ("local Ball = GameObject:extend('ball') function Ball:on_collision() end", "`touching`"),
    ];
    for (method, hint) in cases {
        let said = warnings(method);
        assert!(["never called", "mine.lua:3", hint].iter().all(|part| said.contains(part)), "{said}");
    }
    assert!(play(&game(cases[0].0), "--ticks 0").stderr.contains("never called"));
    assert_eq!(warnings("function Game:update() end function Game:on_tick() self:update() end"), "");
    assert_eq!(warnings("function Game:on_win() end function Game:on_tick() self['on_win'](self) end"), "");
}

#[test]
fn shipped_game_plays_without_a_warning() {
    assert_eq!(
        crate::support::Scratch::new().run("play apple_orchard --headless --ticks 0 --seed 1").stderr,
        ""
    );
}

#[test]
fn key_that_never_comes_is_named() {
    for (test, hint) in [
        ("key == 'return'", "`enter`"),
        ("'Left' ~= key", "`left`"),
        ("key == ' '", "`space`"),
        ("key == 'ArrowUp'", "`up`"),
    ] {
        let said = warnings(&format!("function Game:on_key_event(key)\nif {test} then end\nend"));
        assert!(said.contains("mine.lua:4") && said.contains(hint), "{said}");
    }
    let sound = "function Game:on_key_event(key) if key == 'A' or self.key == 'gold' then end end
        function Game:on_tick() for key in pairs({}) do if key == 'speed' then end end end";
    assert_eq!(warnings(sound), "");
}

#[test]
fn character_that_no_font_has_is_named() {
    let draw = |text: &str| warnings(&format!("function Game:draw(canvas)\n{text}\nend"));
    assert_eq!(draw("canvas:text('♥ ★ → ✓ ⚔ Ж ❤️', 0, 0) -- 漢"), "");
    for text in
        ["canvas:text(utf8.char(0x6f22), 0, 0)", "if self.tick > 999 then canvas:text('a 漢', 0, 0) end"]
    {
        let said = draw(text);
        assert!(said.contains("U+6F22") && said.contains("mine.lua:4"), "{said}");
    }
}

#[test]
fn damaged_file_is_found_before_a_game_comes_to_it() {
    for name in ["sounds/late.ogg", "maps/late.tmx", "fonts/late.ttf"] {
        game("").with(&format!("content/{name}"), "damaged").run("check").fails(&["late.", "cannot be read"]);
    }
}

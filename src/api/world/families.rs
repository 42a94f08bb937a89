//! The two base classes of games.

use crate::api::class::{Family, Params};
use crate::pack::Section;

/// The key of a world's status.
pub(super) const STATUS: &str = "_status";
/// The keys of a world's list of objects, and of each object's place in it.
pub(super) const OBJECT_TABLES: [&str; 2] = ["_objects", "_places"];

pub(super) static WORLD: Family = Family {
    name: "World",
    noun: "game script",
    base_type: None,
    summary: "A game.",
    hooks: &[
        "on_start",
        "on_tick",
        "on_key_event",
        "on_key_released",
        "on_mouse_pressed",
        "on_mouse_released",
        "on_mouse_clicked",
        "on_mouse_moved",
        "on_right_pressed",
        "on_right_released",
        "on_wheel",
        "on_text",
        "draw",
        "stop_when",
    ],
    is_reserved: |name| matches!(name, "new" | "extend" | "tick" | STATUS) || OBJECT_TABLES.contains(&name),
    params: Params::Keys(Section::Games),
    is_pure: false,
};

pub(super) static GAME_OBJECT: Family = Family {
    name: "GameObject",
    noun: "kind of object",
    base_type: None,
    summary: "An image that can move and collide.",
    hooks: &["update", "draw"],
    is_reserved: |name| matches!(name, "new" | "extend"),
    params: Params::Toml("x = 0\ny = 0\nwidth = 50\nheight = 50\nimage = ''\nborder_color = ''"),
    is_pure: false,
};

//! Keys and the mouse: what happens to them, and the state that it leaves.

use std::fmt;
use std::str::FromStr;

use crate::diagnostic::{Diagnostic, Result, did_you_mean};

const NAMES: [&str; 17] = [
    "left",
    "right",
    "up",
    "down",
    "space",
    "enter",
    "escape",
    "tab",
    "backspace",
    "delete",
    "shift",
    "control",
    "alt",
    "home",
    "end",
    "page_up",
    "page_down",
];

/// A key, parsed from its character or from a name such as `left`, `space` or `enter`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(Label);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Label {
    Name(&'static str),
    Character(char),
}

impl Key {
    /// Shift and Caps Lock change a key's character, but not which key it is.
    fn is(self, other: Key) -> bool {
        match (self.0, other.0) {
            (Label::Character(a), Label::Character(b)) => a.to_lowercase().eq(b.to_lowercase()),
            _ => self == other,
        }
    }
}

impl FromStr for Key {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let text = if text == " " { "space" } else { text };
        let name = || NAMES.into_iter().find(|name| name.eq_ignore_ascii_case(text)).map(Label::Name);
        let character = text.parse().ok().filter(|c: &char| !c.is_control()).map(Label::Character);
        character.or_else(name).map(Key).ok_or_else(|| {
            let choices = || format!("a key is one character, or one of {}", NAMES.join(", "));
            Diagnostic::new(format!("there is no key `{text}`"))
                .hint(did_you_mean(text, NAMES).unwrap_or_else(choices))
        })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Label::Name(name) => name.fmt(f),
            Label::Character(character) => character.fmt(f),
        }
    }
}

/// One thing that a player does. A point is `[x, y]` on the canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// A key goes down.
    KeyDown(Key),
    /// A key comes up.
    KeyUp(Key),
    /// The mouse's button goes down.
    MouseDown([f64; 2]),
    /// The mouse's button comes up, which makes a click.
    MouseUp([f64; 2]),
    /// The mouse moves.
    MouseMove([f64; 2]),
}

impl Input {
    /// A key pressed and let go.
    pub fn tap(key: Key) -> [Input; 2] {
        [Input::KeyDown(key), Input::KeyUp(key)]
    }

    /// The mouse's button pressed and let go.
    pub fn click(point: [f64; 2]) -> [Input; 2] {
        [Input::MouseDown(point), Input::MouseUp(point)]
    }
}

/// What a script can poll. Whatever went down since the last tick counts as down for the next,
/// so that a tap shorter than a tick is not lost.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Controls {
    held: Vec<Key>,
    just_pressed: Vec<Key>,
    is_button_held: bool,
    was_button_just_pressed: bool,
    pub mouse: [f64; 2],
}

impl Controls {
    /// More keys than any keyboard has. A replay could hold down all of Unicode.
    const MOST_KEYS: usize = 128;

    pub fn apply(&mut self, input: Input) {
        match input {
            Input::KeyDown(key) => {
                for keys in [&mut self.held, &mut self.just_pressed] {
                    if keys.len() < Self::MOST_KEYS && !keys.iter().any(|other| other.is(key)) {
                        keys.push(key);
                    }
                }
            }
            Input::KeyUp(key) => self.held.retain(|other| !other.is(key)),
            Input::MouseDown(point) => {
                (self.mouse, self.is_button_held, self.was_button_just_pressed) = (point, true, true);
            }
            Input::MouseUp(point) => (self.mouse, self.is_button_held) = (point, false),
            Input::MouseMove(point) => self.mouse = point,
        }
    }

    pub fn end_tick(&mut self) {
        self.just_pressed.clear();
        self.was_button_just_pressed = false;
    }

    pub fn is_key_down(&self, key: Key) -> bool {
        self.held.iter().chain(&self.just_pressed).any(|other| other.is(key))
    }

    pub fn is_mouse_down(&self) -> bool {
        self.is_button_held || self.was_button_just_pressed
    }

    /// The keys that have been down since before the last tick.
    pub fn repeating(&self) -> impl Iterator<Item = Key> {
        self.held.iter().copied().filter(|key| !self.just_pressed.contains(key))
    }

    /// What would let go of everything.
    #[cfg(feature = "window")]
    pub fn releases(&self) -> Vec<Input> {
        let button = self.is_button_held.then_some(Input::MouseUp(self.mouse));
        self.held.iter().copied().map(Input::KeyUp).chain(button).collect()
    }
}

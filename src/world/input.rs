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

/// Parts of what other engines call keys, as in `ArrowLeft` and `lctrl`.
const NAMES_ELSEWHERE: [(&str, &str); 9] = [
    ("return", "enter"),
    ("esc", "escape"),
    ("ctrl", "control"),
    ("shift", "shift"),
    ("spacebar", "space"),
    ("arrowleft", "left"),
    ("arrowright", "right"),
    ("arrowup", "up"),
    ("arrowdown", "down"),
];

/// A key, parsed from its character or from a name such as `left`, `space` or `enter`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    label: Label,
    /// What is in its place on a US keyboard, if that is something else.
    position: Option<Label>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Label {
    Name(&'static str),
    Character(char),
}

impl Label {
    /// Shift and Caps Lock change a key's character, but not which key it is.
    fn is(self, other: Label) -> bool {
        match (self, other) {
            (Label::Character(a), Label::Character(b)) => a.to_lowercase().eq(b.to_lowercase()),
            _ => self == other,
        }
    }
}

impl Key {
    /// This key, in the place that `position` has on a US keyboard. A French `z` is at `w`.
    pub fn at(self, position: Key) -> Self {
        Self { position: Some(position.label).filter(|position| !position.is(self.label)), ..self }
    }

    /// The key that a US keyboard has in its place.
    pub fn position(self) -> Self {
        let label = match self.position.unwrap_or(self.label) {
            Label::Character(character) => Label::Character(character.to_ascii_lowercase()),
            name => name,
        };
        Self { label, position: None }
    }

    pub(super) fn is_moved(self) -> bool {
        self.position.is_some()
    }

    /// A key of another alphabet answers to its position too, so that a game's letters work on any keyboard.
    fn answers_to(self, name: Key) -> bool {
        let is_foreign = matches!(self.label, Label::Character(character) if !character.is_ascii());
        self.label.is(name.label) || (is_foreign && self.position().label.is(name.label))
    }
}

impl FromStr for Key {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let text = if text == " " { "space" } else { text };
        let name = || NAMES.into_iter().find(|name| name.eq_ignore_ascii_case(text)).map(Label::Name);
        let character = text.parse().ok().filter(|c: &char| !c.is_control()).map(Label::Character);
        character.or_else(name).map(|label| Key { label, position: None }).ok_or_else(|| {
            let choices = || format!("a key is one character, or one of {}", NAMES.join(", "));
            let elsewhere = text.to_lowercase();
            let known = NAMES_ELSEWHERE.iter().find(|(theirs, _)| elsewhere.contains(theirs));
            let known = known.map(|(_, ours)| format!("did you mean `{ours}`?"));
            Diagnostic::new(format!("there is no key `{text}`"))
                .hint(known.or_else(|| did_you_mean(text, NAMES)).unwrap_or_else(choices))
        })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.label {
            Label::Name(name) => name.fmt(f),
            Label::Character(character) => character.fmt(f),
        }
    }
}

/// One thing that a player does. A point is `[x, y]` on the canvas, wherever the camera is.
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
    /// The mouse's right button goes down.
    RightDown([f64; 2]),
    /// The mouse's right button comes up.
    RightUp([f64; 2]),
    /// The wheel turns by so many notches. Away from the player is positive.
    Wheel(f64),
    /// A character is typed, as into a text box.
    Text(char),
}

impl Input {
    /// A key pressed and let go.
    pub fn tap(key: Key) -> [Input; 2] {
        [Input::KeyDown(key), Input::KeyUp(key)]
    }

    /// The mouse's right button pressed and let go.
    pub fn right_click(point: [f64; 2]) -> [Input; 2] {
        [Input::RightDown(point), Input::RightUp(point)]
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
    released: Option<Key>,
    /// The mouse's left and right buttons.
    buttons_held: [bool; 2],
    buttons_just_pressed: [bool; 2],
    pub mouse: [f64; 2],
}

impl Controls {
    /// More keys than any keyboard has. A replay could hold down all of Unicode.
    const MOST_KEYS: usize = 128;

    pub fn apply(&mut self, input: Input) {
        match input {
            Input::KeyDown(key) => {
                for keys in [&mut self.held, &mut self.just_pressed] {
                    if keys.len() < Self::MOST_KEYS && !keys.iter().any(|other| other.label.is(key.label)) {
                        keys.push(key);
                    }
                }
            }
            Input::KeyUp(key) => {
                self.held.retain(|other| !other.label.is(key.label));
                self.released = Some(key);
            }
            Input::MouseDown(point) => self.set_button(0, true, point),
            Input::MouseUp(point) => self.set_button(0, false, point),
            Input::RightDown(point) => self.set_button(1, true, point),
            Input::RightUp(point) => self.set_button(1, false, point),
            Input::MouseMove(point) => self.mouse = point,
            Input::Wheel(_) | Input::Text(_) => {}
        }
    }

    fn set_button(&mut self, button: usize, is_down: bool, point: [f64; 2]) {
        (self.mouse, self.buttons_held[button]) = (point, is_down);
        self.buttons_just_pressed[button] |= is_down;
    }

    pub fn end_tick(&mut self) {
        self.just_pressed.clear();
        self.buttons_just_pressed = [false; 2];
    }

    pub fn is_key_down(&self, key: Key) -> bool {
        self.held.iter().chain(&self.just_pressed).any(|other| other.answers_to(key))
    }

    pub fn is_key_down_at(&self, position: Key) -> bool {
        self.held.iter().chain(&self.just_pressed).any(|other| other.position().label.is(position.label))
    }

    /// The position of a key that is down or has just come up.
    pub fn position_of(&self, key: Key) -> Key {
        let mut known = self.held.iter().chain(&self.released).chain(&self.just_pressed);
        known.find(|other| other.label.is(key.label)).unwrap_or(&key).position()
    }

    pub fn is_mouse_down(&self, is_right: bool) -> bool {
        self.buttons_held[usize::from(is_right)] || self.buttons_just_pressed[usize::from(is_right)]
    }

    /// The keys that have been down since before the last tick.
    pub fn repeating(&self) -> impl Iterator<Item = Key> {
        self.held.iter().copied().filter(|key| !self.just_pressed.contains(key))
    }

    /// What would let go of everything.
    #[cfg(feature = "window")]
    pub fn releases(&self) -> Vec<Input> {
        let buttons =
            [Input::MouseUp(self.mouse), Input::RightUp(self.mouse)].into_iter().zip(self.buttons_held);
        self.held
            .iter()
            .copied()
            .map(Input::KeyUp)
            .chain(buttons.filter_map(|(release, is_held)| is_held.then_some(release)))
            .collect()
    }
}

//! The window's keys, as a game names them.

use winit::event::KeyEvent;
use winit::keyboard::{Key as Logical, KeyCode, NamedKey, PhysicalKey};

use crate::world::Key;

/// The key by what it types and by where it is. An accent's, which types nothing yet, has only its place.
pub(super) fn key_of(event: &KeyEvent) -> Option<Key> {
    match (by_label(&event.logical_key), by_position(event.physical_key)) {
        (Some(key), Some(position)) => Some(key.at(position)),
        (key, position) => key.or(position.filter(|_| !matches!(event.logical_key, Logical::Named(_)))),
    }
}

fn by_label(logical: &Logical) -> Option<Key> {
    let name = match logical {
        Logical::Character(text) => text.as_str(),
        Logical::Named(NamedKey::ArrowLeft) => "left",
        Logical::Named(NamedKey::ArrowRight) => "right",
        Logical::Named(NamedKey::ArrowUp) => "up",
        Logical::Named(NamedKey::ArrowDown) => "down",
        Logical::Named(NamedKey::PageUp) => "page_up",
        Logical::Named(NamedKey::PageDown) => "page_down",
        // The rest have the same names as ours, in capitals.
        Logical::Named(other) => &format!("{other:?}"),
        _ => return None,
    };
    name.parse().ok()
}

fn by_position(physical: PhysicalKey) -> Option<Key> {
    let PhysicalKey::Code(code) = physical else { return None };
    let name = format!("{code:?}").to_lowercase();
    let character = match code {
        KeyCode::Backquote => "`",
        KeyCode::Backslash => "\\",
        KeyCode::BracketLeft => "[",
        KeyCode::BracketRight => "]",
        KeyCode::Comma => ",",
        KeyCode::Equal => "=",
        KeyCode::Minus => "-",
        KeyCode::Period => ".",
        KeyCode::Quote => "'",
        KeyCode::Semicolon => ";",
        KeyCode::Slash => "/",
        _ => name.strip_prefix("key").or(name.strip_prefix("digit"))?,
    };
    character.parse().ok()
}

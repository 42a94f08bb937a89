//! When two names are the same.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Names match in any letter case, and however their accents are encoded.
pub(crate) fn name_key(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { composed(name).to_lowercase() }
}

/// A name with its accents as people type them. In a file's name, macOS stores them apart.
pub(crate) fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}

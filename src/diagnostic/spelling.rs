//! Guesses what a misspelt name meant.

use std::collections::BTreeSet;

/// With no near name, a hint lists the choices if there are no more than this.
const MOST_CHOICES: usize = 8;
/// Longer words are not names that someone typed, and cost too much to compare.
const LONGEST: usize = 64;

/// The known name nearest to `word`, as a question; or the choices, if they are few.
pub(crate) fn did_you_mean(word: &str, known: impl IntoIterator<Item: AsRef<str>>) -> Option<String> {
    let known: Vec<_> = known.into_iter().collect();
    suggest(word, &Vec::from_iter(known.iter().map(AsRef::as_ref)))
}

/// Apart, so that it is compiled once and not for each kind of list.
fn suggest(word: &str, known: &[&str]) -> Option<String> {
    let names = || known.iter().copied().filter(|name| *name != word);
    if let Some(name) = nearest(word, names()) {
        return Some(format!("did you mean `{name}`?"));
    }
    let mut choices = BTreeSet::new();
    for name in names() {
        if choices.insert(name) && choices.len() > MOST_CHOICES {
            return None;
        }
    }
    (!choices.is_empty()).then(|| format!("expected `{}`", Vec::from_iter(choices).join("`, `")))
}

/// The name that `word` is most likely a misspelling of, if any is near.
pub(crate) fn nearest<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = letters(typed)?;
    // Java's habits: `getHp` and `setNextTurnTime` mean the fields.
    let field = word.strip_prefix("get").or(word.strip_prefix("set")).unwrap_or(&word);
    let most = word.len() / 3 + usize::from(word.len() < 3);
    let mut plain = String::new();
    let scored = names.filter(|name| name.len() <= LONGEST && *name != typed).filter_map(|name| {
        plain.clear();
        plain.extend(plain_chars(name));
        let is_part =
            word.len().min(plain.len()) >= 4 && (plain.starts_with(&word) || word.starts_with(&plain));
        let distance = if plain == field {
            0
        } else if plain.len().abs_diff(word.len()) > most {
            usize::MAX
        } else {
            strsim::osa_distance(&word, &plain)
        };
        (distance <= most || is_part).then_some((distance, name))
    });
    scored.min().map(|(_, name)| name)
}

/// Whether `word` is so close to `name` that it cannot be meant as a name of its own.
pub(crate) fn is_near_miss(word: &str, name: &str) -> bool {
    let (Some(typed), Some(meant)) = (letters(word), letters(name)) else { return false };
    let sorted = |text: &str| {
        let mut bytes = text.as_bytes().to_vec();
        bytes.sort_unstable();
        bytes
    };
    let most = match meant.len() {
        // `drag` is no slip for `draw`, but `darw` is.
        ..6 => usize::from(sorted(&typed) == sorted(&meant)),
        6..11 => 1,
        _ => 2,
    };
    word != name && !word.starts_with('_') && strsim::osa_distance(&typed, &meant) <= most
}

/// A name without the letter case and separators that people vary.
fn letters(name: &str) -> Option<String> {
    (name.len() <= LONGEST).then(|| plain_chars(name).collect())
}

fn plain_chars(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).flat_map(char::to_lowercase)
}

//! Guesses what a misspelt name meant.

/// Longer words are not names that someone typed, and cost too much to compare.
const LONGEST: usize = 64;

/// The known name nearest to `word`, as a question; or the choices, if they are few.
pub(crate) fn did_you_mean(word: &str, known: impl IntoIterator<Item: AsRef<str>>) -> Option<String> {
    let known: Vec<_> = known.into_iter().collect();
    let mut names: Vec<&str> = known.iter().map(AsRef::as_ref).filter(|name| *name != word).collect();
    names.sort_unstable();
    names.dedup();
    match nearest(word, &names) {
        Some(name) => Some(format!("did you mean `{name}`?")),
        None if (1..=8).contains(&names.len()) => Some(format!("expected `{}`", names.join("`, `"))),
        None => None,
    }
}

fn nearest<'a>(word: &str, names: &[&'a str]) -> Option<&'a str> {
    let word = letters(word)?;
    // Java's habits: `getHp` and `setNextTurnTime` mean the fields.
    let field = word.strip_prefix("get").or(word.strip_prefix("set")).unwrap_or(&word);
    let most = word.len() / 3 + usize::from(word.len() < 3);
    let scored = names.iter().filter_map(|&name| {
        let plain = letters(name)?;
        let is_part =
            word.len().min(plain.len()) >= 4 && (plain.starts_with(&word) || word.starts_with(&plain));
        let distance = match () {
            () if plain == field => 0,
            () if plain.len().abs_diff(word.len()) > most => usize::MAX,
            () => strsim::osa_distance(&word, &plain),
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
    (name.len() <= LONGEST).then(|| name.replace(['_', '-', ' '], "").to_lowercase())
}

//! Writes a command so that it can be pasted into the system's shell.

/// `words` on one line, each quoted if it needs to be, whatever a pack has called its monsters.
pub(crate) fn command_line(words: impl IntoIterator<Item: AsRef<str>>) -> String {
    let quote = if cfg!(windows) { for_cmd } else { for_sh };
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

fn is_plain(word: &str, signs: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || signs.contains(c))
}

fn for_sh(word: &str) -> String {
    if is_plain(word, "+,-./:=_") { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// cmd.exe knows only double quotes, and expands `%NAME%` even inside them.
fn for_cmd(word: &str) -> String {
    if is_plain(word, r"+-./:=_\") {
        return word.to_owned();
    }
    // The program takes backslashes before a quote for escapes, unless they are doubled.
    let before_quote = |text: &str| format!("{text}{}", &text[text.trim_end_matches('\\').len()..]);
    let quoted = |part: &str| part.split('"').map(before_quote).collect::<Vec<_>>().join("\"\"");
    word.split('%').map(|part| format!("\"{}\"", quoted(part))).collect::<Vec<_>>().join("^%")
}

#[cfg(test)]
mod tests {
    use super::{for_cmd, for_sh};

    #[test]
    fn each_shell_gets_its_own_quotes() {
        let cases = [
            ("C", "C", "C"),
            ("Big Moth", "'Big Moth'", r#""Big Moth""#),
            ("it's", r"'it'\''s'", r#""it's""#),
            (r"packs\a", r"'packs\a'", r"packs\a"),
            (r"my packs\", r"'my packs\'", r#""my packs\\""#),
            (r#"a"&b"#, r#"'a"&b'"#, r#""a""&b""#),
            ("%PATH%", "'%PATH%'", r#"""^%"PATH"^%"""#),
        ];
        for (word, sh, cmd) in cases {
            assert_eq!([for_sh(word), for_cmd(word)], [sh, cmd]);
        }
    }
}

//! Respells an ECMA-262 pattern, as JSON Schema has them, in the syntax of the `regex` crates.

const DIGIT: &str = "0-9";
const WORD: &str = "0-9A-Za-z_";
const SPACE: &str = r"\t-\r \x{A0}\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}";

/// A pattern that matches at least what the original does.
pub(super) struct Respelt {
    pub pattern: String,
    /// False if a look-around was left out, so that it may match more.
    pub exact: bool,
}

pub(super) fn respell(source: &str) -> Respelt {
    let (mut pattern, mut exact, mut in_class) = (String::new(), true, false);
    // For each open group, where to cut the pattern back to if it is a look-around.
    let mut groups = Vec::new();
    let mut rest = source.chars();
    while let Some(character) = rest.next() {
        let ahead = rest.as_str();
        match (character, in_class) {
            ('\\', _) => match rest.next() {
                Some(escaped) => pattern += &escape(escaped, in_class),
                None => pattern.push('\\'),
            },
            ('[', false) if ahead.starts_with("^]") => {
                pattern += "(?s:.)";
                rest.nth(1);
            }
            ('[', false) | (']', true) => {
                in_class = !in_class;
                pattern.push(character);
            }
            // These nest classes and combine them in Rust, and are plain characters in ECMA-262.
            ('[' | '&' | '~', true) => pattern.extend(['\\', character]),
            ('-', true) if pattern.ends_with(['-', ']']) => pattern += r"\-",
            ('.', false) => pattern += r"[^\n\r\x{2028}\x{2029}]",
            ('(', false) => {
                let looks_around = ["?=", "?!", "?<=", "?<!"].iter().any(|opening| ahead.starts_with(opening));
                groups.push(looks_around.then_some(pattern.len()));
                pattern.push('(');
            }
            (')', false) => match groups.pop().flatten() {
                Some(start) => {
                    pattern.replace_range(start.., "(?:)");
                    exact = false;
                }
                None => pattern.push(')'),
            },
            _ => pattern.push(character),
        }
    }
    Respelt { pattern, exact }
}

fn escape(character: char, in_class: bool) -> String {
    let negation = if character.is_ascii_uppercase() { "^" } else { "" };
    match character {
        'd' | 'D' => format!("[{negation}{DIGIT}]"),
        'w' | 'W' => format!("[{negation}{WORD}]"),
        's' | 'S' => format!("[{negation}{SPACE}]"),
        'b' if in_class => r"\x08".to_owned(),
        'b' | 'B' => format!(r"(?-u:\{character})"),
        '0' => r"\x00".to_owned(),
        '<' | '>' => character.to_string(),
        _ => format!(r"\{character}"),
    }
}

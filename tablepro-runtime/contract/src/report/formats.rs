//! Prints a report as text, JSON or Markdown. Names and values come from other people's servers, and stay text.

use anstyle::{AnsiColor, Style};
use serde_json::{Value, json};

use super::{Change, Report, Witness};
use crate::rules::Verdict;
use crate::{Bump, Direction};

/// Only JSON shows more characters of a witness than this.
const LONGEST_WITNESS: usize = 400;

/// How to print a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// For a terminal or a log.
    Text {
        /// Whether to use ANSI colours.
        colour: bool,
    },
    /// For a script.
    Json,
    /// For a pull request.
    Markdown,
}

impl Format {
    /// The names that `--format` takes.
    pub const NAMES: [&str; 3] = ["text", "json", "markdown"];

    /// The format with one of [`Self::NAMES`]; text for any other name.
    #[inline]
    pub fn named(name: &str, colour: bool) -> Self {
        match name {
            "json" => Self::Json,
            "markdown" => Self::Markdown,
            _ => Self::Text { colour },
        }
    }
}

impl Report {
    /// The whole report, without a final newline.
    #[inline]
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Text { colour } => self.text(colour),
            Format::Json => format!("{:#}", self.json()),
            Format::Markdown => self.markdown(),
        }
    }

    #[inline]
    fn text(&self, colour: bool) -> String {
        let paint = |style: Style, text: &str| if colour { format!("{style}{text}{style:#}") } else { text.to_owned() };
        let (bold, dim) = (Style::new().bold(), Style::new().dimmed());
        let mut lines = Vec::new();
        for changes in self.changes.chunk_by(|one, other| (one.kind, &one.item) == (other.kind, &other.item)) {
            lines.push(paint(bold, &format!("{} {}", changes[0].kind.noun(), printable(&changes[0].item))));
            for change in changes {
                let (label, tint) = change.label();
                let place =
                    format!("[{}]", [change.rule, &printable(&change.path)].join(" at ").trim_end_matches(" at "));
                let label = paint(tint.on_default().bold(), &format!("{label:<10}"));
                lines.push(format!("  {label}  {}  {}", printable(&change.sentence), paint(dim, &place)));
                lines.extend(change.notes().iter().map(|note| format!("{:14}{}", "", printable(note))));
                if let Some(witness) = &change.witness {
                    lines.push(format!("{:14}{}: {}", "", witness.caption(), printable(&witness.excerpt())));
                }
            }
            lines.push(String::new());
        }
        lines.push(paint(bold, &self.summary()));
        lines.join("\n")
    }

    #[inline]
    fn json(&self) -> Value {
        let change = |change: &Change| {
            let mut json = json!({
                "tool": change.item,
                "kind": change.kind,
                "breaking": change.verdict == Verdict::Breaking,
                "verdict": verdict_name(change.verdict),
                "admitted": change.admitted,
                "rule": change.rule,
                "path": change.path,
                "message": change.sentence,
            });
            let harm = Some(change.harm).filter(|harm| !harm.is_empty());
            for (key, text) in
                [("harm", harm), ("renamed_to", change.renamed_to.as_deref()), ("help", change.help.as_deref())]
            {
                text.inspect(|text| json[key] = (*text).into());
            }
            if let Some(witness) = &change.witness {
                json["witness"] = witness.value.clone();
            }
            json
        };
        let bump = match self.bump() {
            Bump::Patch => "patch",
            Bump::Minor => "minor",
            Bump::Boundary => "major",
        };
        let mut json = json!({ "format": 1, "verdict": verdict_name(self.verdict()), "bump": bump, "next_version": self.next_version });
        json["changes"] = self.changes.iter().map(change).collect();
        json
    }

    #[inline]
    fn markdown(&self) -> String {
        let mut lines = vec!["## Contract changes".to_owned(), String::new(), format!("**{}**", self.summary())];
        for (label, heading) in LABELS.iter().map(|(label, _, heading)| (label, heading)) {
            let mut changes = self.changes.iter().filter(|change| change.label().0 == *label).peekable();
            if changes.peek().is_some() {
                lines.extend([String::new(), format!("### {heading}"), String::new()]);
            }
            for change in changes {
                let place = if change.path.is_empty() { String::new() } else { format!(" at {}", code(&change.path)) };
                lines.push(format!(
                    "- {}: {} ({}{place})",
                    code(&change.item),
                    prose(&change.sentence),
                    code(change.rule)
                ));
                lines.extend(change.notes().iter().map(|note| format!("  - {}", prose(note))));
                lines.extend(
                    change
                        .witness
                        .iter()
                        .map(|witness| format!("  - {}: {}", witness.caption(), code(&witness.excerpt()))),
                );
            }
        }
        lines.join("\n")
    }

    #[inline]
    fn summary(&self) -> String {
        let count = |label| self.changes.iter().filter(|change| change.label().0 == label).count();
        let counts = LABELS.iter().map(|(label, ..)| (count(*label), label)).filter(|(count, _)| *count > 0);
        let counts: Vec<_> = counts.map(|(count, label)| format!("{count} {label}")).collect();
        let is_only_doubt = self.changes.iter().all(|change| change.verdict != Verdict::Breaking);
        let bump = match self.bump() {
            Bump::Patch => "a patch version is enough",
            Bump::Minor => "this needs a minor version",
            Bump::Boundary if is_only_doubt => {
                "this needs a major version (a minor one before 1.0) if any of them breaks"
            }
            Bump::Boundary => "this needs a major version (a minor one before 1.0)",
        };
        let counts = if counts.is_empty() { "No change to the contract".to_owned() } else { counts.join(", ") };
        format!("{counts}: {bump}{}", self.next_version.map(|version| format!(": {version}")).unwrap_or_default())
    }
}

/// Each label, its colour and its heading, the worst first.
const LABELS: [(&str, AnsiColor, &str); 4] = [
    ("breaking", AnsiColor::Red, "Breaking"),
    ("undecided", AnsiColor::Yellow, "Could not be decided"),
    ("admitted", AnsiColor::Magenta, "Breaking, and admitted by the lifecycle"),
    ("compatible", AnsiColor::Green, "Compatible"),
];

impl Change {
    #[inline]
    fn label(&self) -> (&'static str, AnsiColor) {
        let (label, colour, _) = LABELS[match self.verdict {
            _ if self.admitted => 2,
            Verdict::Breaking => 0,
            Verdict::Undecided => 1,
            Verdict::Compatible => 3,
        }];
        (label, colour)
    }

    #[inline]
    fn notes(&self) -> Vec<String> {
        let harm = Some(self.harm.to_owned()).filter(|harm| !harm.is_empty());
        let renamed = self.renamed_to.as_ref().map(|name| format!("it may have been renamed to `{name}`"));
        [harm, renamed, self.help.as_ref().map(|help| format!("help: {help}"))].into_iter().flatten().collect()
    }
}

impl Witness {
    #[inline]
    fn caption(&self) -> &'static str {
        match self.direction {
            Direction::Input => "a call that worked and now fails",
            Direction::Output => "a result that no client was promised",
        }
    }

    #[inline]
    fn excerpt(&self) -> String {
        let text = self.value.to_string();
        match text.char_indices().nth(LONGEST_WITNESS) {
            Some((end, _)) => format!("{}… (all of it is in `--format json`)", &text[..end]),
            None => text,
        }
    }
}

#[inline]
fn verdict_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Compatible => "compatible",
        Verdict::Undecided => "undecided",
        Verdict::Breaking => "breaking",
    }
}

/// Text with its control characters spelt out, so that it cannot start a line, reorder one or drive a terminal.
#[inline]
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for character in text.chars() {
        let is_mark = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}');
        let moves_text = is_mark || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || moves_text {
            printable.extend(character.escape_default())
        } else {
            printable.push(character)
        }
    }
    printable
}

/// A Markdown code span that holds any text.
#[inline]
fn code(text: &str) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest_run + 1), if longest_run > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{gap}{}{gap}{fence}", printable(text))
}

/// A sentence as Markdown: what stands between backticks is code, and nothing else is markup.
#[inline]
fn prose(sentence: &str) -> String {
    let pieces: Vec<_> = sentence.split('`').collect();
    let mut markdown = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        let is_quoted = index % 2 == 1 && index + 1 < pieces.len();
        if is_quoted && !piece.is_empty() && !markdown.ends_with('`') {
            markdown += &code(piece);
            continue;
        }
        for character in printable(piece).chars() {
            if r"\*_[]<>&|~#@!$".contains(character) {
                markdown.push('\\');
            }
            markdown.push(character);
        }
    }
    markdown
}

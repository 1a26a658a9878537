//! Adds a release to a Keep a Changelog file. It only ever inserts lines, so whatever a person wrote stays.

use std::ops::Range;

use super::{Judged, Section};
use crate::Version;
use crate::report::Change;

const PREAMBLE: &str =
    "# Changelog\n\nThe format is that of [Keep a Changelog](https://keepachangelog.com/en/1.1.0/).\n";

const SECTIONS: [(Section, &str); 4] = [
    (Section::Added, "Added"),
    (Section::Changed, "Changed"),
    (Section::Deprecated, "Deprecated"),
    (Section::Removed, "Removed"),
];

/// `existing` with the changes under the heading of `version`, which is made if it is missing. Adding the same changes
/// again changes nothing.
#[inline]
pub fn add_to_changelog(existing: &str, version: Version, date: &str, changes: &[Judged]) -> String {
    let (mark, existing) = existing.split_at(if existing.starts_with('\u{feff}') { 3 } else { 0 });
    let existing = if existing.trim().is_empty() { PREAMBLE } else { existing };
    let ending = if existing.contains("\r\n") { "\r\n" } else { "\n" };
    let mut file = File { lines: existing.split_inclusive('\n').map(str::to_owned).collect(), ending };
    if let Some(last) = file.lines.last_mut().filter(|last| !last.ends_with('\n')) {
        last.push_str(ending);
    }

    let releases = file.headings(0..file.lines.len(), "## ");
    let is_this = |line: &usize| title(&file.lines[*line]).trim_start_matches('v').parse() == Ok(version);
    let start = match releases.iter().copied().find(|line| is_this(line) && !title(&file.lines[*line]).contains('-')) {
        Some(start) => start,
        None => {
            let older = releases.into_iter().find(|line| !title(&file.lines[*line]).eq_ignore_ascii_case("unreleased"));
            let at = file.end_of_text(0..older.unwrap_or(file.lines.len()));
            let mut block = vec![format!("## [{version}] - {date}")];
            if changes.is_empty() {
                block.extend([String::new(), "No change to the contract.".to_owned()]);
            }
            file.insert_block(at, block)
        }
    };

    let breaks = changes.iter().map(|judged| &judged.change).filter(|change| change.admitted);
    let guide =
        |change: &Change| format!("{}\n  - Migration: {}", bullet(change), change.help.as_deref().unwrap_or_default());
    file.add_bullets(start, "BREAKING", breaks.map(guide));
    for (section, heading) in SECTIONS {
        file.add_bullets(
            start,
            heading,
            changes.iter().filter(|judged| judged.section == section).map(|judged| bullet(&judged.change)),
        );
    }
    format!("{mark}{}", file.lines.concat())
}

#[inline]
fn bullet(change: &Change) -> String {
    let sentence = change.sentence.replace(['\r', '\n'], " ");
    let text =
        if change.path.is_empty() { sentence } else { format!("{} `{}`: {sentence}", change.kind.noun(), change.item) };
    let mut characters = text.chars();
    format!("- {}{}", characters.next().unwrap_or_default().to_uppercase(), characters.as_str())
}

/// The first word of a heading, without its brackets.
#[inline]
fn title(heading: &str) -> &str {
    heading.split(['#', '[', ']', ' ', '\t', '\r', '\n']).find(|word| !word.is_empty()).unwrap_or_default()
}

struct File {
    /// Each with its own ending.
    lines: Vec<String>,
    ending: &'static str,
}

impl File {
    fn add_bullets(&mut self, release: usize, heading: &str, bullets: impl Iterator<Item = String>) {
        let end = self.headings(release + 1..self.lines.len(), "## ").first().copied().unwrap_or(self.lines.len());
        let subsections = self.headings(release..end, "### ");
        let own = subsections.iter().position(|line| title(&self.lines[*line]).eq_ignore_ascii_case(heading));
        let range = own.map(|index| subsections[index]..subsections.get(index + 1).copied().unwrap_or(end));
        let present: std::collections::HashSet<_> =
            self.lines[range.clone().unwrap_or_default()].iter().map(|line| line.trim_end()).collect();
        let missing = bullets.filter(|bullet| bullet.lines().next().is_some_and(|first| !present.contains(first)));
        let missing: Vec<_> =
            missing.flat_map(|bullet| bullet.lines().map(str::to_owned).collect::<Vec<_>>()).collect();
        match range {
            _ if missing.is_empty() => {}
            Some(range) => self.insert(self.end_of_text(range), missing),
            None => {
                let block = [format!("### {heading}"), String::new()].into_iter().chain(missing).collect();
                self.insert_block(self.end_of_text(release..end), block);
            }
        }
    }

    /// The lines in `range` that start with `marker`, outside code blocks.
    #[inline]
    fn headings(&self, range: Range<usize>, marker: &str) -> Vec<usize> {
        let mut in_code = false;
        let is_heading = |line: &usize| {
            in_code ^= ["```", "~~~"].iter().any(|fence| self.lines[*line].trim_start().starts_with(fence));
            !in_code && self.lines[*line].starts_with(marker)
        };
        range.filter(is_heading).collect()
    }

    /// The end of `range`, less the blank lines and the link definitions that close it.
    #[inline]
    fn end_of_text(&self, range: Range<usize>) -> usize {
        let is_text = |line: &String| !(line.trim().is_empty() || line.starts_with('[') && line.contains("]: "));
        self.lines[range.clone()].iter().rposition(is_text).map_or(range.start, |last| range.start + last + 1)
    }

    /// Inserts lines with a blank one on either side, and returns where they start.
    #[inline]
    fn insert_block(&mut self, at: usize, mut block: Vec<String>) -> usize {
        if self.lines.get(at).is_some_and(|next| !next.trim().is_empty()) {
            block.push(String::new());
        }
        if at > 0 {
            block.insert(0, String::new());
        }
        self.insert(at, block);
        at + usize::from(at > 0)
    }

    #[inline]
    fn insert(&mut self, at: usize, lines: Vec<String>) {
        let ending = self.ending;
        self.lines.splice(at..at, lines.into_iter().map(|line| line + ending));
    }
}

//! Entries on their way to the file, in a bounded space. Their texts share one buffer, so adding one allocates nothing.
//!
//! An entry that finds no room is only counted. When that happens is decided in `writer`.

use std::collections::HashMap;

use rusqlite::{Transaction, params};

use super::store::{level_number, millis};
use crate::{Activity, Level};

const MOST_ENTRIES: usize = 8192;
const MOST_TEXT_BYTES: usize = 4 << 20;
/// Clients name themselves, so past this many bytes of names, the uses of omitted entries count under no name.
const MOST_NAME_BYTES: usize = 64 << 10;
/// SQLite updates its record of the last id once for each statement.
const ROWS_PER_STATEMENT: usize = 32;

/// The columns of `activity` after the id, the time and the level.
const TEXTS: usize = 10;
const CLIENT: usize = 3;
const DEPRECATED: usize = 9;

#[derive(Default)]
pub(super) struct Batch {
    rows: Vec<Row>,
    text: String,
    omitted: u64,
    /// The deprecated uses among the omitted entries, by surface and client.
    omitted_uses: HashMap<(String, String), Uses>,
    name_bytes: usize,
}

struct Row {
    time_ms: i64,
    level: u8,
    lengths: [Option<usize>; TEXTS],
}

#[derive(Clone, Copy, Default)]
struct Uses {
    count: i64,
    last_ms: i64,
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.rows.len() >= MOST_ENTRIES || self.text.len() >= MOST_TEXT_BYTES
    }

    /// How many entries it was given, with those that it omitted.
    pub fn entries(&self) -> u64 {
        self.rows.len() as u64 + self.omitted
    }

    pub fn push(&mut self, entry: &Activity) {
        let texts: [Option<&String>; TEXTS] = [
            Some(&entry.category),
            Some(&entry.action),
            Some(&entry.outcome),
            entry.client.as_ref(),
            entry.client_version.as_ref(),
            entry.caller.as_ref(),
            entry.caller_name.as_ref(),
            entry.subject.as_ref(),
            entry.details.as_ref(),
            entry.deprecated.as_ref(),
        ];
        texts.iter().flatten().for_each(|text| self.text.push_str(text));
        let lengths = texts.map(|text| text.map(String::len));
        self.rows.push(Row { time_ms: millis(entry.time), level: level_number(entry.level), lengths });
    }

    /// Counts an entry without keeping it.
    pub fn omit(&mut self, entry: &Activity) {
        self.omitted += 1;
        let Some(surface) = &entry.deprecated else { return };
        let mut key = (surface.clone(), entry.client.clone().unwrap_or_default());
        if !self.omitted_uses.contains_key(&key) {
            self.name_bytes = self.name_bytes.saturating_add(key.0.len() + key.1.len());
            if self.name_bytes > MOST_NAME_BYTES {
                key.1 = String::new();
            }
        }
        self.omitted_uses.entry(key).or_default().add(millis(entry.time));
    }

    /// Ends it with an entry that says how many were omitted, if any were.
    pub fn seal(&mut self) {
        let omitted = std::mem::take(&mut self.omitted);
        if omitted > 0 {
            let details = format!("{omitted} entries were left out while the file could not be written");
            tracing::warn!("the activity log is incomplete: {details}");
            self.push(&Activity::new("log", "log.overflow").level(Level::Warn).outcome("error").details(details));
        }
    }

    /// Empties it, and keeps its buffers.
    pub fn clear(&mut self) {
        self.rows.clear();
        self.text.clear();
        self.text.shrink_to(MOST_TEXT_BYTES);
        (self.omitted_uses, self.name_bytes) = Default::default();
    }

    pub fn insert(&self, transaction: &Transaction<'_>) -> rusqlite::Result<()> {
        let mut uses = HashMap::new();
        uses.extend(self.omitted_uses.iter().map(|((surface, client), uses)| ((&**surface, &**client), *uses)));
        let mut text = self.text.as_str();
        let (whole, rest) = self.rows.split_at(self.rows.len() - self.rows.len() % ROWS_PER_STATEMENT);
        for (rows, size) in [(whole, ROWS_PER_STATEMENT), (rest, rest.len())] {
            if rows.is_empty() {
                continue;
            }
            let values = vec!["(NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"; size].join(",");
            let mut add = transaction.prepare(&format!("INSERT INTO activity VALUES {values}"))?;
            for rows in rows.chunks(size) {
                for (row, first) in rows.iter().zip((1..).step_by(2 + TEXTS)) {
                    let texts = row.lengths.map(|length| length.map(|length| split_off(&mut text, length)));
                    add.raw_bind_parameter(first, row.time_ms)?;
                    add.raw_bind_parameter(first + 1, row.level)?;
                    (first + 2..).zip(texts).try_for_each(|(index, text)| add.raw_bind_parameter(index, text))?;
                    if let Some(surface) = texts[DEPRECATED] {
                        uses.entry((surface, texts[CLIENT].unwrap_or_default())).or_default().add(row.time_ms);
                    }
                }
                add.raw_execute()?;
            }
        }
        let mut count = transaction.prepare(
            "INSERT INTO deprecated_use VALUES (?, ?, ?, ?)
             ON CONFLICT DO UPDATE SET uses = uses + excluded.uses, last_ms = max(last_ms, excluded.last_ms)",
        )?;
        for ((surface, client), uses) in uses {
            count.execute(params![surface, client, uses.count, uses.last_ms])?;
        }
        Ok(())
    }
}

impl Uses {
    fn add(&mut self, time_ms: i64) {
        (self.count, self.last_ms) = (self.count + 1, self.last_ms.max(time_ms));
    }
}

fn split_off<'a>(text: &mut &'a str, length: usize) -> &'a str {
    let (start, rest) = text.split_at(length);
    *text = rest;
    start
}

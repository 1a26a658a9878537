//! A result held in memory, up to a size.
//!
//! All of its text is in one buffer. A string for each value would spend a quarter of a large query in the allocator.

use std::io;
use std::ops::Range;

use serde::{Serialize, Serializer};

use super::{Cell, Sink};

/// A sink that keeps what it is given.
#[derive(Debug)]
pub struct Grid {
    /// The column names in order, duplicates included.
    pub columns: Vec<String>,
    /// The rows.
    pub rows: Rows,
    room: usize,
}

impl Grid {
    /// An empty grid that takes about `max_bytes` of values.
    pub fn new(max_bytes: usize) -> Self {
        Self { columns: Vec::new(), rows: Rows::default(), room: max_bytes }
    }
}

impl Sink for Grid {
    fn columns(&mut self, names: Vec<String>) -> io::Result<()> {
        self.columns = names;
        Ok(())
    }

    fn row(&mut self, cells: &[Cell<'_>]) -> io::Result<bool> {
        let Some(room) = self.room.checked_sub(cells.iter().map(Cell::size).sum()) else { return Ok(false) };
        self.room = room;
        self.rows.push(cells);
        Ok(true)
    }
}

/// Rows of values as they go on the wire. They serialize as lists of strings and nulls.
#[derive(Debug, Default)]
pub struct Rows {
    text: String,
    /// Where each value is in `text`, row after row.
    values: Vec<Option<Range<usize>>>,
    width: usize,
    count: usize,
}

impl Rows {
    /// Each row's values.
    pub fn iter(&self) -> impl Iterator<Item = impl Iterator<Item = Option<&str>> + Clone> {
        (0..self.count).map(|row| {
            self.values[row * self.width..][..self.width].iter().map(|span| span.clone().map(|span| &self.text[span]))
        })
    }

    fn push(&mut self, cells: &[Cell<'_>]) {
        for cell in cells {
            let start = self.text.len();
            match cell {
                Cell::Integer(integer) => self.text.push_str(itoa::Buffer::new().format(*integer)),
                other => self.text.push_str(&other.text().unwrap_or_default()),
            }
            self.values.push((!matches!(cell, Cell::Null)).then_some(start..self.text.len()));
        }
        (self.width, self.count) = (cells.len(), self.count + 1);
    }
}

impl Serialize for Rows {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Row))
    }
}

struct Row<I>(I);

impl<'a, I: Iterator<Item = Option<&'a str>> + Clone> Serialize for Row<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

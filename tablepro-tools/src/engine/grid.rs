//! A result held in memory, up to a size.
//!
//! All of its text is in one buffer. A string for each value would spend a quarter of a large query in the allocator.

use std::io;

use serde::{Serialize, Serializer};

use super::{Cell, Sink};

/// A sink that keeps what it is given.
#[derive(Debug)]
pub struct Grid {
    /// The column names in order, duplicates included.
    pub columns: Vec<String>,
    /// The rows.
    pub(crate) rows: Rows,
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
pub(crate) struct Rows {
    text: String,
    /// Where each value ends in `text`, row after row; [`NULL`] for one that is not there.
    ends: Vec<usize>,
    /// Where each row starts in `text`.
    starts: Vec<usize>,
    width: usize,
}

const NULL: usize = usize::MAX;

impl Rows {
    /// Each row's values.
    pub(super) fn iter(&self) -> impl Iterator<Item = impl Iterator<Item = Option<&str>> + Clone> {
        self.starts.iter().enumerate().map(move |(row, start)| {
            let mut start = *start;
            let value =
                move |end: &usize| (*end != NULL).then(|| &self.text[std::mem::replace(&mut start, *end)..*end]);
            self.ends[row * self.width..][..self.width].iter().map(value)
        })
    }

    fn push(&mut self, cells: &[Cell<'_>]) {
        self.width = cells.len();
        self.starts.push(self.text.len());
        for cell in cells {
            cell.write_text(&mut self.text);
            self.ends.push(if matches!(cell, Cell::Null) { NULL } else { self.text.len() });
        }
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

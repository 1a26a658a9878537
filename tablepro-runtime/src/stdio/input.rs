//! Splits the input into lines, holding no more of one than the size limit.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind};

const BUFFER_BYTES: usize = 128 << 10;
/// How much is kept of each end of an oversized line, to find its id in.
const END_BYTES: usize = 1024;

pub(super) struct Input {
    reader: BufReader<File>,
    limit: usize,
}

pub(super) enum Line {
    Whole,
    /// Over the limit. The buffer holds its start, and from this offset on, its end.
    Cut(usize),
}

impl Input {
    pub(super) fn new(file: File, limit: usize) -> Self {
        Self { reader: BufReader::with_capacity(BUFFER_BYTES, file), limit }
    }

    /// Whether more has arrived than was taken.
    pub(super) fn has_more(&self) -> bool {
        !self.reader.buffer().is_empty()
    }

    /// Reads the next line into `line`, or gives `None` at the end of input. `before_waiting` is called whenever
    /// that may take a while.
    pub(super) fn read(&mut self, line: &mut Vec<u8>, before_waiting: impl Fn()) -> Option<Line> {
        line.clear();
        let mut cut = None;
        loop {
            if !self.has_more() {
                before_waiting();
            }
            let chunk = match self.reader.fill_buf() {
                Ok(chunk) => chunk,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                // A socket whose other end has gone reports that as an error.
                Err(_) => &[],
            };
            if chunk.is_empty() && line.is_empty() {
                return None;
            }
            let end = memchr::memchr(b'\n', chunk);
            let (ended, length) = (end.is_some() || chunk.is_empty(), end.unwrap_or(chunk.len()));
            line.extend_from_slice(&chunk[..length]);
            self.reader.consume(length + usize::from(end.is_some()));

            if cut.is_some() || line.len() > self.limit {
                let head = *cut.get_or_insert(line.len().min(END_BYTES));
                line.drain(head..line.len().saturating_sub(END_BYTES).max(head));
            }
            if ended {
                return Some(cut.map_or(Line::Whole, Line::Cut));
            }
        }
    }
}

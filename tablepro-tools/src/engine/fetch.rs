//! Carries rows from an engine to whatever collects them, and stops at the cap.
//!
//! Rows are counted as they arrive, so the SQL is never rewritten and memory does not depend on the table's size.

use std::any::Any;
use std::borrow::Cow;
use std::io;
use std::time::Duration;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

use super::Fault;

/// One value, in the engine's own text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cell<'a> {
    /// SQL's NULL.
    Null,
    /// Free text.
    Text(Cow<'a, str>),
    /// A number, a time or a truth value: text that the engine wrote, not a user.
    Scalar(Cow<'a, str>),
    /// An integer that the engine did not send as text.
    Integer(i64),
    /// Bytes.
    Binary(&'a [u8]),
    /// A value that would not load back from a quoted string.
    Typed {
        /// How it reads.
        text: String,
        /// The SQL that gives it.
        literal: String,
    },
}

impl Cell<'_> {
    /// Appends the value as it goes on the wire: bytes as base64, and nothing for NULL.
    pub fn write_text(&self, out: &mut String) {
        match self {
            Self::Null => {}
            Self::Text(text) | Self::Scalar(text) => out.push_str(text),
            Self::Integer(integer) => out.push_str(itoa::Buffer::new().format(*integer)),
            Self::Binary(bytes) => STANDARD.encode_string(bytes, out),
            Self::Typed { text, .. } => out.push_str(text),
        }
    }

    /// About how many bytes it takes on the wire, known without encoding it.
    pub fn size(&self) -> usize {
        const QUOTES_AND_COMMA: usize = 3;
        QUOTES_AND_COMMA
            + match self {
                Self::Null => 2,
                Self::Text(text) | Self::Scalar(text) => text.len(),
                Self::Integer(integer) => integer.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 1,
                Self::Binary(bytes) => bytes.len().div_ceil(3) * 4,
                Self::Typed { text, .. } => text.len(),
            }
    }
}

/// Decodes text, with U+FFFD for what is not UTF-8. The lossy decoder alone is several times slower on what is.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// Something that collects a result.
pub trait Sink: Any + Send {
    /// Takes the column names, before any row.
    fn columns(&mut self, names: Vec<String>) -> io::Result<()>;

    /// Takes one row, or returns `false` if there is no room for it.
    fn row(&mut self, cells: &[Cell<'_>]) -> io::Result<bool>;
}

/// The limit that left rows out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cut {
    /// The job's `max_rows`.
    Rows,
    /// The sink's room.
    Bytes,
}

/// What a job produced.
#[derive(Debug)]
pub struct Outcome<S> {
    /// The sink, with the rows in it.
    pub sink: S,
    /// How many rows it took.
    pub row_count: u32,
    /// Set only if there were more.
    pub cut: Option<Cut>,
    /// How many rows a write changed.
    pub rows_affected: u64,
    /// Anything else that the engine had to say.
    pub notes: Vec<String>,
    /// How long the statement ran.
    pub elapsed: Duration,
}

impl<S> Outcome<S> {
    /// That of a statement which had nothing to do.
    pub(crate) fn empty(sink: S) -> Self {
        Self { sink, row_count: 0, cut: None, rows_affected: 0, notes: Vec::new(), elapsed: Duration::ZERO }
    }
}

/// A job's result while it arrives.
pub(super) struct Fetch {
    sink: Box<dyn Sink>,
    max_rows: u32,
    row_count: u32,
    cut: Option<Cut>,
    pub rows_affected: u64,
    pub notes: Vec<String>,
}

impl Fetch {
    pub fn new(sink: impl Sink, max_rows: u32) -> Self {
        Self { sink: Box::new(sink), max_rows, row_count: 0, cut: None, rows_affected: 0, notes: Vec::new() }
    }

    pub fn columns(&mut self, names: impl Iterator<Item = impl Into<String>>) -> Result<(), Fault> {
        self.sink.columns(names.map(Into::into).collect()).map_err(Fault::Output)
    }

    /// Offers a row, and says whether more are wanted. A write offers all of its rows regardless, so that it ends.
    pub fn row(&mut self, cells: &[Cell<'_>]) -> Result<bool, Fault> {
        if self.cut.is_none() {
            if self.row_count == self.max_rows {
                self.cut = Some(Cut::Rows);
            } else if self.sink.row(cells).map_err(Fault::Output)? {
                self.row_count += 1;
            } else {
                self.cut = Some(Cut::Bytes);
            }
        }
        Ok(self.cut.is_none())
    }

    pub fn is_cut(&self) -> bool {
        self.cut.is_some()
    }

    pub fn finish<S: Sink>(self, elapsed: Duration) -> Outcome<S> {
        let Self { sink, row_count, cut, rows_affected, notes, .. } = self;
        let sink = *(sink as Box<dyn Any>).downcast().expect("a fetch returns the sink that it was given");
        Outcome { sink, row_count, cut, rows_affected, notes, elapsed }
    }
}

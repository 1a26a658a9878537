//! Where a value is within the arguments, written as `rows[2].id`.

use std::fmt;

use super::cursor::{Broken, Cursor};
use super::wording::shorten;

#[derive(Clone, Copy)]
pub(super) enum Path<'a> {
    Root,
    Key(&'a Path<'a>, &'a str),
    Index(&'a Path<'a>, usize),
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => Ok(()),
            Self::Key(Self::Root, key) => write!(formatter, "{}", shorten(key).escape_debug()),
            Self::Key(parent, key) => write!(formatter, "{parent}.{}", shorten(key).escape_debug()),
            Self::Index(parent, index) => write!(formatter, "{parent}[{index}]"),
        }
    }
}

impl Path<'_> {
    /// Calls `found` with the path and text of the innermost value that was being read at `offset`, within the one here.
    pub fn locate(
        &self,
        mut cursor: Cursor<'_>,
        offset: usize,
        found: &mut dyn FnMut(&Path<'_>, &str),
    ) -> Result<(), Broken> {
        let (bracket, text) = (cursor.peek(), cursor.clone().skip()?);
        if matches!(bracket, b'[' | b'{') {
            cursor.open()?;
            for index in 0.. {
                let key = if bracket == b'{' { cursor.next_key(index == 0)? } else { None };
                if key.is_none() && (bracket == b'{' || !cursor.next_element(index == 0)?) {
                    break;
                }
                let value = cursor;
                cursor.skip()?;
                if (value.offset()..=cursor.offset()).contains(&offset) {
                    let path = key.as_deref().map_or(Path::Index(self, index), |key| Path::Key(self, key));
                    return path.locate(value, offset, found);
                }
            }
        }
        found(self, text);
        Ok(())
    }
}

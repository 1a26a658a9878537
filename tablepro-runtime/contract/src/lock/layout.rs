//! Prints the lock as JSON with one line to a field, so that a diff shows just what changed.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

pub(super) fn print(file: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    let layout = Layout { open: Vec::new(), key: String::new(), in_key: false };
    file.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, layout)).expect("a lock is JSON");
    bytes.push(b'\n');
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

struct Layout {
    /// The arrays and objects that are open, outermost first.
    open: Vec<Container>,
    /// The key of the value about to be written.
    key: String,
    in_key: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Container {
    /// On one line, with all that it holds.
    Line,
    /// On one line, but for a list of parts inside it.
    Type,
    /// One type to a line.
    Types,
    /// One item after another.
    Items,
    /// One member to a line.
    Members,
    /// One line for each element.
    Lines,
}

impl Container {
    #[inline]
    fn has_lines(self) -> bool {
        !matches!(self, Self::Line | Self::Type)
    }
}

impl Layout {
    fn begin(&mut self, out: &mut (impl Write + ?Sized), bracket: &[u8]) -> io::Result<()> {
        use Container::{Items, Line, Lines, Members, Type, Types};
        let container = match (self.open.last(), self.key.as_str()) {
            (None | Some(Items), _) => Members,
            (Some(Members), "items") => Items,
            (Some(Members), "types") => Types,
            (Some(Members), "errors" | "examples" | "removed" | "releases") | (Some(Type), "fields" | "any_of") => {
                Lines
            }
            (Some(Types), _) | (Some(Type), "object") => Type,
            _ => Line,
        };
        self.open.push(container);
        out.write_all(bracket)
    }

    fn end(&mut self, out: &mut (impl Write + ?Sized), bracket: &[u8]) -> io::Result<()> {
        if self.open.pop().is_some_and(Container::has_lines) {
            self.new_line(out)?;
        }
        out.write_all(bracket)
    }

    fn separate(&self, out: &mut (impl Write + ?Sized), first: bool) -> io::Result<()> {
        match (self.open.last().is_some_and(|container| container.has_lines()), first) {
            (true, true) => self.new_line(out),
            (true, false) => out.write_all(b",").and_then(|()| self.new_line(out)),
            (false, true) => Ok(()),
            (false, false) => out.write_all(b", "),
        }
    }

    fn new_line(&self, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
        let depth = self.open.iter().filter(|container| container.has_lines()).count();
        write!(out, "\n{:1$}", "", 2 * depth)
    }
}

impl Formatter for Layout {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.begin(out, b"[")
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.end(out, b"]")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.separate(out, first)
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.begin(out, b"{")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.end(out, b"}")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.key.clear();
        self.in_key = true;
        self.separate(out, first)
    }

    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        if self.in_key {
            self.key.push_str(fragment);
        }
        out.write_all(fragment.as_bytes())
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.in_key = false;
        out.write_all(b": ")
    }
}

//! The fast path: reads JSON text token by token, and checks each against the graph as the tool's types ask for it.
//!
//! Nothing here is generic, so it is compiled once however many tools there are; `deserialize` is the thin
//! generic face. It makes the commonest repairs, `"5"` and `5.0` for `5` and `"true"` for `true`, as it goes. At anything
//! else it stops, and leaves repairing or explaining it to `checker`.

mod deserialize;
mod key;

use std::borrow::Cow;
use std::fmt;

use serde::de::{Expected, Unexpected};
use tablepro_contract::{Direction, List, Node, NodeId, PartId};

use super::checker::{Checker, Effort};
use super::cursor::{Broken, Cursor};
use super::keys::{Key, Keys};
use super::rules::{Announced, Rules, count_fits, float_fits, text_fits};
use super::scalar::{Number, Scalar, first_repeat};
use super::share::Share;
use super::{MAX_DEPTH, variants};

/// Why reading stopped: in the words of the type that refused a value, or with none if the graph did.
#[derive(Debug)]
#[expect(clippy::box_collection, reason = "one word wide, so that results stay in registers")]
pub struct Stop(pub(super) Option<Box<String>>);

const MISFIT: Stop = Stop(None);

/// A number in the form that serde_json would give a visitor.
enum Primitive {
    Unsigned(u64),
    Signed(i64),
    Float(f64),
}

/// Deserializes checked values.
pub struct Reader<'a> {
    pub(super) cursor: Cursor<'a>,
    /// What the next value must be.
    pub(super) node: NodeId,
    pub(super) announced: Announced,
    pub(super) share: Share,
    /// Whether the next object is the arguments as a whole, of which a flattened parameter sees its [`Share`].
    pub(super) flattening: bool,
    rules: Rules<'a>,
    effort: Effort,
    /// Off from the first set or look-alike variant on, since those are judged by their text as it was sent.
    repairs: bool,
}

/// An array that is being read.
struct Elements<'a> {
    list: &'a List,
    start: Cursor<'a>,
    count: usize,
    ended: bool,
}

/// An object that is being read.
pub(super) struct Members<'a> {
    keys: Keys<'a>,
    /// The field that the last key named.
    pub field: Option<PartId>,
    shared: bool,
    ended: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn new(rules: Rules<'a>, node: NodeId, json: &'a str) -> Self {
        Self {
            cursor: Cursor::new(json, MAX_DEPTH),
            node,
            announced: Announced::default(),
            share: Share::default(),
            flattening: false,
            rules,
            effort: Effort::for_text(json),
            repairs: true,
        }
    }

    /// Opens an object for a type that knows these keys, or that takes any.
    #[inline(never)]
    pub(super) fn open_object(
        &mut self,
        wanted: Option<&'static [&'static str]>,
        expected: &dyn Expected,
    ) -> Result<Members<'a>, Stop> {
        let node = self.open(b'{', expected)?;
        let shared = std::mem::take(&mut self.flattening);
        if shared {
            self.share.wanted = wanted;
        }
        Ok(Members { keys: Keys::new(self.rules.object(node).ok_or(MISFIT)?), field: None, shared, ended: false })
    }

    /// Steps to the next value that the type should see, and returns its key.
    #[inline(never)]
    pub(super) fn next_key(&mut self, members: &mut Members<'a>) -> Result<Option<Cow<'a, str>>, Stop> {
        while !members.ended {
            let (keys, rules) = (&mut members.keys, self.rules);
            let first = keys.count == 0;
            let (key, admitted) = if let Some(field) = keys.likely()
                && self.cursor.eat_key(first, rules.part(field).name)
            {
                (Cow::Borrowed(rules.part(field).name), keys.admit_field(rules, field))
            } else if let Some(key) = self.cursor.next_key(first)? {
                let admitted = keys.admit(rules, &key, &mut self.announced);
                (key, admitted)
            } else {
                members.ended = true;
                let complete = keys.missing(rules).next().is_none() && count_fits(keys.object.length, keys.count);
                return if complete { Ok(None) } else { Err(MISFIT) };
            };
            (members.field, self.node) = match admitted {
                Key::Field(field) if !self.rules.part(field).required && self.cursor.peek() == b'n' => {
                    self.cursor.skip()?;
                    continue;
                }
                Key::Field(field) => {
                    self.announced.note(self.rules, field);
                    (Some(field), self.rules.part(field).node)
                }
                Key::Entry(value) => (None, value),
                Key::Unknown | Key::Repeated => return Err(MISFIT),
            };
            if !members.shared || self.share.claim(&key) {
                return Ok(Some(key));
            }
            self.cursor.skip()?;
        }
        Ok(None)
    }

    #[inline(never)]
    fn close_object(&mut self, mut members: Members<'a>) -> Result<(), Stop> {
        if members.ended || self.next_key(&mut members)?.is_none() { Ok(()) } else { Err(MISFIT) }
    }

    #[inline(never)]
    fn open_list(&mut self, expected: &dyn Expected) -> Result<Elements<'a>, Stop> {
        let start = self.cursor;
        let node = self.open(b'[', expected)?;
        let list = self.rules.list(node).ok_or(MISFIT)?;
        self.repairs &= !list.unique;
        Ok(Elements { list, start, count: 0, ended: false })
    }

    #[inline(never)]
    fn next_element(&mut self, elements: &mut Elements<'a>) -> Result<bool, Stop> {
        elements.ended = elements.ended || !self.cursor.next_element(elements.count == 0)?;
        if !elements.ended {
            self.node = self.rules.0.element(elements.list, elements.count);
            elements.count += 1;
        }
        if elements.count as u64 > elements.list.length.max { Err(MISFIT) } else { Ok(!elements.ended) }
    }

    #[inline(never)]
    fn close_list(&mut self, mut elements: Elements<'a>) -> Result<(), Stop> {
        let fits = !self.next_element(&mut elements)?
            && count_fits(elements.list.length, elements.count)
            && (!elements.list.unique || first_repeat(elements.start)?.is_none());
        if fits { Ok(()) } else { Err(MISFIT) }
    }

    #[inline(never)]
    fn text(&mut self, expected: &dyn Expected) -> Result<Cow<'a, str>, Stop> {
        if self.cursor.peek() != b'"' {
            return Err(self.wrong_type(expected));
        }
        let text = self.cursor.string()?;
        if !matches!(self.rules.node(self.node), Node::Text(limits) if text_fits(limits, &text)) {
            self.check(&Scalar::Text(Cow::Borrowed(&text)))?;
        }
        Ok(text)
    }

    #[inline(never)]
    fn primitive(&mut self, expected: &dyn Expected) -> Result<Primitive, Stop> {
        let number = self.unchecked_number(expected)?;
        if let Node::Number(range) = self.rules.node(self.node) {
            let value = number.float();
            return if float_fits(range, value) { Ok(Primitive::Float(value)) } else { Err(MISFIT) };
        }
        if !self.rules.is_in_range(self.node, number) {
            if let Some(whole) = self.whole(number) {
                return Ok(u64::try_from(whole).map_or(Primitive::Signed(whole), Primitive::Unsigned));
            }
            self.check(&Scalar::Number(number))?;
        }
        let integer = number.integer();
        let unsigned = integer.and_then(|value| value.try_into().ok()).map(Primitive::Unsigned);
        let signed = || integer.and_then(|value| value.try_into().ok()).map(Primitive::Signed);
        Ok(unsigned.or_else(signed).unwrap_or_else(|| Primitive::Float(number.float())))
    }

    /// The text of a number, for the types that a [`Primitive`] would round.
    fn number_text(&mut self, expected: &dyn Expected) -> Result<&'a str, Stop> {
        let number = self.unchecked_number(expected)?;
        self.check(&Scalar::Number(number)).map(|()| number.text)
    }

    #[inline(never)]
    fn boolean(&mut self, expected: &dyn Expected) -> Result<bool, Stop> {
        let value = self.cursor.peek() == b't';
        if let Node::Bool = self.rules.node(self.node)
            && if value { self.cursor.word("true") } else { self.cursor.word("false") }.is_ok()
        {
            return Ok(value);
        }
        match self.unquote() {
            Some(Scalar::Bool(value)) => self.check(&Scalar::Bool(value)).map(|()| value),
            Some(_) => Err(MISFIT),
            None => self.word(if value { b't' } else { b'f' }, expected).map(|()| value),
        }
    }

    /// Reads a string that can only stand for the number or boolean that it spells.
    #[inline(never)]
    fn unquote(&mut self) -> Option<Scalar<'a>> {
        let mut after = self.cursor;
        let Ok(Cow::Borrowed(text)) = after.string() else { return None };
        let meant = Scalar::spelt(text).filter(|_| self.repairs && self.rules.reinterprets(self.node, text))?;
        self.cursor = after;
        Some(meant)
    }

    /// The integer in range that a number such as `5.0` stands for.
    #[inline(never)]
    fn whole(&self, number: Number<'_>) -> Option<i64> {
        let Node::Integer(range) = self.rules.node(self.node) else { return None };
        number.whole().filter(|&whole| self.repairs && (range.min..=range.max).contains(&whole.into()))
    }

    /// Reads the `true`, `false` or `null` that starts with `initial`.
    #[inline]
    fn word(&mut self, initial: u8, expected: &dyn Expected) -> Result<(), Stop> {
        if self.cursor.peek() != initial {
            return Err(self.wrong_type(expected));
        }
        let scalar = self.cursor.scalar()?;
        self.check(&scalar)
    }

    /// Checks a value that the type does not look into, and returns its text.
    pub(super) fn raw(&mut self) -> Result<&'a str, Stop> {
        self.cursor.peek();
        let start = self.cursor.offset();
        let mut checker = Checker::strict(self.rules, Direction::Input, &mut self.effort);
        let fits = matches!(checker.try_variant(self.node, &mut self.cursor), Ok(true));
        checker.announced.0.into_iter().for_each(|part| self.announced.note(self.rules, part));
        if fits { Ok(self.cursor.since(start)) } else { Err(MISFIT) }
    }

    #[inline]
    fn unchecked_number(&mut self, expected: &dyn Expected) -> Result<Number<'a>, Stop> {
        match self.cursor.peek() {
            b'-' | b'0'..=b'9' => Ok(self.cursor.number()?),
            _ => match self.unquote() {
                Some(Scalar::Number(number)) => Ok(number),
                Some(_) => Err(MISFIT),
                None => Err(self.wrong_type(expected)),
            },
        }
    }

    fn check(&mut self, scalar: &Scalar<'_>) -> Result<(), Stop> {
        if self.rules.accepts(self.node, scalar, &mut self.announced) { Ok(()) } else { Err(MISFIT) }
    }

    /// Steps into a container, and returns its node with any union resolved.
    #[inline]
    fn open(&mut self, bracket: u8, expected: &dyn Expected) -> Result<NodeId, Stop> {
        if self.cursor.peek() != bracket {
            return Err(self.wrong_type(expected));
        }
        let node = if matches!(self.rules.node(self.node), Node::Union(_)) { self.variant()? } else { self.node };
        if self.rules.is_other_literal(node, &self.cursor) {
            return Err(MISFIT);
        }
        self.cursor.open()?;
        Ok(node)
    }

    fn variant(&mut self) -> Result<NodeId, Stop> {
        let nearest = variants::nearest(self.rules, self.node, &mut self.cursor.clone(), true)?;
        // The last needs no trial, since reading it checks it.
        let (mut chosen, earlier) = nearest.split_last().ok_or(MISFIT)?;
        self.repairs &= earlier.is_empty();
        for variant in earlier {
            let mut checker = Checker::strict(self.rules, Direction::Input, &mut self.effort);
            if checker.try_variant(self.rules.part(*variant).node, &mut self.cursor.clone()).or(Err(MISFIT))? {
                chosen = variant;
                break;
            }
        }
        self.announced.note_variant(self.rules, self.node, *chosen);
        Ok(self.rules.part(*chosen).node)
    }

    #[cold]
    fn wrong_type(&mut self, expected: &dyn Expected) -> Stop {
        let kind = match self.cursor.peek() {
            b'"' => "string",
            b'[' => "array",
            b'{' => "object",
            b't' | b'f' => "boolean",
            b'n' => "null",
            _ => "number",
        };
        serde::de::Error::invalid_type(Unexpected::Other(kind), expected)
    }
}

impl From<Broken> for Stop {
    fn from(_: Broken) -> Self {
        MISFIT
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.as_deref().map_or("the value is not of the declared type", String::as_str))
    }
}

impl std::error::Error for Stop {}

impl serde::de::Error for Stop {
    #[cold]
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(Some(Box::new(message.to_string())))
    }
}

//! Turns a call's arguments into a function's parameters, or into a refusal that lists every fault.
//!
//! `reader` checks and deserializes a sound call in one pass. Only if that stops does `checker` repair the text
//! and collect faults; what it writes is then read in the same way, so no value reaches a tool unchecked.

mod checker;
mod cursor;
mod keys;
mod path;
mod reader;
mod refusal;
mod repair;
mod result;
mod rules;
mod scalar;
mod share;
mod slot;
mod variants;
mod wording;

use tablepro_contract::{Item, Member, NodeId, PartId};

use self::checker::{Checker, Effort, Halt, Removals};
pub(crate) use self::cursor::{Broken, Cursor};
use self::path::Path;
use self::reader::{Reader, Stop};
pub use self::refusal::Refusal;
pub(crate) use self::result::inspect_result;
use self::rules::Rules;
pub use self::slot::{Argument, Injected, Slot};
pub(crate) use self::wording::nearest_name;
use crate::signature::{ParameterInfo, Source};

/// How many arrays and objects may lie inside one another, the arguments' own object included.
pub(crate) const MAX_DEPTH: usize = 128;

/// The arguments of one call.
pub struct Arguments<'a> {
    parameters: &'a [ParameterInfo],
    declared: &'a [Member],
    removals: Removals<'a>,
    rules: Rules<'a>,
    input: NodeId,
    json: &'a str,
    /// Whether a number outside its range becomes the nearest bound.
    clamps: bool,
    consumed: usize,
    announced: Vec<PartId>,
}

/// Decides whether reading goes on with the next argument after one was refused at this offset.
type OnStop<'a> = &'a mut dyn FnMut(Stop, usize) -> Result<(), Stop>;

impl<'a> Arguments<'a> {
    /// `json` starts with the arguments and may run on to the end of the message.
    pub(crate) fn new(
        item: Item<'a>,
        parameters: &'a [ParameterInfo],
        declared: &'a [Member],
        removals: Removals<'a>,
        json: &'a str,
        clamps: bool,
    ) -> Self {
        let (rules, input) = (Rules(item.graph), item.head.input);
        Self { parameters, declared, removals, rules, input, json, clamps, consumed: 0, announced: Vec::new() }
    }

    /// Fills the slot of each argument that was sent. There is one slot for each of the function's parameters.
    pub fn read(&mut self, slots: &mut [&mut dyn Slot]) -> Result<(), Refusal> {
        let mut reader = Reader::new(self.rules, self.input, self.json);
        if self.fill(&mut reader, slots, &mut |stop, _| Err(stop)).is_err() {
            return self.repair_and_fill(slots);
        }
        (self.consumed, self.announced) = (reader.cursor.offset(), reader.announced.0);
        Ok(())
    }

    /// How many bytes of the text the arguments took. Known once [`Self::read`] has succeeded.
    pub(crate) fn consumed(&self) -> usize {
        self.consumed
    }

    /// The deprecated and `will_break` parts that were sent.
    pub(crate) fn announced(&self) -> &[PartId] {
        &self.announced
    }

    fn fill(&self, reader: &mut Reader<'_>, slots: &mut [&mut dyn Slot], on_stop: OnStop<'_>) -> Result<(), Stop> {
        let (parameters, start) = (self.parameters, reader.cursor);
        let is_plain =
            |parameter: &ParameterInfo| !parameter.flatten && matches!(parameter.source, Source::Argument(_));
        let flattens = parameters.iter().any(|parameter| parameter.flatten);
        if !flattens || parameters.iter().any(is_plain) {
            let mut members = reader.open_object(None, &"an object")?;
            while reader.next_key(&mut members)?.is_some() {
                let field = members.field.map(|field| self.rules.part(field));
                let name = field.map(|field| field.alias_of.unwrap_or(field.name));
                let slot = parameters.iter().position(|parameter| Some(parameter.name) == name && is_plain(parameter));
                let value = reader.cursor;
                match slot.map(|slot| slots[slot].fill(reader)) {
                    Some(Ok(())) => continue,
                    Some(Err(stop)) => on_stop(stop, reader.cursor.offset())?,
                    None => {}
                }
                reader.cursor = value;
                reader.cursor.skip()?;
            }
        }
        if flattens {
            reader
                .share
                .taken
                .extend(parameters.iter().filter(|parameter| is_plain(parameter)).map(|plain| plain.name));
        }
        let mut shapes = self.declared.iter().filter(|member| share::is_flattened(member)).map(|member| member.shape);
        for (_, slot) in parameters.iter().zip(slots).filter(|(parameter, _)| parameter.flatten) {
            (reader.cursor, reader.node, reader.flattening) = (start, self.input, true);
            (reader.share.shape, reader.share.absent) = (shapes.next(), false);
            match slot.fill(reader) {
                Err(_) if reader.share.absent => {
                    (reader.cursor, reader.node) = (start, self.input);
                    reader.raw()?;
                }
                filled => filled?,
            }
            reader.share.taken.extend(reader.share.wanted.take().unwrap_or_default());
        }
        Ok(())
    }

    #[cold]
    fn repair_and_fill(&mut self, slots: &mut [&mut dyn Slot]) -> Result<(), Refusal> {
        let mut cursor = Cursor::new(self.json, MAX_DEPTH);
        let sent = cursor.skip()?;
        self.consumed = cursor.offset();
        let sent = repair::root(self.rules, self.input, sent, &cursor)?;

        let mut effort = Effort::for_text(&sent);
        let mut checker = Checker::repairing(self.rules, self.removals, self.clamps, &mut effort);
        let checked = checker.value(self.input, &mut cursor.enter(&sent), &Path::Root);
        let (mut refusal, repaired) = (checker.refusal, checker.repaired.unwrap_or_default());
        match checked {
            Ok(()) => {}
            Err(Halt::Broken(broken)) => return Err(broken.into()),
            Err(Halt::Exhausted | Halt::Misfit) => {
                refusal.add(|| "too many readings of the arguments would have to be tried; nest them less".to_owned());
                return Err(refusal);
            }
        }

        // Faults or not, the sound arguments are read: a type may refuse what its shape admits, such as a bad date.
        let shape_is_sound = refusal.count() == 0;
        let mut report = |stop: Stop, offset: usize| {
            let mut add = |path: &Path<'_>, json: &str| refusal.add(|| refusal::invalid(path, &stop.to_string(), json));
            Path::Root.locate(cursor.enter(&repaired), offset, &mut add).map_err(Stop::from)
        };
        let mut reader = Reader::new(self.rules, self.input, &repaired);
        if let Err(stop) = self.fill(&mut reader, slots, &mut report)
            && shape_is_sound
        {
            report(stop, reader.cursor.offset()).map_err(|_| Broken::Syntax)?;
        }
        self.announced = reader.announced.0;
        if refusal.count() == 0 { Ok(()) } else { Err(refusal) }
    }
}

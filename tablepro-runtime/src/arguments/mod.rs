//! Turns a call's arguments into a function's parameters, or into a refusal that lists every fault.
//!
//! `reader` checks and deserializes a sound call in one pass. Only if that stops does `checker` repair the text
//! and collect faults; what it writes is then read in the same way, so no value reaches a tool unchecked.

mod checker;
mod cursor;
mod keys;
mod opaque;
mod path;
mod pattern;
mod reader;
mod refusal;
mod repair;
mod result;
mod rules;
mod scalar;
mod slot;
mod variants;
mod wording;

use tablepro_contract::{NodeId, PartId};

use self::checker::{Checker, Effort, Halt};
pub(crate) use self::cursor::{Broken, Cursor};
pub use self::opaque::opaque;
pub(crate) use self::opaque::spelt_out;
use self::path::Path;
use self::reader::{Reader, Stop};
pub use self::refusal::Refusal;
pub(crate) use self::result::inspect_result;
use self::rules::Rules;
pub use self::slot::{Argument, Injected, Slot};
pub(crate) use self::wording::nearest_name;
use crate::Server;
use crate::definition::{ParameterInfo, Source};
use crate::registry::Entry;

/// A server's choices about arguments.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ArgumentOptions {
    /// How many arrays and objects may lie inside one another, the arguments' own object included.
    pub max_depth: usize,
    /// Whether a number outside its range becomes the nearest bound.
    pub clamps: bool,
}

impl Default for ArgumentOptions {
    fn default() -> Self {
        Self { max_depth: 128, clamps: false }
    }
}

impl Server {
    /// Moves a number outside its declared range to the nearest bound, where the default is to refuse it.
    ///
    /// It is for a server that must match an API which clamps. It applies to every number of every input.
    pub fn clamp_numbers(mut self) -> Self {
        self.settings.arguments.clamps = true;
        self
    }
}

/// The arguments of one call.
pub struct Arguments<'a> {
    entry: &'a Entry,
    rules: Rules<'a>,
    input: NodeId,
    json: &'a str,
    options: ArgumentOptions,
    consumed: usize,
    announced: Vec<PartId>,
}

/// Decides whether reading goes on with the next argument after one was refused at this offset.
type OnStop<'a> = &'a mut dyn FnMut(Stop, usize) -> Result<(), Stop>;

impl<'a> Arguments<'a> {
    /// `json` starts with the arguments and may run on to the end of the message.
    pub(crate) fn new(entry: &'a Entry, json: &'a str, options: ArgumentOptions) -> Self {
        let item = entry.checked_item();
        let (rules, input) = (Rules(item.graph), item.head.input);
        Self { entry, rules, input, json, options, consumed: 0, announced: Vec::new() }
    }

    /// Fills the slot of each argument that was sent. There is one slot for each of the function's parameters.
    pub fn read(&mut self, slots: &mut [&mut dyn Slot]) -> Result<(), Refusal> {
        let mut reader = Reader::new(self.rules, self.input, self.json, self.options.max_depth);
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
        let (parameters, start) = (self.entry.definition.parameters, reader.cursor);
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
        for (_, slot) in parameters.iter().zip(slots).filter(|(parameter, _)| parameter.flatten) {
            (reader.cursor, reader.node, reader.flattening) = (start, self.input, true);
            reader.share.absent = false;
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
        let max_depth = self.options.max_depth;
        let malformed = |broken: Broken| Refusal::malformed(broken, max_depth);
        let mut cursor = Cursor::new(self.json, max_depth);
        let sent = cursor.skip().map_err(malformed)?;
        self.consumed = cursor.offset();
        let sent = repair::root(self.rules, self.input, sent, &cursor).map_err(malformed)?;

        let removals = |name: &str| self.entry.removed_input(name).map(|tombstone| tombstone.message.to_string());
        let mut effort = Effort::for_text(&sent);
        let mut checker = Checker::repairing(self.rules, &removals, self.options.clamps, &mut effort);
        let checked = checker.value(self.input, &mut cursor.enter(&sent), &Path::Root);
        let (mut refusal, repaired) = (checker.refusal, checker.repaired.unwrap_or_default());
        match checked {
            Ok(()) => {}
            Err(Halt::Broken(broken)) => return Err(malformed(broken)),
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
        let mut reader = Reader::new(self.rules, self.input, &repaired, max_depth);
        if let Err(stop) = self.fill(&mut reader, slots, &mut report)
            && shape_is_sound
        {
            report(stop, reader.cursor.offset()).map_err(|_| malformed(Broken::Syntax))?;
        }
        self.announced = reader.announced.0;
        if refusal.count() == 0 { Ok(()) } else { Err(refusal) }
    }
}

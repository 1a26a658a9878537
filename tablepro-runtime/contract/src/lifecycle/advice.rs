//! Words the way out of a refused break.

use super::coverage::{narrowest, needs_deprecation};
use super::ruling::announcement_of;
use super::{Schedule, Standing};
use crate::rules::view::OLD;
use crate::rules::{Comparison, Finding, Rule};
use crate::{Bump, Direction, Kind, Message, Node};

impl Standing {
    /// Writes what the author can do about a refused finding.
    pub(crate) const fn write_advice(&self, comparison: &Comparison<'_>, finding: &Finding, message: &mut Message<'_>) {
        let is_removal = needs_deprecation(comparison, finding);
        let (undo, fate) = if is_removal { ("restore it", "go") } else { ("undo it", "change") };
        match (announcement_of(comparison, finding), self.released) {
            (Some((announcement, _)), Some(released)) if self.has_warned(announcement) => {
                message.text("it has been announced and has warned, so it can ").text(fate);
                message.text(" once the version in Cargo.toml is ").version(released.next(Bump::Boundary));
            }
            (Some((announcement, _)), _) => {
                let schedule = self.schedule(announcement.released);
                let warns =
                    if self.current.is_later_minor_than(schedule.warns) { self.current } else { schedule.warns };
                message.text(undo).text(" for now; announced in ").minor(schedule.announced);
                message.text(", it must first warn in a release of ").minor(warns);
                message.text(" and can ").text(fate).text(" in ").minor(schedule.breaks);
            }
            (None, _) => {
                if matches!(finding.rule, Rule::RequiredFieldAdded) {
                    message.text("give it a default or make it an `Option`, or ");
                }
                write_attribute(comparison, finding, message.text(undo));
                let Schedule { announced, warns, breaks, .. } = self.schedule(None);
                message.text("; announced in ").minor(announced).text(", it warns in ").minor(warns);
                message.text(" and can ").text(fate).text(" in ").minor(breaks);
            }
        }
    }
}

const fn write_attribute(comparison: &Comparison<'_>, finding: &Finding, message: &mut Message<'_>) {
    let holder = narrowest(comparison, finding);
    let name = match (holder, comparison.old.head.kind) {
        (Some(holder), _) if is_parameter(comparison, holder) => "arg",
        (Some(_), _) => "contract",
        (None, Kind::Tool) => "tool",
        (None, Kind::Resource) => "resource",
        (None, Kind::Prompt) => "prompt",
        (None, Kind::UrlAction) => "url_action",
    };
    if needs_deprecation(comparison, finding) {
        message.text(" with #[").text(name).text("(deprecated_by = …)]");
        return;
    }
    message.text(" and put #[").text(name).text("(will_break = \"…\")] on ");
    match holder {
        Some(holder) if let Some(part) = comparison.step(holder).parts[OLD] => {
            let part = &comparison.old.graph.parts[part];
            message.code(if let Some(name) = part.alias_of { name } else { part.name })
        }
        _ => message.code(comparison.old.head.name),
    };
}

/// Whether a step is a field of the arguments themselves.
const fn is_parameter(comparison: &Comparison<'_>, index: usize) -> bool {
    let step = comparison.step(index);
    let (Some(parent), Some(Direction::Input)) = (step.parent, step.direction) else { return false };
    comparison.step(parent).parent.is_none() && matches!(comparison.at(parent, OLD).base(), Node::Object(_))
}

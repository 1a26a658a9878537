//! The rules for unions: each variant that the sender may write must find a home among the receiver's.
//!
//! Tagged variants meet by tag. Among untagged ones the likeliest is tried first, and if none suits, the likeliest is
//! the one reported. Telling which variants are alike is the job of `likeness`.

use super::gap::Gap;
use super::likeness::{has_nested_union, is_akin, is_same_outline, likeness, shadows, splitting_field};
use super::step::{Segment, Step};
use super::view::{At, Kinds, NEW, NULL, Names, OLD, Variant};
use super::walk::Walk;
use super::{Aspect, Rule, Verdict};
use crate::{Node, NodeId, PartId, same_text};

/// One side's variants, ready to be searched.
struct Choices<'a> {
    at: At<'a>,
    names: Names<'a>,
    /// The JSON types in which it has values that no name will find.
    unnamed: Kinds,
}

/// What came of trying the receiver's variants. A failure has the best verdict among them, if all were tried.
enum Search<'a> {
    Placed,
    Failed { best: Variant<'a>, verdict: Option<Verdict>, unsure: bool },
    NoCandidate,
}

impl<'a> Choices<'a> {
    const fn new(at: At<'a>) -> Self {
        let (mut unnamed, mut position) = (0, 0);
        while position < at.variant_count() {
            if let Some(variant) = at.variant(position)
                && (variant.name.is_empty() || variant.at.value().is_none())
            {
                unnamed |= variant.at.own_kinds();
            }
            position += 1;
        }
        Self { at, names: if at.is_union() { at.names() } else { Names::new(at.graph, crate::Parts::NONE) }, unnamed }
    }

    const fn namesake(&mut self, variant: Variant<'_>) -> Option<Variant<'a>> {
        if variant.name.is_empty() {
            return None;
        }
        match self.names.find(variant.name) {
            Some(id) => self.at.variant_of(id),
            None => None,
        }
    }
}

impl<'a> Walk<'a, '_> {
    pub(super) const fn compare_variants(&mut self, index: usize) {
        let side = self.step(index).sender();
        let (sender, receiver) = (self.node(index, side), self.node(index, 1 - side));
        let (sent, received) = (sender.kinds() & !NULL, receiver.kinds() & !NULL);
        if sent != 0 && received != 0 && sent & received == 0 {
            return self.report(index, Rule::TypeChanged, Verdict::Breaking);
        }
        let (mut senders, mut receivers) = (Choices::new(sender), Choices::new(receiver));
        let first = self.len;

        let mut position = 0;
        while position < sender.variant_count() {
            if let Some(variant) = sender.variant(position) {
                let namesake = receivers.namesake(variant);
                if let Some(twin) = namesake
                    && is_same_outline(variant.at, twin.at)
                {
                    self.accept(self.pair(index, variant, twin, None));
                } else if variant.at.is_scalar() {
                    self.place_scalar(index, variant, namesake, &mut receivers);
                } else {
                    self.place_composite(index, variant, position, namesake);
                }
                if side == OLD && self.facts.is_none() && variant.name.is_empty() {
                    self.check_shadowing(index, variant, position, first);
                }
            }
            position += 1;
        }

        let (last, mut position) = (self.len, 0);
        while position < receiver.variant_count() {
            if let Some(variant) = receiver.variant(position)
                && !matches!(senders.namesake(variant), Some(twin) if is_same_outline(variant.at, twin.at))
                && (is_found_only_by_name(variant, &senders) && senders.namesake(variant).is_none()
                    || self.home_step(index, first, last, variant).is_none())
                && !(variant.at.is_scalar() && self.cover(variant, receiver, &mut senders).0.is_none())
            {
                self.report_variant(index, variant, true);
            }
            position += 1;
        }
    }

    /// The step that compares a variant of the sender with one of the receiver.
    const fn pair(&self, index: usize, sent: Variant<'_>, home: Variant<'_>, pin: Option<(PartId, NodeId)>) -> Step {
        let (old, new) = if sent.at.side == OLD { (sent, home) } else { (home, sent) };
        let name = if old.name.is_empty() { new.name } else { old.name };
        Step { pin, ..self.child(index, Segment::Variant(name), [old.at.id, new.at.id], [old.part, new.part]) }
    }

    const fn accept(&mut self, step: Step) {
        if let (Some(parent), [Some(old), Some(new)]) = (step.parent, step.parts)
            && self.graphs[OLD].parts[old].alias_of.is_some()
            && same_text(self.graphs[OLD].parts[old].name, self.graphs[NEW].parts[new].name)
        {
            self.compare_aliases(step, &mut [self.node(parent, OLD).names(), self.node(parent, NEW).names()]);
        } else {
            self.push(step);
        }
    }

    /// Reports a variant that the other side lacks.
    const fn report_variant(&mut self, index: usize, variant: Variant<'_>, certain: bool) {
        let (side, mut nodes, mut parts) = (variant.at.side, self.step(index).nodes, [None; 2]);
        (nodes[side], parts[side]) = (variant.at.id, variant.part);
        let place = self.mark(self.child(index, Segment::Variant(variant.name), nodes, parts));
        let is_alias = matches!(variant.part, Some(id) if variant.at.graph.parts[id].alias_of.is_some());
        let rule = match (side == OLD, is_alias) {
            (true, true) => Rule::AliasRemoved,
            (true, false) => Rule::VariantRemoved,
            (false, true) => Rule::AliasAdded,
            (false, false) => Rule::VariantAdded,
        };
        self.report_surplus(place, side, rule, certain);
    }

    /// The step among `first..last` that gave some variant this home.
    const fn home_step(&self, index: usize, first: usize, last: usize, home: Variant<'_>) -> Option<usize> {
        let (side, mut other) = (home.at.side, first);
        while other < last {
            let step = self.step(other);
            if matches!(step.parent, Some(parent) if parent == index)
                && step.nodes[side] == home.at.id
                && !matches!((step.parts[side], home.part), (Some(part), Some(wanted)) if part != wanted)
            {
                return Some(other);
            }
            other += 1;
        }
        None
    }

    /// How a scalar variant of `whole` falls outside `choices`, and the variant that holds it or else comes nearest.
    const fn cover(
        &mut self,
        variant: Variant<'_>,
        whole: At<'_>,
        choices: &mut Choices<'a>,
    ) -> (Option<Gap>, Option<Variant<'a>>) {
        if is_found_only_by_name(variant, choices) {
            return match choices.namesake(variant) {
                Some(twin) => (self.gap(variant.at, twin.at), None),
                None => (Gap::of(Aspect::Type), None),
            };
        }
        let (mut position, mut certain) = (0, true);
        let (mut holder, mut nearest) = (None, None);
        while position < choices.at.variant_count() {
            if let Some(choice) = choices.at.variant(position)
                && choice.at.own_kinds() & variant.at.own_kinds() != 0
            {
                match self.gap(variant.at, choice.at) {
                    None if self.gap(choice.at, variant.at).is_none() => return (None, Some(choice)),
                    None if holder.is_none() => holder = Some(choice),
                    None => {}
                    Some(gap) => {
                        certain &= gap.certain;
                        let is_peer =
                            choice.at.value().is_none() && (variant.at.value().is_none() || choice.at.is_union());
                        if is_peer && (nearest.is_none() || !matches!(gap.aspect, Aspect::Type)) {
                            nearest = Some(choice);
                        }
                    }
                }
            }
            position += 1;
        }
        if holder.is_some() {
            return (None, holder);
        }
        match self.joint_gap(variant.at, whole, choices.at) {
            Some(gap) => (Some(Gap { certain: certain && gap.certain, ..gap }), nearest),
            None => (None, None),
        }
    }

    const fn place_scalar(
        &mut self,
        index: usize,
        sent: Variant<'a>,
        namesake: Option<Variant<'a>>,
        homes: &mut Choices<'a>,
    ) {
        match (self.cover(sent, self.node(index, sent.at.side), homes), namesake) {
            // A value that a whole range now holds has no twin, and the range is reported once as new.
            ((None, Some(home)), _) if sent.at.value().is_some() == home.at.value().is_some() => {
                self.push(self.pair(index, sent, home, None));
            }
            ((None, _), _) => {}
            ((Some(gap), _), Some(home)) | ((Some(gap), Some(home)), None) => {
                let step = self.pair(index, sent, home, None);
                self.push(Step { unsure: step.unsure || !gap.certain, ..step });
            }
            ((Some(gap), None), None) => self.report_variant(index, sent, gap.certain),
        }
    }

    const fn place_composite(
        &mut self,
        index: usize,
        sent: Variant<'a>,
        position: usize,
        namesake: Option<Variant<'a>>,
    ) {
        let receiver = self.node(index, 1 - sent.at.side);
        if sent.at.is_union() && namesake.is_none() && !has_nested_union(receiver) {
            self.push(self.pair(index, sent, Variant { at: receiver, part: None, name: "" }, None));
            return;
        }
        let mut search = self.search(index, sent, position, namesake.is_some(), None);
        if namesake.is_some() && matches!(search, Search::NoCandidate) {
            search = self.search(index, sent, position, false, None);
            // If no stranger suits it either, it is its namesake that has changed.
            if let Search::Failed { best, unsure: false, .. } = search {
                match self.trial(self.pair(index, sent, best, None)) {
                    Some(Verdict::Compatible) => return,
                    Some(Verdict::Breaking) => search = Search::NoCandidate,
                    _ => {}
                }
            }
        }
        // A deprecated variant with no tag has gone, and has not turned into the likeliest of those that stay.
        if let Search::Failed { best, .. } = search
            && (sent.at.side == OLD && sent.name.is_empty() && is_deprecated(sent) && !is_deprecated(best))
            && receiver.variant_count() < self.node(index, OLD).variant_count()
        {
            if !matches!(self.trial(self.pair(index, sent, best, None)), Some(Verdict::Compatible)) {
                self.report_variant(index, sent, true);
            }
            return;
        }
        if matches!(search, Search::Failed { .. })
            && namesake.is_none()
            && let Some(field) = splitting_field(sent.at, receiver)
        {
            // `{op: a | b}` is `{op: a}` or `{op: b}`, and each may have a home of its own.
            let (values, mut value) = (sent.at.to(sent.at.graph.parts[field].node), 0);
            while value < values.variant_count() {
                if let Some(piece) = values.variant(value) {
                    let pin = Some((field, piece.at.id));
                    let search = self.search(index, sent, position, false, pin);
                    if !self.settle(index, sent, search, pin) {
                        let (mut nodes, mut parts) = (self.step(index).nodes, [None; 2]);
                        (nodes[sent.at.side], parts[sent.at.side]) = (values.id, Some(field));
                        let segment = Segment::Field(sent.at.graph.parts[field].name);
                        let holder = self.mark(self.child(index, segment, nodes, parts));
                        self.report_variant(holder, piece, true);
                    }
                }
                value += 1;
            }
        } else if !self.settle(index, sent, search, None) {
            match namesake {
                Some(home) => self.accept(self.pair(index, sent, home, None)),
                None => self.report_variant(index, sent, !sent.at.has_doubt_beyond(receiver)),
            }
        }
    }

    /// Goes on into the best candidate of a failed search, to report why it fails. False if there was none.
    const fn settle(
        &mut self,
        index: usize,
        sent: Variant<'a>,
        search: Search<'a>,
        pin: Option<(PartId, NodeId)>,
    ) -> bool {
        if self.is_on_trial() && matches!(search, Search::Failed { verdict: Some(Verdict::Breaking), .. }) {
            // Why it fails would only be thrown away with the trial.
            self.report(index, Rule::TypeChanged, Verdict::Breaking);
        } else if let Search::Failed { best, unsure, .. } = search {
            let step = self.pair(index, sent, best, pin);
            self.accept(Step { unsure: step.unsure || unsure, ..step });
        }
        !matches!(search, Search::NoCandidate)
    }

    const fn search(
        &mut self,
        index: usize,
        sent: Variant<'a>,
        position: usize,
        by_name: bool,
        pin: Option<(PartId, NodeId)>,
    ) -> Search<'a> {
        let receiver = self.node(index, 1 - sent.at.side);
        let (mut best, mut best_score, mut count, mut other) = (None, i64::MIN, 0, 0);
        while other < receiver.variant_count() {
            if let Some(home) = candidate(sent, receiver, other, by_name, pin) {
                let score = 2 * likeness(sent.at, home.at) + (other == position) as i64;
                if score > best_score {
                    (best, best_score) = (Some((other, home)), score);
                }
                count += 1;
            }
            other += 1;
        }
        let Some((likeliest, mut best)) = best else { return Search::NoCandidate };
        if count == 1 {
            return Search::Failed { best, verdict: None, unsure: false };
        }
        let (mut turn, mut verdict) = (0, Verdict::Breaking);
        while turn < receiver.variant_count() {
            let other = (likeliest + turn) % receiver.variant_count();
            if let Some(home) = candidate(sent, receiver, other, by_name, pin) {
                match self.trial(self.pair(index, sent, home, pin)) {
                    Some(Verdict::Compatible) => return Search::Placed,
                    Some(Verdict::Undecided) if matches!(verdict, Verdict::Breaking) => {
                        (best, verdict) = (home, Verdict::Undecided)
                    }
                    Some(_) => {}
                    None => return Search::Failed { best, verdict: None, unsure: true },
                }
            }
            turn += 1;
        }
        Search::Failed { best, verdict: Some(verdict), unsure: false }
    }

    /// serde takes the first untagged variant that fits, so a new one in front can swallow an old one's calls.
    const fn check_shadowing(&mut self, index: usize, sent: Variant<'a>, position: usize, first: usize) {
        let (old, new) = (self.node(index, OLD), self.node(index, NEW));
        if !matches!(sent.at.base(), Node::Object(_)) || is_shadowed(sent.at, old, position) {
            return;
        }
        let mut other = 1;
        while other < new.variant_count() {
            if let Some(home) = new.variant(other)
                && let Some(step) = self.home_step(index, first, self.len, home)
                && self.step(step).nodes[OLD] == sent.at.id
                && is_shadowed(sent.at, new, other)
            {
                return self.report(step, Rule::VariantShadowed, Verdict::Breaking);
            }
            other += 1;
        }
    }
}

const fn is_deprecated(variant: Variant<'_>) -> bool {
    matches!(variant.part, Some(id) if variant.at.graph.parts[id].life.deprecated.is_some())
}

const fn is_found_only_by_name(variant: Variant<'_>, choices: &Choices<'_>) -> bool {
    !variant.name.is_empty() && variant.at.value().is_some() && choices.unnamed & variant.at.own_kinds() == 0
}

const fn candidate<'a>(
    sent: Variant<'_>,
    receiver: At<'a>,
    position: usize,
    by_name: bool,
    pin: Option<(PartId, NodeId)>,
) -> Option<Variant<'a>> {
    match receiver.variant(position) {
        Some(home) if (!by_name || same_text(sent.name, home.name)) && is_akin(sent.at, home.at, pin) => Some(home),
        _ => None,
    }
}

const fn is_shadowed(sent: At<'_>, union: At<'_>, position: usize) -> bool {
    let mut earlier = 0;
    while earlier < position {
        if matches!(union.variant(earlier), Some(variant) if shadows(variant.at, sent)) {
            return true;
        }
        earlier += 1;
    }
    false
}

//! The rules for what an item has beside its types: hints, the kind of its result, error codes, examples and
//! cargo features.

use super::step::{Segment, Step};
use super::view::{At, NEW, Names, OLD};
use super::walk::Walk;
use super::{Hint, Rule, Verdict};
use crate::text::same_option;
use crate::{Direction, Head, Kind, Output, Parts};

impl Walk<'_, '_> {
    pub(super) const fn compare_heads(&mut self, old: &Head, new: &Head) {
        let (was, is) = (old.hints, new.hints);
        self.compare_promise(Hint::ReadOnly, was.read_only, is.read_only);
        self.compare_promise(Hint::Idempotent, was.idempotent, is.idempotent);
        self.compare_promise(Hint::Destructive, !was.destructive, !is.destructive);
        self.compare_promise(Hint::OpenWorld, !was.open_world, !is.open_world);

        let input = Step::root("input", Some(Direction::Input));
        self.push(Step { nodes: [old.input, new.input], pending: true, ..input });
        // A prompt is sent as messages, whether its function returns those or one text.
        if !matches!(old.kind, Kind::Prompt) {
            self.compare_results(old.output, new.output);
        }
        if old.mime_type.is_some() && !same_option(old.mime_type, new.mime_type) {
            let place = self.push(Step::root("mime_type", None));
            self.report(place, Rule::MimeTypeChanged, Verdict::Breaking);
        }
        self.drain(0);

        let errors = [Rule::ErrorAdded, Rule::ErrorRemoved, Rule::ErrorChanged];
        self.compare_named_values("errors", [old.errors, new.errors], errors);
        let examples = [Rule::ExampleAdded, Rule::ExampleRemoved, Rule::ExampleChanged];
        self.compare_named_values("examples", [old.examples, new.examples], examples);

        if !same_option(old.life.feature, new.life.feature) {
            let item = self.push(Step::root("", None));
            self.report_feature(item, new.life.feature);
        }
        self.compare_features_of_parts();
    }

    const fn compare_features_of_parts(&mut self) {
        let mut index = 0;
        while index < self.len {
            let step = self.step(index);
            if let [Some(old), Some(new)] = step.parts
                && let feature = self.graphs[NEW].parts[new].life.feature
                && !same_option(self.graphs[OLD].parts[old].life.feature, feature)
            {
                // A result that is sent less often hurts nobody.
                if !matches!((step.segment, step.direction), (Segment::Variant(_), Some(Direction::Output))) {
                    self.report_feature(index, feature);
                }
            }
            index += 1;
        }
    }

    const fn report_feature(&mut self, index: usize, feature: Option<&str>) {
        match feature {
            Some(_) => self.report(index, Rule::FeatureRequired, Verdict::Breaking),
            None => self.report(index, Rule::FeatureDropped, Verdict::Compatible),
        }
    }

    const fn compare_promise(&mut self, hint: Hint, was_made: bool, is_made: bool) {
        if was_made != is_made {
            let hints = self.push(Step::root("hints", None));
            let place = self.mark(self.child(hints, Segment::Field(hint.name()), [0; 2], [None; 2]));
            if is_made {
                self.report(place, Rule::HintStrengthened(hint), Verdict::Compatible);
            } else {
                self.report(place, Rule::HintWeakened(hint), Verdict::Breaking);
            }
        }
    }

    const fn compare_results(&mut self, old: Output, new: Output) {
        let output = Step::root("output", Some(Direction::Output));
        let verdict = match (old, new) {
            (Output::Structured(old), Output::Structured(new)) => {
                self.push(Step { nodes: [old, new], pending: true, ..output });
                return;
            }
            (Output::Nothing, Output::Nothing) | (Output::Text, Output::Text) | (Output::Content, Output::Content) => {
                return;
            }
            (Output::Structured(_), _) | (_, Output::Nothing) | (Output::Text, Output::Content) => Verdict::Breaking,
            (Output::Nothing, _) | (_, Output::Structured(_)) | (Output::Content, Output::Text) => Verdict::Compatible,
        };
        let place = self.push(output);
        self.report(place, Rule::ResultKindChanged, verdict);
    }

    const fn compare_named_values(&mut self, root: &'static str, runs: [Parts; 2], rules: [Rule; 3]) {
        let ([old, new], [added, removed, changed]) = (self.graphs, rules);
        let root = self.push(Step::root(root, None));

        let (mut id, mut names) = (runs[OLD].start, Names::new(new, runs[NEW]));
        while id < runs[OLD].end {
            let part = &old.parts[id];
            let twin = names.find(part.name);
            let node = if let Some(twin) = twin { new.parts[twin].node } else { 0 };
            let place = self.mark(self.child(root, Segment::Field(part.name), [part.node, node], [Some(id), twin]));
            if part.life.unstable {
                // Never promised.
            } else if twin.is_none() {
                self.report(place, removed, Verdict::Breaking);
            } else if let Some(was) = (At { graph: old, side: OLD, id: part.node }).value()
                && let Some(is) = (At { graph: new, side: NEW, id: node }).value()
                && !was.same_as(is)
            {
                self.report(place, changed, Verdict::Breaking);
            }
            id += 1;
        }

        let (mut id, mut names) = (runs[NEW].start, Names::new(old, runs[OLD]));
        while id < runs[NEW].end {
            let part = &new.parts[id];
            if !part.life.unstable && names.find(part.name).is_none() {
                let place = self.mark(self.child(root, Segment::Field(part.name), [0, part.node], [None, Some(id)]));
                self.report(place, added, Verdict::Compatible);
            }
            id += 1;
        }
    }
}

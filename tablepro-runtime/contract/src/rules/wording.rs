//! Puts a finding into words: what changed, and who is hurt. The compiler and the reports print the same ones.

use super::describe::{describe, describe_required_fields};
use super::step::Segment;
use super::view::{At, NEW, OLD};
use super::{Aspect, Comparison, Finding, Hint, Rule, Verdict};
use crate::{DefaultValue, Direction, Literal, Message, Output};

impl Comparison<'_> {
    /// What changed.
    pub fn sentence(&self, finding: &Finding) -> String {
        Message::build(|message| self.write_sentence(finding, message))
    }

    /// Writes what changed, such as "output field `books[].year` was removed".
    pub(crate) const fn write_sentence(&self, finding: &Finding, message: &mut Message<'_>) {
        let index = finding.place.0;
        let step = self.step(index);
        let name = if let Segment::Field(name) | Segment::Variant(name) = step.segment { name } else { "" };
        let is_input = matches!(finding.direction, Some(Direction::Input));
        match finding.rule {
            Rule::ItemAdded | Rule::ItemRemoved => {
                message.text(self.old.head.kind.noun()).text(" ").code(self.old.head.name).text(came_or_went(finding));
            }
            Rule::FeatureRequired | Rule::FeatureDropped => {
                match (finding.new_part, finding.direction) {
                    (None, _) => _ = message.text(self.new.head.kind.noun()).text(" ").code(self.new.head.name),
                    (Some(_), None) => _ = message.text("error code ").code(name),
                    (Some(_), Some(_)) => self.write_subject(index, message),
                }
                let life =
                    if let Some(id) = finding.new_part { self.new.graph.parts[id].life } else { self.new.head.life };
                match life.feature {
                    Some(feature) => message.text(" now exists only with feature ").code(feature),
                    None => message.text(" no longer needs a feature"),
                };
            }
            Rule::HintStrengthened(hint) | Rule::HintWeakened(hint) => {
                let promised = matches!(finding.rule, Rule::HintStrengthened(_));
                let value = promised == matches!(hint, Hint::ReadOnly | Hint::Idempotent);
                message.text("hint ").code(name).text(" went from ").literal(Literal::Bool(!value));
                message.text(" to ").literal(Literal::Bool(value));
            }
            Rule::ResultKindChanged => {
                message.text("the result was ").text(result_kind(self.old.head.output));
                message.text(" and is now ").text(result_kind(self.new.head.output));
            }
            Rule::MimeTypeChanged => {
                message.text("the MIME type is no longer ").code(self.old.head.mime_type.expect("one was stated"));
            }
            Rule::ErrorAdded | Rule::ErrorRemoved => {
                message.text("error code ").code(name).text(came_or_went(finding));
            }
            Rule::ErrorChanged => {
                write_carrier(self.at(index, OLD), message.text("error code ").code(name).text(" was sent as "));
                write_carrier(self.at(index, NEW), message.text(" and is now sent as "));
            }
            Rule::ExampleAdded | Rule::ExampleRemoved => {
                message.text("example ").code(name).text(came_or_went(finding));
            }
            Rule::ExampleChanged => {
                describe(self.at(index, OLD), message.text("example ").code(name).text(" gave "));
                describe(self.at(index, NEW), message.text(" and now gives "));
            }
            Rule::VariantAdded | Rule::VariantRemoved => self.write_variant(finding, name, message),
            Rule::AliasAdded | Rule::AliasRemoved => {
                message.text("alias ").code(name).text(" in ");
                self.write_subject(self.parent(index), message);
                message.text(came_or_went(finding));
            }
            Rule::RequiredFieldAdded => {
                self.write_subject(index, message.text("required "));
                message.text(" was added");
            }
            _ => {
                self.write_subject(index, message);
                self.write_predicate(finding, is_input, message);
            }
        }
    }

    const fn write_predicate(&self, finding: &Finding, is_input: bool, message: &mut Message<'_>) {
        let index = finding.place.0;
        let is_key = matches!(self.step(index).segment, Segment::Key);
        let words = match finding.rule {
            Rule::FieldAdded | Rule::FieldRemoved => came_or_went(finding),
            Rule::MadeRequired if is_input => " is now required",
            Rule::MadeRequired => " is now always present",
            Rule::MadeOptional if is_input => " is now optional",
            Rule::MadeOptional => " may now be missing",
            Rule::AliasMoved => " now stands for something else",
            Rule::VariantShadowed => " has an untagged variant whose values an earlier one now takes",
            Rule::MadeOpaque => " is now opaque",
            Rule::Narrowed(Aspect::Keys) if !is_key => " no longer has keys beyond its declared fields",
            Rule::Widened(Aspect::Keys) if !is_key => " may now have keys beyond its declared fields",
            Rule::DefaultChanged => {
                if let (Some(old), Some(new)) = (finding.old_part, finding.new_part) {
                    write_default(self.old.graph.parts[old].default, message.text(" had "));
                    write_default(self.new.graph.parts[new].default, message.text(" and now has "));
                }
                return;
            }
            Rule::Narrowed(Aspect::Constraint(keyword)) | Rule::Widened(Aspect::Constraint(keyword))
                if !matches!(keyword.as_bytes(), b"multipleOf" | b"minimum" | b"maximum" | b"dependentRequired") =>
            {
                let is_new = matches!(finding.rule, Rule::Narrowed(_));
                message.text(if is_new { " has a new or changed " } else { " has lost or changed its " });
                message.code(keyword).text(" constraint");
                return;
            }
            _ => {
                describe(self.at(index, OLD), message.text(" was "));
                describe(self.at(index, NEW), message.text(", and is now "));
                return;
            }
        };
        message.text(words);
    }

    const fn write_variant(&self, finding: &Finding, name: &str, message: &mut Message<'_>) {
        let (index, is_new) = (finding.place.0, matches!(finding.rule, Rule::VariantAdded));
        self.write_subject(self.parent(index), message);
        message.text(match (finding.direction, is_new) {
            (Some(Direction::Input), true) => " now accepts ",
            (Some(Direction::Input), false) => " no longer accepts ",
            (_, true) => " may now be ",
            (_, false) => " is no longer ever ",
        });
        let variant = self.at(index, if is_new { NEW } else { OLD });
        if !name.is_empty() && !variant.is_scalar() {
            message.text("the variant ").code(name);
            return;
        }
        describe(variant, message);
        let other = self.at(index, if is_new { OLD } else { NEW });
        if variant.value().is_none() && variant.own_kinds() & other.kinds() != 0 {
            if variant.is_scalar() {
                describe(other, message.text(if is_new { ", not only " } else { ", only " }));
            } else {
                describe_required_fields(variant, message);
            }
        }
    }

    /// Writes "parameter `limit`", "output field `books[].year`" or "the input".
    const fn write_subject(&self, index: usize, message: &mut Message<'_>) {
        let (mut fields, mut named, mut above) = (0, false, index);
        while let Some(parent) = self.step(above).parent {
            let segment = self.step(above).segment;
            fields += !matches!(segment, Segment::Variant(_)) as usize;
            named |= !matches!(segment, Segment::Variant(name) if name.is_empty());
            above = parent;
        }
        let is_input = matches!(self.step(index).direction, Some(Direction::Input));
        if !named {
            message.text(if is_input { "the input" } else { "the output" });
            return;
        }
        message.text(match (is_input, fields) {
            (true, 0) => "input `",
            (true, 1) => "parameter `",
            (true, _) => "input field `",
            (false, 0) => "output `",
            (false, _) => "output field `",
        });
        self.write_segments(index, false, message);
        message.text("`");
    }

    const fn parent(&self, index: usize) -> usize {
        if let Some(parent) = self.step(index).parent { parent } else { index }
    }
}

impl Finding {
    /// Who is hurt, such as "clients that read it would get nothing"; empty for a compatible change.
    pub(crate) const fn harm(&self) -> &'static str {
        let is_input = matches!(self.direction, Some(Direction::Input));
        match (self.verdict, self.rule) {
            (Verdict::Compatible, _) => "",
            (Verdict::Undecided, _) if is_input => "whether every old call still works could not be decided",
            (Verdict::Undecided, _) => "whether every result is still as promised could not be decided",
            (_, Rule::ItemRemoved) => "clients that use it would get an error",
            (_, Rule::HintWeakened(Hint::ReadOnly)) => "clients run read-only tools without asking",
            (_, Rule::HintWeakened(Hint::Idempotent)) => "clients retry idempotent tools, and would repeat the effect",
            (_, Rule::HintWeakened(Hint::Destructive)) => "clients approved it as a tool that destroys nothing",
            (_, Rule::HintWeakened(Hint::OpenWorld)) => "clients approved it as a tool that reaches nothing outside",
            (_, Rule::FeatureRequired) => "clients of a build without that feature would lose it",
            (_, Rule::ResultKindChanged) => "clients that read the result would not find it",
            (_, Rule::MimeTypeChanged) => "clients that parse it would fail",
            (_, Rule::ErrorRemoved | Rule::ErrorChanged) => "clients that handle this error would no longer see it",
            (_, Rule::ExampleRemoved | Rule::ExampleChanged) => "clients rely on the behaviour that it recorded",
            (_, Rule::RequiredFieldAdded | Rule::MadeRequired) => "calls that leave it out would be refused",
            (_, Rule::DefaultChanged) => "calls that leave it out would mean something else",
            (_, Rule::AliasMoved | Rule::VariantShadowed) => "calls that send it would mean something else",
            (_, Rule::MadeOpaque) => "the compiler can no longer tell whether clients are hurt",
            (_, Rule::FieldRemoved | Rule::AliasRemoved) if is_input => {
                "calls that send it would be refused or ignored"
            }
            (_, Rule::FieldRemoved) => "clients that read it would get nothing",
            (_, Rule::MadeOptional) => "clients that count on it would sometimes get nothing",
            (_, Rule::VariantRemoved) => "calls that send it would be refused",
            (_, Rule::TypeChanged) if is_input => "clients were written for the old type",
            _ if is_input => "some calls that work today would be refused",
            _ => "clients could get a value that they were never promised",
        }
    }
}

const fn came_or_went(finding: &Finding) -> &'static str {
    match finding.rule {
        Rule::ItemAdded | Rule::ErrorAdded | Rule::ExampleAdded | Rule::FieldAdded | Rule::AliasAdded => " was added",
        _ => " was removed",
    }
}

const fn result_kind(output: Output) -> &'static str {
    match output {
        Output::Nothing => "empty",
        Output::Text => "text",
        Output::Content => "content with no schema",
        Output::Structured(_) => "structured",
    }
}

const fn write_carrier(code: At<'_>, message: &mut Message<'_>) {
    match code.value() {
        Some(Literal::Integer(code)) => message.text("JSON-RPC error ").integer(code),
        _ => message.text("an `isError` result"),
    };
}

const fn write_default(default: DefaultValue, message: &mut Message<'_>) {
    match default {
        DefaultValue::None | DefaultValue::Known(Literal::Null) => message.text("no default"),
        DefaultValue::Known(value) => message.text("the default ").literal(value),
        DefaultValue::Computed(_) => message.text("a computed default"),
    };
}

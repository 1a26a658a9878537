//! The check that `catalog!()` has rustc run on each released item.

use crate::codec::decode_terms;
use crate::lifecycle::{Ruling, Standing, write_waiver_path};
use crate::normalize::{MAX_SIZE, Pending, Room, doubled_name, normalize};
use crate::rules::{self, Comparison, Finding, Slot};
use crate::{Declaration, Head, Link, Message, Node, Part, fingerprint, same_text};

/// Fails the build if the declaration, its `own` or an `included` one, breaks the `released` item, or if there is none.
///
/// # Panics
/// With the compile error.
#[track_caller]
#[inline]
pub const fn check(
    standing: &Standing,
    own: Option<Link<Declaration>>,
    included: &[Option<Link<Declaration>>],
    released_fingerprint: u64,
    released: &'static [u8],
) {
    let declaration = if let Some(own) = own { Some(own.get()) } else { only_one(included) };
    if let Some(declaration) = declaration
        && matches!(fingerprint(declaration), Some(now) if now == released_fingerprint)
    {
        return;
    }
    if !standing.report_only {
        check_by_the_rules(standing, declaration, released);
    }
}

#[track_caller]
#[inline]
const fn only_one(mut found: &[Option<Link<Declaration>>]) -> Option<&'static Declaration> {
    let mut first: Option<&Declaration> = None;
    while let [next, rest @ ..] = found {
        if let Some(next) = next {
            let (next, mut bytes) = (next.get(), [0; 2048]);
            // A catalog may be listed twice.
            if let Some(first) = first
                && !(first.location.line() == next.location.line()
                    && same_text(first.location.file(), next.location.file()))
            {
                let mut message = Message::new(&mut bytes);
                message.text("two included catalogs have a ").text(next.kind.noun()).text(" ").code(next.name);
                write_location(first, message.text(": at "));
                write_location(next, message.text(" and at "));
                panic!("{}", message.text("\n  help: rename the one that was not released").as_str());
            }
            first = Some(next);
        }
        found = rest;
    }
    first
}

#[track_caller]
#[inline]
const fn check_by_the_rules(standing: &Standing, declaration: Option<&Declaration>, released: &'static [u8]) {
    let mut bytes = [0; 1 << 17];
    let mut message = Message::new(&mut bytes);
    // Filling the tables is what takes the time, so only a large item gets large ones.
    let had_room = judge::<64>(standing, declaration, released, &mut message)
        || judge::<1024>(standing, declaration, released, &mut message)
        || judge::<MAX_SIZE>(standing, declaration, released, &mut message);
    assert!(had_room, "an item's types have more than 32,768 fields and variants, which is too many to check");
    assert!(message.is_empty(), "{}", message.as_str());
}

/// Writes the compile error, if there is one. `false` if `SIZE` is too small to tell.
const fn judge<const SIZE: usize>(
    standing: &Standing,
    declaration: Option<&Declaration>,
    released: &'static [u8],
    message: &mut Message<'_>,
) -> bool {
    let ([mut old_nodes, mut nodes], [mut old_parts, mut parts]) =
        ([[Node::Never; SIZE]; 2], [[Part::new("", 0); SIZE]; 2]);
    let Some(old) = decode_terms(released, &mut old_nodes, &mut old_parts) else { return false };
    let Some(declaration) = declaration else {
        write_breaks(standing, &rules::removed(old), None, message);
        return true;
    };
    let (mut pending, mut scopes) = ([Pending::Nothing; SIZE], [None; SIZE]);
    let room = Room { nodes: &mut nodes, pending: &mut pending, parts: &mut parts, scopes: &mut scopes };
    let Some(new) = normalize(declaration, room) else { return false };
    if let Some(name) = doubled_name(new.item.graph)
        && doubled_name(old.graph).is_none()
    {
        message.text("two fields are now named ").code(name).text(" on the wire in ");
        write_item(standing, &old.head, Some(declaration), message);
        message.text("\n  help: rename the one that was not released");
        return true;
    }
    let (mut slots, mut findings) = ([[Slot::EMPTY; SIZE]; 2], [Finding::EMPTY; SIZE]);
    let Some(comparison) = rules::compare(old, new.item, slots.as_flattened_mut(), &mut findings) else { return false };
    write_breaks(standing, &comparison, Some(declaration), message);
    if let Some(note) = standing.spent_note(&old, &new.item) {
        message.text(if message.is_empty() { "" } else { "\n" }).text("a spent `will_break` is still on ");
        write_item(standing, &old.head, Some(declaration), message);
        message
            .text("\n  that release made the break, so \"")
            .text(note)
            .text("\" admits nothing more\n  help: remove it");
    }
    true
}

#[inline]
const fn write_breaks(
    standing: &Standing,
    comparison: &Comparison<'_>,
    declaration: Option<&Declaration>,
    message: &mut Message<'_>,
) {
    let (mut findings, mut first) = (comparison.findings, None);
    while let [finding, rest @ ..] = findings {
        if matches!(standing.rule_on(comparison, finding), Ruling::Refused) {
            if first.is_none() {
                first = Some(finding);
                write_item(standing, &comparison.old.head, declaration, message.text("breaking change to "));
            }
            comparison.write_sentence(finding, message.text("\n  "));
            message.text("\n  ").text(finding.harm());
            standing.write_advice(comparison, finding, message.text("\n  help: "));
        }
        findings = rest;
    }
    if let Some(finding) = first {
        write_waiver_path(
            comparison,
            finding,
            message.text("\n  note: in an emergency, at a boundary: catalog!(waive(\""),
        );
        message.text("\" = \"why\"))\n  note: to see every change: TABLEPRO_REPORT=1 cargo run -- contract check");
    }
}

#[inline]
const fn write_item(standing: &Standing, head: &Head, declaration: Option<&Declaration>, message: &mut Message<'_>) {
    message.text(head.kind.noun()).text(" ").code(head.name);
    if let Some(released) = standing.released {
        message.text(", released in ").version(released);
    }
    if let Some(declaration) = declaration {
        write_location(declaration, message.text(" ("));
        message.text(")");
    }
}

#[inline]
const fn write_location(Declaration { location, .. }: &Declaration, message: &mut Message<'_>) {
    message.text(location.file()).text(":").integer(location.line() as i128);
}

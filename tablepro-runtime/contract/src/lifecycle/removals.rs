//! Records what a break takes away, so that its callers can be told where to go.

use super::coverage::{life_of, needs_deprecation};
use super::{Ruling, Standing};
use crate::Tombstone;
use crate::rules::{Comparison, Verdict};

/// What a comparison's breaks take away.
pub fn tombstones(comparison: &Comparison<'_>, standing: &Standing) -> Vec<Tombstone> {
    let head = comparison.old.head;
    let removals = comparison
        .findings
        .iter()
        .filter(|finding| needs_deprecation(comparison, finding) && finding.verdict != Verdict::Compatible);
    removals
        .map(|finding| (finding, life_of(comparison, finding.old_part)))
        .filter(|(_, life)| !standing.is_dormant(life))
        .map(|(finding, life)| Tombstone {
            kind: head.kind,
            item: head.name.to_owned(),
            path: comparison.path(finding.place),
            name: finding.old_part.map_or(head.name, |part| comparison.old.graph.parts[part].name).to_owned(),
            since: life.since.or(head.life.since),
            deprecated: life.deprecated.and_then(|announcement| announcement.released),
            removed: standing.current,
            replacement: life.replacement.map(str::to_owned),
            note: match standing.rule_on(comparison, finding) {
                Ruling::Waived(waiver) => standing.waivers[waiver].reason,
                _ => life.deprecated.map_or("", |announcement| announcement.note),
            }
            .to_owned(),
        })
        .filter(|tombstone| !tombstone.name.is_empty())
        .collect()
}

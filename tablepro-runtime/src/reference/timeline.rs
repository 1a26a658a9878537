//! What goes when: the versions in which something may break, then those in which something did.

use std::collections::BTreeMap;

use tablepro_contract::{Kind, Version};

use super::prose::code;
use super::{Anchors, short};
use crate::registry::Registry;
use crate::schema;

pub(super) struct Milestone {
    pub version: String,
    pub is_past: bool,
    pub events: Vec<String>,
}

pub(super) fn milestones(registry: &Registry, anchors: &Anchors) -> Vec<Milestone> {
    let (mut coming, mut past) = (BTreeMap::<Version, Vec<String>>::new(), BTreeMap::<Version, Vec<String>>::new());
    let subject = |kind: Kind, item: &str, path: &str| {
        let part = if path.is_empty() { "The".to_owned() } else { format!("{} of the", code(path)) };
        format!("{part} {} {}", kind.noun(), anchors.link(kind, item))
    };
    let advice = |kind, is_item: bool, replacement: Option<&String>| {
        let name = replacement.map(|name| if is_item { anchors.link(kind, name) } else { code(name) });
        name.map(|name| format!(" Use {name} instead.")).unwrap_or_default()
    };
    for entry in registry.all() {
        let declaration = entry.definition.declaration;
        for notice in schema::notices(entry) {
            let fate = if notice.is_deprecation() { "be removed (deprecated" } else { "change (announced" };
            coming.entry(notice.earliest_removal).or_default().push(format!(
                "{} may {fate} in {}).{}",
                subject(declaration.kind, declaration.name, &notice.path),
                short(notice.since),
                advice(declaration.kind, notice.path.is_empty(), notice.replacement.as_ref()),
            ));
        }
    }
    let items = Kind::ALL.into_iter().flat_map(|kind| {
        registry.removed(kind).map(move |gone| (gone.removed, kind, gone.name.as_str(), "", gone.replacement.as_ref()))
    });
    let parts = registry.tombstones().iter().filter(|gone| !gone.path.is_empty());
    let parts =
        parts.map(|gone| (gone.removed, gone.kind, gone.item.as_str(), gone.path.as_str(), gone.replacement.as_ref()));
    for (version, kind, item, path, replacement) in items.chain(parts) {
        let event = format!("{} was removed.{}", subject(kind, item, path), advice(kind, path.is_empty(), replacement));
        past.entry(version).or_default().push(event);
    }
    let milestone = |is_past| move |(version, events)| Milestone { version: short(version), is_past, events };
    coming.into_iter().map(milestone(false)).chain(past.into_iter().rev().map(milestone(true))).collect()
}

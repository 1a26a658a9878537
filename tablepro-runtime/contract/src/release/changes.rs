//! One line of a review, worded for both the report and the changelog.

use crate::lifecycle::{self, Ruling, Standing, life_of};
use crate::report::Change;
use crate::rules::{Changes, Comparison, Finding, Rule, Verdict};
use crate::{Announcement, Item, Life, Message};

/// A heading of Keep a Changelog.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// Something new.
    Added,
    /// Anything that the others do not cover.
    Changed,
    /// A deprecation or a `will_break`.
    Deprecated,
    /// Something that is gone.
    Removed,
}

/// A change, with what the lifecycle makes of it.
#[derive(Clone, Debug)]
pub struct Judged {
    /// The change. Its `help` tells the author what to do about a refused break, and a client about an admitted one.
    pub change: Change,
    /// Where the changelog lists it.
    pub section: Section,
    /// What the lifecycle makes of it.
    pub ruling: Ruling,
}

impl Judged {
    #[inline]
    pub(super) fn new(mut change: Change, comparison: &Comparison<'_>, finding: &Finding, standing: &Standing) -> Self {
        let ruling = standing.rule_on(comparison, finding);
        let note = |announcement: Option<Announcement>| announcement.map_or("", |announcement| announcement.note);
        let help = match ruling {
            Ruling::Compatible | Ruling::Dormant => None,
            Ruling::Refused => Some(Message::build(|message| standing.write_advice(comparison, finding, message))),
            Ruling::Retired => {
                let life = life_of(comparison, finding.old_part);
                Some(lifecycle::way_forward(life.replacement, note(life.deprecated)))
            }
            Ruling::Declared(holder) => Some(note(life_of(comparison, holder).will_break).to_owned()),
            Ruling::Follows => Some("it goes with the other breaks to this tool".to_owned()),
            Ruling::Waived(index) => Some(format!("made without notice: {}", standing.waivers[index].reason)),
        };
        let section = match finding.rule {
            _ if finding.is_removal() && ruling != Ruling::Compatible => Section::Removed,
            Rule::ItemAdded
            | Rule::FieldAdded
            | Rule::VariantAdded
            | Rule::ErrorAdded
            | Rule::ExampleAdded
            | Rule::AliasAdded => Section::Added,
            _ => Section::Changed,
        };
        (change.help, change.admitted) = (help, ruling.is_admitted());
        Self { change, section, ruling }
    }
}

/// The announcements that `new`, which has the lock's dates, makes or takes back.
#[inline]
pub(super) fn announcements(old: Option<Item<'_>>, new: Item<'_>, standing: &Standing) -> Vec<Judged> {
    let head = new.head;
    let subject = |path: &str, name| match path {
        "" => format!("{} `{}`", head.kind.noun(), head.name),
        _ => lifecycle::part_phrase(path, name),
    };
    let mut changes = Vec::new();
    let mut add = |path: &str, rule, section, sentence| {
        let change = Change::new(head.kind, head.name, path, rule, sentence, Verdict::Compatible);
        changes.push(Judged { change, section, ruling: Ruling::Compatible });
    };

    let parts = lifecycle::paths(new).into_iter().map(|(id, path)| (path, new.graph.parts[id]));
    let parts = parts.filter(|(_, part)| part.alias_of.is_none()).map(|(path, part)| (path, part.name, part.life));
    let breaks = standing.schedule(None).breaks.minor();
    for (path, name, life) in std::iter::once((String::new(), head.name, head.life)).chain(parts) {
        if let Some(Announcement { note, released: None }) = life.deprecated {
            let way = lifecycle::way_forward(life.replacement, note);
            let sentence = format!("{} is deprecated and may be removed in {breaks}: {way}", subject(&path, name));
            add(&path, "deprecated", Section::Deprecated, sentence);
        }
        if let Some(Announcement { note, released: None }) = life.will_break {
            add(
                &path,
                "will-break",
                Section::Deprecated,
                format!("{} may change in {breaks}: {note}", subject(&path, name)),
            );
        }
    }

    let Some(old) = old else { return changes };
    let is_withdrawn = |old: &Life, new: &Life| old.deprecated.is_some() && new.deprecated.is_none();
    let mut withdraw = |path: &str, name| {
        add(path, "deprecation-withdrawn", Section::Changed, format!("{} is no longer deprecated", subject(path, name)))
    };
    if is_withdrawn(&old.head.life, &head.life) {
        withdraw("", head.name);
    }
    let compared = Changes::new(old, new);
    let comparison = compared.comparison();
    for pair in
        comparison.pairs().filter(|pair| is_withdrawn(&old.graph.parts[pair.old].life, &new.graph.parts[pair.new].life))
    {
        withdraw(&comparison.path(pair.place), new.graph.parts[pair.new].name);
    }
    changes
}

//! Which released part a break falls to: the one whose attribute can announce it.

use crate::item::RESULT_KEY;
use crate::rules::view::OLD;
use crate::rules::{Comparison, Finding, Rule};
use crate::{Direction, Life, Literal, Node, Part, PartId, same_text};

/// Whether it removes something that an author can deprecate. An alias shares its words with the name that stays.
pub(super) const fn needs_deprecation(comparison: &Comparison<'_>, finding: &Finding) -> bool {
    match finding.rule {
        Rule::ItemRemoved => true,
        Rule::AliasRemoved => false,
        _ => finding.is_removal() && matches!(narrowest(comparison, finding), Some(step) if step == finding.place.0),
    }
}

pub(super) const fn is_about_example(finding: &Finding) -> bool {
    matches!(finding.rule, Rule::ExampleRemoved | Rule::ExampleChanged)
}

/// The step of the nearest released part, at or above a finding, that an author can write an attribute on.
pub(super) const fn narrowest(comparison: &Comparison<'_>, finding: &Finding) -> Option<usize> {
    let mut index = finding.place.0;
    while let Some(parent) = comparison.step(index).parent
        && !is_about_example(finding)
    {
        if let Some(part) = comparison.step(index).parts[OLD] {
            let Part { name, node, .. } = comparison.old.graph.parts[part];
            let is_tag = matches!(comparison.old.graph.nodes[node], Node::Literal(Literal::Text(value)) if !same_text(value, name));
            let is_wrapper = matches!(finding.direction, Some(Direction::Output))
                && comparison.step(parent).parent.is_none()
                && same_text(name, RESULT_KEY);
            if !name.is_empty() && !is_wrapper && !is_tag {
                return Some(index);
            }
        }
        index = parent;
    }
    None
}

/// The released lifecycle words of a part, or else of the item.
pub(crate) const fn life_of<'a>(comparison: &'a Comparison<'_>, part: Option<PartId>) -> &'a Life {
    match part {
        Some(part) => &comparison.old.graph.parts[part].life,
        None => &comparison.old.head.life,
    }
}

//! Checks an array or object against a union: picks the variant, or explains why none fits.

use tablepro_contract::{Literal, NodeId, PartId};

use super::{Checker, Halt};
use crate::arguments::cursor::Cursor;
use crate::arguments::path::Path;
use crate::arguments::{refusal, variants, wording};

/// How many more bytes may be read over again while trying variants.
///
/// Look-alike untagged variants that recur take exponential time, here and in serde. This ends the search first.
pub(in crate::arguments) struct Effort(usize);

impl Effort {
    /// What any trial costs, however early it fails.
    const TRIAL: usize = 32;

    pub fn for_text(text: &str) -> Self {
        Self(text.len().saturating_mul(64).saturating_add(8 << 20))
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Halt> {
        self.0 = self.0.checked_sub(bytes).ok_or(Halt::Exhausted)?;
        Ok(())
    }
}

impl Checker<'_> {
    /// Whether the value here fits `node`. If it does it has been checked and stepped past; if not, nothing has changed.
    pub fn try_variant(&mut self, node: NodeId, cursor: &mut Cursor<'_>) -> Result<bool, Halt> {
        let (written, announced, mut after) = (self.written(), self.announced.0.len(), *cursor);
        let was_on_trial = std::mem::replace(&mut self.on_trial, true);
        let outcome = self.value(node, &mut after, &Path::Root);
        self.on_trial = was_on_trial;
        match outcome {
            Ok(()) => *cursor = after,
            Err(Halt::Misfit) => {
                self.unwrite(written);
                self.announced.0.truncate(announced);
                self.effort.spend(after.offset() - cursor.offset() + Effort::TRIAL)?;
            }
            Err(halt) => return Err(halt),
        }
        Ok(outcome.is_ok())
    }

    pub(super) fn union(&mut self, union: NodeId, cursor: &mut Cursor<'_>, path: &Path<'_>) -> Result<(), Halt> {
        let (rules, mut ahead) = (self.rules, *cursor);
        let nearest = variants::nearest(rules, union, &mut ahead, self.on_trial)?;
        if self.on_trial {
            self.effort.spend(ahead.offset() - cursor.offset())?;
        }
        let chosen = if let [only] = nearest[..] {
            self.value(rules.part(only).node, cursor, path)?;
            Some(only)
        } else {
            self.first_fit(&nearest, cursor)?
        };
        match chosen {
            Some(variant) => drop(self.announced.note_variant(rules, union, variant)),
            None if self.on_trial => return Err(Halt::Misfit),
            None => self.explain(union, &nearest, cursor, path)?,
        }
        Ok(())
    }

    /// A variant that fits as sent wins over an earlier one that would fit after repair.
    fn first_fit(&mut self, variants: &[PartId], cursor: &mut Cursor<'_>) -> Result<Option<PartId>, Halt> {
        let may_repair = self.repairs;
        for repairs in [false, true].into_iter().filter(|repairs| may_repair || !repairs) {
            for &variant in variants {
                self.repairs = repairs;
                let fits = self.try_variant(self.rules.part(variant).node, cursor);
                self.repairs = may_repair;
                if fits? {
                    return Ok(Some(variant));
                }
            }
        }
        Ok(None)
    }

    /// Reports a value that is equally far from all of `nearest`.
    fn explain(
        &mut self,
        union: NodeId,
        nearest: &[PartId],
        cursor: &mut Cursor<'_>,
        path: &Path<'_>,
    ) -> Result<(), Halt> {
        let (rules, removals) = (self.rules, self.removals);
        if nearest.is_empty() || cursor.peek() == b'[' {
            return self.mismatch(union, cursor, path);
        }
        let originals = nearest.iter().map(|&variant| rules.part(variant)).filter(|variant| variant.alias_of.is_none());
        let objects: Vec<_> = originals.map(|variant| variant.node).collect();
        let members = cursor.members()?;
        for (key, _) in &members {
            if !rules.forms(union).into_iter().any(|form| variants::knows(rules, form, key)) {
                self.unknown_key(&objects, key, &Path::Key(path, key))?;
            }
        }
        let tag = wording::field_names(rules, &objects).into_iter().find_map(|name| {
            let tags = objects.iter().map(|&object| match variants::tag(rules, object, name) {
                Some(Literal::Text(tag)) => Some(*tag),
                _ => None,
            });
            let choices = wording::distinct(tags.collect::<Option<Vec<_>>>()?.into_iter());
            (choices.len() > 1).then_some((name, choices))
        });
        let Some((name, choices)) = tag else { return self.mismatch(union, cursor, path) };
        let (path, expected) = (Path::Key(path, name), wording::one_of(&choices));
        self.fault(|| match members.iter().find(|(key, _)| key == name) {
            None => refusal::missing(&path, &expected),
            Some((_, json)) => {
                let sent = cursor.enter(json).string().unwrap_or_default();
                let hint = refusal::choice_hint(&sent, &choices, removals(&sent));
                refusal::mismatch(&path, &expected, &(refusal::quote(json) + &hint))
            }
        })?;
        cursor.skip()?;
        Ok(())
    }
}

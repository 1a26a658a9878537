//! Checks an array or object against a union: picks the variant, or explains why none fits.

use tablepro_contract::{NodeId, PartId};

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
        } else if cursor.peek() == b'{' && self.faulty_tags(union, *cursor, path)? {
            self.stray_keys(union, *cursor, path)?;
            cursor.skip()?;
            return Ok(());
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
        if !nearest.is_empty() && cursor.peek() == b'{' {
            self.stray_keys(union, *cursor, path)?;
        }
        self.mismatch(union, cursor, path)
    }

    /// Reports the keys for which no variant has a place.
    fn stray_keys(&mut self, union: NodeId, cursor: Cursor<'_>, path: &Path<'_>) -> Result<(), Halt> {
        let (rules, mut objects) = (self.rules, wording::advertised(self.rules, union));
        objects.retain(|&form| rules.opens(form, b'{'));
        let forms = rules.forms(union);
        for (key, _) in cursor.members()? {
            if !forms.iter().any(|&form| variants::knows(rules, form, &key)) {
                self.unknown_key(&objects, &key, &Path::Key(path, &key))?;
            }
        }
        Ok(())
    }

    /// Reports each tag that all variants have and that is missing or names none of them. Says whether there was one.
    fn faulty_tags(&mut self, union: NodeId, cursor: Cursor<'_>, path: &Path<'_>) -> Result<bool, Halt> {
        let (rules, removals, faults) = (self.rules, self.removals, self.refusal.count());
        let values = |forms: Vec<NodeId>, name: &str| -> Option<Vec<&str>> {
            let objects = forms.into_iter().filter(|&form| rules.opens(form, b'{'));
            objects.map(|object| variants::tag(rules, object, name)).collect()
        };
        let first = rules.forms(union).into_iter().find(|&form| rules.opens(form, b'{'));
        for name in wording::field_names(rules, first.as_slice()) {
            let Some(accepted) = values(rules.forms(union), name) else { continue };
            let json = cursor.members()?.into_iter().find_map(|(key, json)| (key == name).then_some(json));
            let sent = json.and_then(|json| cursor.enter(json).string().ok());
            if sent.as_deref().is_some_and(|sent| accepted.contains(&sent)) {
                continue;
            }
            self.fault(|| {
                let choices = wording::distinct(values(wording::advertised(rules, union), name).into_iter().flatten());
                let (path, expected, sent) =
                    (Path::Key(path, name), wording::one_of(&choices), sent.unwrap_or_default());
                let got = |json| refusal::quote(json) + &refusal::choice_hint(&sent, &choices, removals(&sent));
                json.map_or_else(
                    || refusal::missing(&path, &expected),
                    |json| refusal::mismatch(&path, &expected, &got(json)),
                )
            })?;
        }
        Ok(self.refusal.count() > faults)
    }
}

//! The lifecycle words, which read the same on every surface.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{LitStr, Path};
use tablepro_contract::Version;

use crate::errors::{Errors, suggest};
use crate::runtime::{option, version};
use crate::words::Words;

#[derive(Clone, Default)]
pub struct Life {
    since: Option<Version>,
    pub deprecated_by: Option<Path>,
    deprecated: Option<LitStr>,
    will_break: Option<LitStr>,
    feature: Option<LitStr>,
    pub unstable: bool,
}

impl Life {
    pub fn parse(words: &mut Words, errors: &mut Errors) -> Self {
        let since = words.value::<LitStr>("since", "\"0.4\"", errors).and_then(|text| {
            text.value().parse().map_err(|problem| errors.add(&text, problem, "write `since = \"0.4\"`")).ok()
        });
        Self {
            since,
            deprecated_by: words.value("deprecated_by", "replacement", errors),
            deprecated: words.text("deprecated", "why it goes, and what to do instead", errors),
            will_break: words.text("will_break", "what changes, and what to do", errors),
            feature: words.text("feature", "name", errors),
            unstable: false,
        }
    }

    /// The `Life` constant; `None` if there is nothing to say. `replacement` is the wire name for `deprecated_by`.
    pub fn expand(&self, replacement: Option<impl ToTokens>) -> Option<TokenStream> {
        let announce = |note: String| quote!(__tp::Announcement { note: #note, released: __tp::None });
        let deprecated = (self.deprecated.is_some() || self.deprecated_by.is_some())
            .then(|| announce(self.deprecated.as_ref().map(LitStr::value).unwrap_or_default()));
        let words = [
            (quote!(since), self.since.map(version)),
            (quote!(deprecated), deprecated),
            (quote!(replacement), replacement.map(ToTokens::into_token_stream)),
            (quote!(will_break), self.will_break.as_ref().map(|note| announce(note.value()))),
            (quote!(feature), self.feature.as_ref().map(ToTokens::to_token_stream)),
        ];
        let mut fields: Vec<_> = words
            .into_iter()
            .filter(|(_, value)| value.is_some())
            .map(|(field, value)| {
                let value = option(value);
                quote!(#field: #value)
            })
            .collect();
        fields.extend(self.unstable.then(|| quote!(unstable: true)));
        (!fields.is_empty()).then(|| quote!(__tp::Life { #(#fields,)* ..__tp::Life::NONE }))
    }
}

/// For each of some siblings, the one at the end of its chain of replacements. `noun` says what they are.
pub fn replacements(siblings: &[(Option<&Ident>, &Life)], noun: &str, errors: &mut Errors) -> Vec<Option<usize>> {
    let names: Vec<_> = siblings.iter().map(|(name, _)| name.map(|name| name.unraw().to_string())).collect();
    let direct: Vec<_> = (siblings.iter().enumerate())
        .map(|(own, (_, life))| {
            let path = life.deprecated_by.as_ref()?;
            let wanted = path.segments.last()?.ident.unraw().to_string();
            let found = names.iter().position(|name| name.as_ref() == Some(&wanted));
            let others =
                names.iter().enumerate().filter(|(index, _)| *index != own).filter_map(|(_, name)| name.as_deref());
            match found {
                None => {
                    errors.add(path, format!("there is no {noun} `{wanted}` beside this one"), suggest(&wanted, others))
                }
                Some(found) if found == own => {
                    errors.add(path, format!("`{wanted}` cannot replace itself"), NO_REPLACEMENT)
                }
                Some(_) => return found,
            }
            None
        })
        .collect();
    let mut circle_reported = false;
    (0..siblings.len())
        .map(|own| {
            let mut chain = std::iter::successors(direct[own], |&next| direct[next]).take(siblings.len());
            if !circle_reported && chain.clone().any(|next| next == own) {
                circle_reported = true;
                let problem = "these replacements go round in a circle, so a client is never told where to go";
                errors.add(&siblings[own].1.deprecated_by, problem, "end the chain with one that is not deprecated");
            }
            chain.find(|&next| direct[next].is_none())
        })
        .collect()
}

/// Refuses a replacement that has no name to give a client.
pub fn refuse_flattened_replacement(life: &Life, errors: &mut Errors) {
    let help = "write `deprecated = \"…\"`, and name its fields in the note";
    errors.add(&life.deprecated_by, "this is flattened, so clients know it by no name", help);
}

pub const NO_REPLACEMENT: &str = "name what takes its place, or write `deprecated = \"why it goes\"` if nothing does";

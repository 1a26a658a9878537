//! The members for an enum's variants, in each of serde's four representations.

use proc_macro2::TokenStream;
use quote::quote;
use serde_derive_internals::ast::Variant;
use serde_derive_internals::attr::TagType;
use syn::ext::IdentExt;
use tablepro_contract::{Direction, Literal, intern};

use super::Expansion;
use super::names::{Names, wire_name};
use crate::life::{Life, replacements};
use crate::member::{Member, record};
use crate::runtime::{exactly, link};
use crate::words::Words;

impl Expansion<'_> {
    pub(super) fn choice(&mut self, variants: &[Variant<'_>]) -> TokenStream {
        let variants: Vec<_> = variants.iter().filter(|variant| !Names::of_variant(variant).is_hidden()).collect();
        let read: Vec<_> = variants.iter().map(|variant| self.variant(variant)).collect();
        let siblings: Vec<_> =
            variants.iter().zip(&read).map(|(variant, (_, life))| (Some(&variant.ident), life)).collect();
        let replacements = replacements(&siblings, "variant", self.errors);

        let mut members = Vec::new();
        for ((variant, (payload, life)), replacement) in variants.iter().zip(&read).zip(replacements) {
            let tag = if variant.attrs.untagged() { &TagType::None } else { self.container.attrs.tag() };
            let member = |name: &str, value: TokenStream, direction| {
                let replacement = replacement.map(|other| wire_name(variants[other].attrs.name(), direction));
                let shown = if matches!(tag, TagType::None) { "" } else { name };
                Member::new(shown, represent(tag, name, value, payload.as_ref())).life(life, replacement)
            };
            let spelt = |name: &str, direction| member(name, exactly(Literal::Text(intern(name))), direction);
            let names = Names::of_variant(variant);
            let rust_name = variant.ident.unraw().to_string();
            for (name, only) in names.spellings() {
                let renamed = (payload.is_none() && name != rust_name).then(|| quote!(variant: __tp::Some(#rust_name)));
                members.push(spelt(name, only).only(only).with(renamed));
            }
            if let Some(name) = names.input.filter(|_| !matches!(tag, TagType::None)) {
                let aliases = variant.attrs.aliases().iter().filter(|alias| alias.value != name);
                members.extend(aliases.map(|alias| spelt(&alias.value, Some(Direction::Input)).alias_of(name)));
                if variant.attrs.other() {
                    let any_text = quote!(<::std::string::String as __tp::Contract>::SHAPE);
                    members.push(member("", any_text, Some(Direction::Input)).alias_of(name));
                }
            }
        }
        link(quote!(Choice(&[#(#members),*])))
    }

    /// What a variant holds, and its lifecycle words.
    fn variant(&mut self, variant: &Variant<'_>) -> (Option<TokenStream>, Life) {
        let mut words = Words::of(&variant.original.attrs, "contract", self.errors);
        let life = Life::parse(&mut words, self.errors);
        let types = variant.fields.iter().map(|field| field.ty);
        let held = syn::parse_quote!((#(#types),*));
        let stated = self.stated(&held, &mut words, &mut Words::of_schemars(&variant.original.attrs));
        words.finish("`#[contract]` on a variant", self.errors);
        let payload = stated.or_else(|| {
            self.require_statement(variant.attrs.serialize_with().or(variant.attrs.deserialize_with()), &variant.ident);
            self.payload(variant.style, &variant.fields)
        });
        (payload, life)
    }
}

/// A variant on the wire. `value` is the shape of its tag's value.
fn represent(tag: &TagType, name: &str, value: TokenStream, payload: Option<&TokenStream>) -> TokenStream {
    let holding = |name: &str| payload.map(|payload| Member::new(name, payload.clone()));
    let beside = |tag: &str, rest: Option<Member>| {
        record(&std::iter::once(Member::new(tag, value.clone())).chain(rest).collect::<Vec<_>>())
    };
    match tag {
        TagType::External => match holding(name) {
            Some(member) => record(&[member.with([quote!(always_sent: true)])]),
            None => value,
        },
        TagType::Internal { tag } => beside(tag, holding("").map(Member::flattened)),
        TagType::Adjacent { tag, content } => beside(tag, holding(content)),
        TagType::None => payload.cloned().unwrap_or_else(|| exactly(Literal::Null)),
    }
}

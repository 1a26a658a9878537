//! The members for the fields of a struct or a variant.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use serde_derive_internals::ast::{Field, Style};
use serde_derive_internals::attr::Default as SerdeDefault;
use tablepro_contract::{Direction, Literal};

use super::Expansion;
use super::names::{Names, wire_name};
use crate::default;
use crate::life::{Life, refuse_flattened_replacement, replacements};
use crate::limits::{self, Owner};
use crate::member::{FLATTENED_OPAQUE, Member, record};
use crate::runtime::{exactly, link};
use crate::words::Words;

/// A field's shape, and whether that is the author's statement rather than its type's own.
struct Form {
    shape: TokenStream,
    stated: bool,
}

impl Expansion<'_> {
    /// What a struct or a variant holds; `None` if it holds nothing.
    pub(super) fn payload(&mut self, style: Style, fields: &[Field<'_>]) -> Option<TokenStream> {
        match style {
            Style::Unit => None,
            Style::Newtype if Names::of_field(&fields[0]).is_hidden() => None,
            Style::Newtype => Some(self.sole_field(&fields[0])),
            Style::Struct => Some(record(&self.fields(fields))),
            Style::Tuple => {
                let members: Vec<_> = fields.iter().flat_map(|field| self.position(field)).collect();
                Some(link(quote!(Tuple(&[#(#members),*]))))
            }
        }
    }

    /// The shape of a field that stands for its whole container.
    pub(super) fn sole_field(&mut self, field: &Field<'_>) -> TokenStream {
        let mut words = Words::of(&field.original.attrs, "contract", self.errors);
        let form = self.form(field, &mut words);
        words.finish("`#[contract]` on a field with no name on the wire", self.errors);
        form.shape
    }

    pub(super) fn fields(&mut self, fields: &[Field<'_>]) -> Vec<Member> {
        let fields: Vec<_> = fields.iter().filter(|field| !Names::of_field(field).is_hidden()).collect();
        let mut read = Vec::new();
        for field in &fields {
            let mut words = Words::of(&field.original.attrs, "contract", self.errors);
            let mut life = Life::parse(&mut words, self.errors);
            life.unstable = words.flag("unstable", self.errors).is_some();
            read.push((self.form(field, &mut words), life));
            words.finish("`#[contract]` on a field", self.errors);
        }
        let siblings: Vec<_> =
            fields.iter().zip(&read).map(|(field, (_, life))| (field.original.ident.as_ref(), life)).collect();
        let replacements = replacements(&siblings, "field", self.errors);

        let mut members = Vec::new();
        for ((field, (form, life)), replacement) in fields.iter().zip(read).zip(replacements) {
            if replacement.is_some_and(|other| fields[other].attrs.flatten()) {
                refuse_flattened_replacement(&life, self.errors);
            }
            let base = self.member(field, form);
            let life_in = |direction| {
                let replacement = replacement.map(|other| wire_name(fields[other].attrs.name(), direction));
                base.clone().life(&life, replacement)
            };
            let names = Names::of_field(field);
            if field.attrs.flatten() {
                let directions = names.blank().spellings();
                members.extend(directions.into_iter().map(|(_, only)| life_in(only).only(only).flattened()));
                continue;
            }
            members.extend(names.spellings().into_iter().map(|(name, only)| life_in(only).renamed(name).only(only)));
            if let Some(name) = names.input {
                let aliases = field.attrs.aliases().iter().filter(|alias| alias.value != name);
                members
                    .extend(aliases.map(|alias| life_in(Some(Direction::Input)).renamed(&alias.value).alias_of(name)));
            }
        }
        members
    }

    fn position(&mut self, field: &Field<'_>) -> Vec<Member> {
        if Names::of_field(field).is_hidden() {
            return Vec::new();
        }
        if let Some(condition) = field.attrs.skip_serializing_if() {
            let problem = "leaving out a position moves the later ones, so this array has no one form";
            self.errors.add(condition, problem, "name the fields, or remove `skip_serializing_if`");
        }
        let form = Form { shape: self.sole_field(field), stated: true };
        let member = self.member(field, form);
        Names::of_field(field).blank().spellings().into_iter().map(|(_, only)| member.clone().only(only)).collect()
    }

    fn form(&mut self, field: &Field<'_>, words: &mut Words) -> Form {
        let mut schemars = Words::of_schemars(&field.original.attrs);
        if let Some(word) = words.peek("opaque").filter(|_| field.attrs.flatten()) {
            self.errors.add(&word.key, FLATTENED_OPAQUE, "state them with `#[contract(wire = Type)]`");
        }
        let stated = self.stated(field.ty, words, &mut schemars);
        let (is_stated, custom) = (stated.is_some(), field.attrs.serialize_with().or(field.attrs.deserialize_with()));
        let shape = match stated {
            Some(shape) => shape,
            None if custom.is_some() => {
                self.require_statement(custom, field.ty);
                exactly(Literal::Null)
            }
            None => self.placeholders.shape(field.ty),
        };
        Form { shape: limits::apply(shape, &mut schemars, Owner::Schemars, self.errors), stated: is_stated }
    }

    /// A nameless member that says when the field may be left out.
    fn member(&mut self, field: &Field<'_>, form: Form) -> Member {
        let skipped = field.attrs.skip_serializing_if().map(|condition| {
            let mut segments = condition.path.segments.iter().rev().map(|segment| &segment.ident);
            if segments.next().is_some_and(|name| name == "is_none")
                && segments.next().is_some_and(|name| name == "Option")
            {
                quote!(skipped: __tp::Skipped::IfNone)
            } else {
                quote!(skipped: __tp::Skipped::Sometimes)
            }
        });
        let always_sent = field.attrs.deserialize_with().map(|_| quote!(always_sent: true));
        let default = self.default(field, form.stated).map(|default| quote!(default: #default));
        Member::new("", form.shape).with(skipped).with(always_sent).with(default)
    }

    fn default(&mut self, field: &Field<'_>, stated: bool) -> Option<TokenStream> {
        if field.attrs.skip_deserializing() {
            return None;
        }
        let (ty, member) = (self.placeholders.concrete(field.ty), &field.member);
        let whole = self.placeholders.concrete(&self.placeholders.own_type());
        let call = |path: &syn::ExprPath| quote!(#path());
        let of_type = |ty: &syn::Type| quote!(<#ty as ::core::default::Default>::default());
        let value = match (field.attrs.default(), self.container.attrs.default()) {
            (SerdeDefault::None, SerdeDefault::None) => return None,
            (SerdeDefault::Default, _) => ty.as_ref().map(of_type),
            (SerdeDefault::Path(path), _) => ty.as_ref().map(|ty| quote!(::core::convert::identity::<#ty>(#path()))),
            (SerdeDefault::None, SerdeDefault::Default) => {
                whole.as_ref().map(of_type).map(|whole| quote!(#whole.#member))
            }
            (SerdeDefault::None, SerdeDefault::Path(path)) => {
                whole.map(|_| call(path)).map(|whole| quote!(#whole.#member))
            }
        };
        let computed = match (value, field.attrs.serialize_with()) {
            (Some(value), Some(serialize)) => {
                quote!(__tp::DefaultValue::Computed(|| #serialize(&#value, __tp::ValueSerializer).ok()))
            }
            (Some(value), None) => default::computed(&value),
            (None, _) => quote!(__tp::DefaultValue::UNKNOWN),
        };
        Some(match field.attrs.default() {
            SerdeDefault::Default if !stated => {
                default::of_type(&self.placeholders.substituted(field.ty).to_token_stream(), &computed)
            }
            _ => computed,
        })
    }
}

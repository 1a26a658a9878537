//! The values of a type that are plain to see on the wire, which lets a default be recorded without `Serialize`.

use proc_macro2::TokenStream;
use quote::quote;
use serde_derive_internals::ast::{Container, Data, Style, Variant};
use serde_derive_internals::attr::TagType;
use syn::Attribute;
use tablepro_contract::{Direction, Literal, intern};

use super::names::wire_name;
use crate::default;
use crate::runtime::literal;

/// `DEFAULT` and `as_sent`, as far as the type has them.
pub(super) fn items(container: &Container<'_>) -> TokenStream {
    let is_converted = container.attrs.type_from().or(container.attrs.type_try_from()).is_some();
    if is_converted || has(&container.original.attrs, "contract") {
        return TokenStream::new();
    }
    match (&container.data, container.attrs.tag()) {
        (Data::Enum(variants), TagType::External) => unit_variants(variants),
        (Data::Struct(Style::Newtype, fields), _) if fields[0].attrs.deserialize_with().is_none() => {
            as_sent(&default::json(&quote!(self.0)))
        }
        _ => TokenStream::new(),
    }
}

fn unit_variants(variants: &[Variant<'_>]) -> TokenStream {
    let is_plain = |variant: &&Variant<'_>| matches!(variant.style, Style::Unit) && !variant.attrs.untagged();
    let (mut default, mut arms) = (None, Vec::new());
    for variant in variants.iter().filter(is_plain) {
        let (ident, name) = (&variant.ident, wire_name(variant.attrs.name(), Some(Direction::Input)));
        if has(&variant.original.attrs, "default") {
            let value = literal(Literal::Text(intern(name)));
            default = Some(quote!(const DEFAULT: __tp::Option<__tp::Literal> = __tp::Some(#value);));
        }
        arms.push(quote!(Self::#ident => __tp::Some(#name),));
    }
    let as_sent =
        (!arms.is_empty()).then(|| as_sent(&quote!(match self { #(#arms)* _ => __tp::None }.map(__tp::Value::from))));
    quote!(#default #as_sent)
}

fn as_sent(body: &TokenStream) -> TokenStream {
    // Inlined, it is compiled only for the few types that are some default's.
    quote! {
        #[inline]
        #[allow(deprecated, unreachable_patterns)]
        fn as_sent(&self) -> __tp::Option<__tp::Value> {
            #body
        }
    }
}

fn has(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident(name))
}

//! How generated code names the runtime and the constants that it understands.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::spanned::Spanned;
use syn::{GenericArgument, PathArguments, Type, parse_quote_spanned};
use tablepro_contract::{Kind, Literal, Version, hash};

/// The runtime's support module, under whatever name the user's crate gives the dependency.
pub fn support() -> TokenStream {
    let name = format_ident!("{}", crate::manifest::runtime_name());
    quote!(::#name::__private)
}

/// Puts items in a scope of their own, in which `__tp` is the support module.
pub fn scoped(items: TokenStream) -> TokenStream {
    let support = support();
    quote! {
        // Spans that point errors at the user's code also make lints take this for the user's own.
        #[allow(unused_qualifications, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        const _: () = {
            use #support as __tp;
            #items
        };
    }
}

/// The number under which an item is registered with its catalog.
pub fn key(kind: Kind, name: &str) -> u64 {
    hash(format!("{} {}", kind.noun(), kind.identity(name)).as_bytes())
}

pub fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(__tp::None), |value| quote!(__tp::Some(#value)))
}

pub fn kind(kind: Kind) -> TokenStream {
    let variant = format_ident!("{}", format!("{kind:?}"));
    quote!(__tp::Kind::#variant)
}

pub fn version(Version { major, minor, patch }: Version) -> TokenStream {
    quote!(__tp::Version::new(#major, #minor, #patch))
}

pub fn literal(literal: Literal) -> TokenStream {
    match literal {
        Literal::Null => quote!(__tp::Literal::Null),
        Literal::Bool(value) => quote!(__tp::Literal::Bool(#value)),
        Literal::Integer(value) => quote!(__tp::Literal::Integer(#value)),
        Literal::Number(value) => quote!(__tp::Literal::Number(#value)),
        Literal::Text(value) => quote!(__tp::Literal::Text(#value)),
        Literal::Json(value) => quote!(__tp::Literal::Json(#value)),
    }
}

/// A link to `Shape::#shape`.
pub fn link(shape: TokenStream) -> TokenStream {
    quote!(__tp::Link::to(&__tp::Shape::#shape))
}

/// A link to the shape of one value; `null` has a node of its own.
pub fn exactly(value: Literal) -> TokenStream {
    if value == Literal::Null {
        return link(quote!(Leaf(__tp::Node::Null)));
    }
    let value = literal(value);
    link(quote!(Leaf(__tp::Node::Literal(#value))))
}

/// The `T` of a type that is written `Option<T>`.
pub fn optional(ty: &Type) -> Option<&Type> {
    let Type::Path(path) = ty else { return None };
    let last = path.path.segments.last().filter(|last| last.ident == "Option")?;
    let PathArguments::AngleBracketed(list) = &last.arguments else { return None };
    if let GenericArgument::Type(inner) = list.args.first()? { Some(inner) } else { None }
}

/// What stands in for an `opaque` type. An `Option` stays outside, where it still makes its field optional.
pub fn foreign(ty: &Type) -> Type {
    match optional(ty) {
        Some(inner) => parse_quote_spanned!(ty.span()=> __tp::Option<__tp::Foreign<#inner>>),
        None => parse_quote_spanned!(ty.span()=> __tp::Foreign<#ty>),
    }
}

//! Turns doc comments into a description.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Expr, ExprLit, Lit, Meta};

/// An expression for the text of the doc comments among `attributes`.
pub fn of(attributes: &[Attribute]) -> TokenStream {
    let values: Vec<&Expr> = attributes
        .iter()
        .filter_map(|attribute| match &attribute.meta {
            Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(&doc.value),
            _ => None,
        })
        .collect();
    let written = values.iter().map(|value| match value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    });
    let Some(written) = written.collect::<Option<Vec<_>>>() else {
        return quote!(::core::concat!(#(#values, "\n"),*).trim_ascii());
    };
    let written = written.join("\n");
    let lines: Vec<_> = written.lines().map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end()).collect();
    let text = lines.join("\n");
    let text = text.trim();
    quote!(#text)
}

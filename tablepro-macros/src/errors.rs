//! Gathers every independent mistake, so that one build reports them all.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    /// Says what is wrong with `tokens`, and what to write instead.
    pub fn add(&mut self, tokens: impl ToTokens, problem: impl Display, help: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, format!("{problem}\nhelp: {help}")));
    }

    pub fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error)).ok()
    }

    /// The errors as an expression of any type; `None` if there are none.
    ///
    /// As the value of a constant it also silences whatever depends on that constant, which prevents a cascade.
    pub fn into_expression(self) -> Option<TokenStream> {
        let errors: Vec<_> = self.0.into_iter().map(syn::Error::into_compile_error).collect();
        (!errors.is_empty()).then(|| quote::quote!({ #(#errors)* }))
    }
}

/// Suggests the candidate that `written` is most likely a slip for, or else lists them all.
pub fn suggest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<_> = candidates.into_iter().collect();
    let distance = |candidate: &str| strsim::damerau_levenshtein(&written.to_lowercase(), &candidate.to_lowercase());
    match candidates.iter().min_by_key(|candidate| distance(candidate)) {
        Some(nearest) if distance(nearest) <= written.len().div_ceil(3) => format!("did you mean `{nearest}`?"),
        Some(_) => format!("write one of `{}`", candidates.join("`, `")),
        None => "remove it".to_owned(),
    }
}

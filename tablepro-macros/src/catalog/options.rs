//! The words inside `catalog!(…)`.

use proc_macro2::TokenStream;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{LitStr, Path, Token};

use crate::errors::Errors;
use crate::words::Words;

pub struct Options {
    pub includes: Vec<Path>,
    pub lock: Option<LitStr>,
    pub version: Option<LitStr>,
    pub waivers: Vec<Waiver>,
    pub examples: Option<Path>,
}

pub struct Waiver {
    pub path: LitStr,
    pub reason: LitStr,
}

impl Parse for Waiver {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let path = input.parse()?;
        input.parse::<Token![=]>()?;
        Ok(Self { path, reason: input.parse()? })
    }
}

impl Options {
    pub fn parse(tokens: TokenStream, errors: &mut Errors) -> Self {
        let mut words = Words::parse(tokens, errors);
        let options = Self {
            includes: lists(&mut words, "include", "other::Catalog", errors),
            lock: words.text("lock", "tablepro.lock", errors),
            version: words.text("version", "0.5.0", errors),
            waivers: lists(&mut words, "waive", "\"find_books.input.year\" = \"why it cannot wait\"", errors),
            examples: words.value("examples", "example_server", errors),
        };
        for Waiver { reason, .. } in options.waivers.iter().filter(|waiver| waiver.reason.value().trim().is_empty()) {
            errors.add(
                reason,
                "a waiver needs a reason, which goes in the changelog",
                "say why it cannot wait, and what clients should do",
            );
        }
        words.finish("`catalog!`", errors);
        options
    }
}

fn lists<T: Parse>(words: &mut Words, key: &'static str, example: &str, errors: &mut Errors) -> Vec<T> {
    let mut all = Vec::new();
    for word in words.all(key) {
        let Some(tokens) = word.list(example, errors) else { continue };
        match Punctuated::<T, Token![,]>::parse_terminated.parse2(tokens.clone()) {
            Ok(list) => all.extend(list),
            Err(_) => errors.add(tokens, format!("`{key}` cannot take this"), format!("write `{key}({example})`")),
        }
    }
    all
}

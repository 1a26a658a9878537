//! Reads the comma-separated words of an attribute: `flag`, `key = value` and `key(…)`.
//!
//! Each reader takes the words that it knows. Whatever is left at the end is a mistake, and the words that were asked
//! for are the suggestions.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, LitBool, LitStr, Meta, Token, Type};

use crate::errors::{Errors, suggest};

pub struct Word {
    pub key: Ident,
    value: Value,
}

enum Value {
    Flag,
    Assigned(TokenStream),
    List(TokenStream),
}

#[derive(Default)]
pub struct Words {
    words: Vec<Word>,
    known: Vec<&'static str>,
}

impl Parse for Word {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        // schemars has `!key`, which only ever unsets one of serde's words.
        input.parse::<Option<Token![!]>>()?;
        let key = Ident::parse_any(input).map_err(|error| {
            syn::Error::new(error.span(), "expected a word\nhelp: write `word`, `word = value` or `word(…)`")
        })?;
        let value = if input.parse::<Option<Token![=]>>()?.is_some() {
            Value::Assigned(match key.to_string().as_str() {
                "wire" if !input.peek(LitStr) => input.parse::<Type>()?.into_token_stream(),
                _ if input.peek(syn::token::Brace) => input.parse::<TokenTree>()?.into(),
                "result" if input.peek(syn::token::Bracket) => input.parse::<TokenTree>()?.into(),
                _ => input.parse::<Expr>()?.into_token_stream(),
            })
        } else if input.peek(syn::token::Paren) {
            let content;
            syn::parenthesized!(content in input);
            Value::List(content.parse()?)
        } else {
            Value::Flag
        };
        Ok(Self { key, value })
    }
}

impl Word {
    pub fn is_flag(&self) -> bool {
        matches!(self.value, Value::Flag)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    /// The value of `key = value`. `example` is one that would do.
    pub fn assigned<T: Parse>(&self, example: &str, errors: &mut Errors) -> Option<T> {
        let (key, help) = (&self.key, format!("write `{} = {example}`", self.key));
        match &self.value {
            Value::Assigned(tokens) => syn::parse2(tokens.clone())
                .map_err(|_| errors.add(tokens, format!("`{key}` cannot take this value"), help))
                .ok(),
            _ => {
                errors.add(key, format!("`{key}` needs a value"), help);
                None
            }
        }
    }

    /// The tokens inside `key(…)`.
    pub fn list(&self, example: &str, errors: &mut Errors) -> Option<TokenStream> {
        if let Value::List(tokens) = &self.value {
            return Some(tokens.clone());
        }
        errors.add(&self.key, format!("`{}` takes a list", self.key), format!("write `{}({example})`", self.key));
        None
    }

    /// The words inside `key(…)`.
    pub fn words(&self, example: &str, errors: &mut Errors) -> Words {
        self.list(example, errors).map(|tokens| Words::parse(tokens, errors)).unwrap_or_default()
    }
}

impl Words {
    pub fn parse(tokens: TokenStream, errors: &mut Errors) -> Self {
        let words = errors.keep(Punctuated::<Word, Token![,]>::parse_terminated.parse2(tokens));
        Self { words: words.into_iter().flatten().collect(), known: Vec::new() }
    }

    /// The words of every `#[name(…)]` among `attributes`.
    pub fn of(attributes: &[Attribute], name: &str, errors: &mut Errors) -> Self {
        let mut all = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(name)) {
            match &attribute.meta {
                Meta::List(list) => all.words.extend(Self::parse(list.tokens.clone(), errors).words),
                _ => {
                    errors.add(attribute, format!("`#[{name}]` takes a list of words"), format!("write `#[{name}(…)]`"))
                }
            }
        }
        all
    }

    /// The words that schemars reads, its own first. Their mistakes are for their owners to report.
    pub fn of_schemars(attributes: &[Attribute]) -> Self {
        let mut words: Vec<Word> = Vec::new();
        for name in ["schemars", "validate", "garde"] {
            for word in Self::of(attributes, name, &mut Errors::default()).words {
                if words.iter().all(|earlier| earlier.key != word.key) {
                    words.push(word);
                }
            }
        }
        Self { words, known: Vec::new() }
    }

    /// A word, left for its reader to take.
    pub fn peek(&self, key: &str) -> Option<&Word> {
        self.words.iter().find(|word| word.key == key)
    }

    /// Every use of a word that may be repeated.
    pub fn all(&mut self, key: &'static str) -> Vec<Word> {
        self.known.push(key);
        self.words.extract_if(.., |word| word.key == key).collect()
    }

    pub fn take(&mut self, key: &'static str, errors: &mut Errors) -> Option<Word> {
        let mut uses = self.all(key).into_iter();
        let first = uses.next();
        uses.for_each(|again| errors.add(&again.key, format!("`{key}` is given twice"), "keep one"));
        first
    }

    /// `key`, `key = true` or `key = false`.
    pub fn switch(&mut self, key: &'static str, errors: &mut Errors) -> Option<(Ident, bool)> {
        let word = self.take(key, errors)?;
        let on = word.is_flag() || word.assigned::<LitBool>("false", errors)?.value;
        Some((word.key, on))
    }

    /// The word, if it is switched on.
    pub fn flag(&mut self, key: &'static str, errors: &mut Errors) -> Option<Ident> {
        self.switch(key, errors).and_then(|(key, on)| on.then_some(key))
    }

    pub fn value<T: Parse>(&mut self, key: &'static str, example: &str, errors: &mut Errors) -> Option<T> {
        self.take(key, errors)?.assigned(example, errors)
    }

    /// A string that says something.
    pub fn text(&mut self, key: &'static str, example: &str, errors: &mut Errors) -> Option<LitStr> {
        let text: LitStr = self.value(key, &format!("{example:?}"), errors)?;
        if text.value().trim().is_empty() {
            errors.add(&text, format!("`{key}` is empty"), format!("write `{key} = {example:?}`"));
        }
        Some(text)
    }

    /// Refuses the words that nobody took. `place` is where they stand, such as "`#[tool]`".
    pub fn finish(self, place: &str, errors: &mut Errors) {
        for Word { key, .. } in self.words {
            errors.add(
                &key,
                format!("{place} has no word `{key}`"),
                suggest(&key.to_string(), self.known.iter().copied()),
            );
        }
    }
}

//! Builds the `Member` constant for a field, a parameter, a variant, an error code or an example.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use tablepro_contract::{Direction, hash};

use crate::life::Life;
use crate::runtime::link;

pub const FLATTENED_OPAQUE: &str = "the fields of an opaque type cannot be kept under contract once they are flattened";

#[derive(Clone)]
pub struct Member {
    name: String,
    shape: TokenStream,
    /// Fields of `Details`.
    details: Vec<TokenStream>,
}

impl Member {
    pub fn new(name: impl Into<String>, shape: TokenStream) -> Self {
        Self { name: name.into(), shape, details: Vec::new() }
    }

    pub fn with(mut self, details: impl IntoIterator<Item = TokenStream>) -> Self {
        self.details.extend(details);
        self
    }

    pub fn only(self, direction: Option<Direction>) -> Self {
        self.with(direction.map(|direction| match direction {
            Direction::Input => quote!(only: __tp::Some(__tp::Direction::Input)),
            Direction::Output => quote!(only: __tp::Some(__tp::Direction::Output)),
        }))
    }

    pub fn life(self, life: &Life, replacement: Option<&str>) -> Self {
        self.with(life.expand(replacement).map(|life| quote!(life: #life)))
    }

    pub fn flattened(self) -> Self {
        self.with([quote!(flatten: true)])
    }

    pub fn alias_of(self, name: &str) -> Self {
        self.only(Some(Direction::Input)).with([quote!(alias_of: __tp::Some(#name))])
    }

    pub fn renamed(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }
}

impl ToTokens for Member {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { name, shape, details } = self;
        let key = hash(name.as_bytes());
        let details = match details.as_slice() {
            [] => quote!(__tp::None),
            _ => quote!(__tp::Some(&__tp::Details { #(#details,)* ..__tp::Details::NONE })),
        };
        tokens.extend(quote!(__tp::Member { name: #name, key: #key, shape: #shape, details: #details }));
    }
}

/// A link to the shape of an object with these fields.
pub fn record(members: &[Member]) -> TokenStream {
    link(quote!(Record(&[#(#members),*])))
}

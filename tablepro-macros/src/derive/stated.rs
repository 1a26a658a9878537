//! The ways in which an author states a wire form that serde's attributes do not show.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{ExprPath, LitStr, Type};

use super::Expansion;
use crate::runtime::{foreign, link};
use crate::words::Words;

impl Expansion<'_> {
    /// The shape from `#[contract(wire = T)]`, `#[contract(opaque)]` or `#[schemars(with = "T")]`.
    pub(super) fn stated(&mut self, ty: &Type, words: &mut Words, schemars: &mut Words) -> Option<TokenStream> {
        let wire: Option<Type> = words.value("wire", "String", self.errors);
        let opaque = words.flag("opaque", self.errors);
        let mut quoted = |key| schemars.value::<LitStr>(key, "\"…\"", &mut Default::default());
        let with = quoted("with").and_then(|text| text.parse::<Type>().ok());
        let schema_with = quoted("schema_with").and_then(|text| text.parse::<ExprPath>().ok());
        match (wire, opaque, schema_with) {
            (Some(wire), opaque, _) => {
                if let Some(opaque) = opaque {
                    self.errors.add(
                        opaque,
                        "`wire` states the form, and `opaque` says that it cannot be stated",
                        "keep one",
                    );
                }
                Some(self.placeholders.shape(&wire))
            }
            (None, Some(_), Some(function)) => {
                Some(link(quote!(Leaf(__tp::opaque(|direction| __tp::schema_text(direction, #function))))))
            }
            (None, Some(_), None) => {
                let ty = with.as_ref().unwrap_or(ty);
                Some(self.placeholders.foreign_shape(&foreign(ty)))
            }
            (None, None, _) => with.map(|with| self.placeholders.shape(&with)),
        }
    }

    /// Refuses to guess what a custom serializer or deserializer puts on the wire.
    pub(super) fn require_statement(&mut self, custom: Option<&ExprPath>, on: impl ToTokens) {
        if custom.is_some() {
            self.errors.add(
                on,
                "a custom serde function decides what this looks like on the wire, and the compiler cannot see into it",
                "state it with `#[schemars(with = \"Type\")]` or `#[contract(wire = Type)]`, or write `#[contract(opaque)]`",
            );
        }
    }
}

//! What an input means when it is left out. The compiler learns as much of it as a constant can tell.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, ExprLit, Lit, Type};
use tablepro_contract::Literal;

use crate::constant::{inside_some, is_constant, written_value};
use crate::runtime::{literal, optional};

/// A `DefaultValue` that calls `value`, an expression, at run time.
pub fn computed(value: &TokenStream) -> TokenStream {
    let json = json(value);
    quote!(__tp::DefaultValue::Computed(|| #json))
}

/// An expression for the JSON of `value`, where its type can give that.
pub fn json(value: &TokenStream) -> TokenStream {
    quote!({
        use __tp::{Sendable as _, Serializable as _, Unserializable as _};
        (&&__tp::Sample(&#value)).json()
    })
}

/// The `DefaultValue` for `Default::default()`, which the compiler knows for the plain types.
pub fn of_type(ty: &impl quote::ToTokens, otherwise: &TokenStream) -> TokenStream {
    quote!(__tp::known_or(<#ty as __tp::Contract>::DEFAULT, #otherwise))
}

/// `#[arg(default = expression)]`.
pub struct Written<'a> {
    pub expression: &'a Expr,
    pub ty: &'a Type,
}

impl Written<'_> {
    /// The expression, as a value of the parameter's type.
    pub fn value(&self) -> TokenStream {
        let Self { expression, ty } = self;
        match expression {
            Expr::Lit(ExprLit { lit: Lit::Str(_), .. }) | Expr::Path(_) => {
                quote_spanned!(expression.span()=> __tp::convert::<#ty>(#expression))
            }
            _ => quote_spanned!(expression.span()=> { let __default: #ty = #expression; __default }),
        }
    }

    /// The fields of `Details` that describe it.
    pub fn details(&self) -> Vec<TokenStream> {
        let Self { expression, ty } = self;
        let held = inside_some(expression).zip(optional(ty));
        let held_value = held.and_then(|(value, _)| written_value(value));
        // What any other literal in a `Some` is on the wire depends on its type.
        let exact = held_value.filter(|value| matches!(value, Literal::Integer(_) | Literal::Bool(_)));
        if let Some(value) = written_value(expression).or(exact) {
            let value = literal(value);
            return vec![quote!(default: __tp::DefaultValue::Known(#value))];
        }
        let computed = computed(&self.value());
        let (constant, ty) = match (held, held_value) {
            (Some((_, ty)), Some(Literal::Text(text))) => (quote!(#text), ty),
            // A `String` is read from a `&str`, which a constant inside `Some` cannot be.
            (Some((_, Type::Path(ty))), _) if ty.path.is_ident("String") => return vec![quote!(default: #computed)],
            (Some((value, ty)), _) if held_value.is_some() || matches!(value, Expr::Path(_)) => {
                (quote!({ let __held: #ty = #value; __held }), ty)
            }
            _ if is_constant(expression) => (quote!(#expression), *ty),
            _ => return vec![quote!(default: #computed)],
        };
        let mut details = vec![quote!(default: {
            use __tp::Unreadable as _;
            __tp::known_or(<__tp::Constant<#ty>>::READER.read(#constant), #computed)
        })];
        if let Expr::Path(path) = expression
            && let Some(last) = path.path.segments.last()
        {
            let variant = last.ident.unraw().to_string();
            details.push(quote!(default_variant: __tp::Some(#variant)));
        }
        details
    }
}

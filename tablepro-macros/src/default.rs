//! What an input means when it is left out. The compiler learns as much of it as a constant can tell.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, ExprLit, Lit, Type};

use crate::constant::{is_constant, written_value};
use crate::runtime::literal;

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
        if let Some(value) = written_value(expression) {
            let value = literal(value);
            return vec![quote!(default: __tp::DefaultValue::Known(#value))];
        }
        let computed = computed(&self.value());
        if !is_constant(expression) {
            return vec![quote!(default: #computed)];
        }
        let mut details = vec![quote!(default: {
            use __tp::Unreadable as _;
            __tp::known_or(<__tp::Constant<#ty>>::READER.read(#expression), #computed)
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

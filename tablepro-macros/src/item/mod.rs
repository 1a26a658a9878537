//! `#[tool]`, `#[resource]`, `#[prompt]` and `#[url_action]`, which differ only in the words that they take.

mod attribute;
mod docs;
mod example;
mod expand;
mod requirements;
mod signature;
mod template;

use proc_macro2::TokenStream;
use quote::quote;
use syn::ItemFn;
use tablepro_contract::Kind;

use crate::errors::Errors;
use attribute::{Attribute, spelling};
use signature::Signature;

pub fn expand(kind: Kind, attribute: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let Ok(mut function) = syn::parse2::<ItemFn>(item.clone()) else {
        let first = item.clone().into_iter().find(|token| matches!(token, proc_macro2::TokenTree::Ident(_)));
        errors.add(first, format!("{} goes on a function", spelling(kind)), "move it to a free `fn` that has a body");
        let errors = errors.into_expression();
        return quote!(const _: () = #errors; #item);
    };
    let attribute = Attribute::parse(kind, attribute, &function.sig.ident, &mut errors);
    let signature = Signature::take(kind, &mut function, &mut errors);
    let checks = attribute.template.as_ref().map(|template| template.check(&signature, &mut errors));
    let generated = match errors.into_expression() {
        // Inside an `impl`, nothing but the errors can stand beside it.
        Some(errors) if function.sig.receiver().is_some() => quote!(const __TABLEPRO_FAULT: () = #errors;),
        Some(errors) => expand::faulty(&attribute, &signature, &errors),
        None => expand::item(&attribute, &signature, &docs::of(&function.attrs), checks),
    };
    // A tool must own its arguments and may be async for uniformity, whatever its body does.
    quote! {
        #[allow(clippy::needless_pass_by_value, clippy::too_many_arguments, clippy::fn_params_excessive_bools, clippy::unused_async)]
        #function
        #generated
    }
}

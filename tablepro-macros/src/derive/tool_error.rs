//! `#[derive(ToolError)]`: one stable code for each variant.

use heck::ToShoutySnakeCase;
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Expr, Fields, Type};
use tablepro_contract::Literal;

use crate::constant::written_value;
use crate::errors::Errors;
use crate::life::{Life, replacements};
use crate::member::Member;
use crate::runtime::{exactly, link, option, scoped};
use crate::words::Words;

/// A variant, or a whole struct.
struct Case<'a> {
    ident: &'a Ident,
    path: TokenStream,
    code: String,
    rpc_code: Option<i32>,
    /// The field whose codes it passes on.
    flattened: Option<(syn::Member, &'a Type)>,
    life: Life,
}

pub fn expand(tokens: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(tokens) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let mut errors = Errors::default();
    let cases = cases(&input, &mut errors);
    let siblings: Vec<_> = cases.iter().map(|case| (Some(case.ident), &case.life)).collect();
    let replacements = replacements(&siblings, "variant", &mut errors);
    let members = cases.iter().zip(replacements).map(|(case, replacement)| match &case.flattened {
        Some((_, ty)) => Member::new("", link(quote_spanned!(ty.span()=> Choice(<#ty as __tp::ToolError>::CODES)))),
        None => {
            Member::new(&case.code, exactly(case.rpc_code.map_or(Literal::Null, |code| Literal::Integer(code.into()))))
                .life(&case.life, replacement.map(|other| cases[other].code.as_str()))
        }
    });
    let codes = errors.into_expression().unwrap_or_else(|| quote!(&[#(#members),*]));
    let arms = |method: TokenStream, own: fn(&Case<'_>) -> TokenStream| {
        let arm = |case: &Case<'_>| {
            let (path, own) = (&case.path, own(case));
            match &case.flattened {
                Some((field, ty)) => {
                    let pass_on = quote_spanned!(ty.span()=> <#ty as __tp::ToolError>);
                    quote!(#path { #field: ref inner } => #pass_on::#method(inner),)
                }
                None => quote!(#path { .. } => #own,),
            }
        };
        cases.iter().map(arm).collect::<TokenStream>()
    };
    let code = arms(quote!(code), |Case { code, .. }| quote!(#code));
    let rpc_code = arms(quote!(rpc_code), |case| option(case.rpc_code));
    let (name, (parameters, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    let mut bounds = bounds.cloned().unwrap_or_else(|| syn::parse_quote!(where));
    if input.generics.type_params().next().is_some() {
        bounds.predicates.push(syn::parse_quote!(Self: ::core::fmt::Display));
    }
    scoped(quote! {
        #[automatically_derived]
        #[allow(deprecated)]
        impl #parameters __tp::ToolError for #name #arguments #bounds {
            const CODES: &'static [__tp::Member] = #codes;

            fn code(&self) -> &'static str {
                match *self { #code }
            }

            fn rpc_code(&self) -> __tp::Option<i32> {
                match *self { #rpc_code }
            }
        }
    })
}

fn cases<'a>(input: &'a DeriveInput, errors: &mut Errors) -> Vec<Case<'a>> {
    let cases: Vec<_> = match &input.data {
        Data::Enum(data) => {
            Words::of(&input.attrs, "contract", errors).finish("`#[contract]` on a whole error enum", errors);
            let case = |syn::Variant { ident, attrs, fields, .. }: &'a _| {
                case(ident, quote!(Self::#ident), attrs, fields, errors)
            };
            data.variants.iter().map(case).collect()
        }
        Data::Struct(data) => vec![case(&input.ident, quote!(Self), &input.attrs, &data.fields, errors)],
        Data::Union(data) => {
            errors.add(data.union_token, "a union cannot say which error it holds", "write an enum");
            vec![case(&input.ident, quote!(Self), &[], &Fields::Unit, errors)]
        }
    };
    let own = || cases.iter().filter(|case| case.flattened.is_none());
    for (index, case) in own().enumerate() {
        if own().take(index).any(|earlier| earlier.code == case.code && earlier.rpc_code != case.rpc_code) {
            errors.add(
                case.ident,
                format!("`{}` would travel in two ways", case.code),
                "give both variants one `rpc_code`",
            );
        }
    }
    cases
}

fn case<'a>(
    ident: &'a Ident,
    path: TokenStream,
    attributes: &[Attribute],
    fields: &'a Fields,
    errors: &mut Errors,
) -> Case<'a> {
    let mut words = Words::of(attributes, "contract", errors);
    let code = ident.unraw().to_string().to_shouty_snake_case();
    let mut case = Case { ident, path, code, rpc_code: None, flattened: None, life: Life::default() };
    if let Some(word) = words.flag("flatten", errors) {
        case.flattened =
            fields.members().zip(fields.iter().map(|field| &field.ty)).next().filter(|_| fields.len() == 1);
        if case.flattened.is_none() {
            errors.add(word, "`flatten` passes on the codes of one inner error", "give the variant exactly one field");
        }
        words.finish("`#[contract]` on a flattened error", errors);
        return case;
    }
    case.code = words.text("code", "NOT_FOUND", errors).map_or(case.code, |code| code.value());
    case.rpc_code = words.value::<Expr>("rpc_code", "-32602", errors).and_then(|written| {
        let code = written_value(&written).and_then(|value| value.to_json().as_i64()?.try_into().ok());
        if code.is_none() {
            errors.add(&written, "a JSON-RPC code is a whole number, written out", "write `rpc_code = -32602`");
        }
        code
    });
    case.life = Life::parse(&mut words, errors);
    words.finish("`#[contract]` on an error", errors);
    case
}

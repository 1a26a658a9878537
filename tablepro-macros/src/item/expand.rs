//! Emits an item's declaration, its entry in the catalog and the thin function that calls it.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::Path;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use tablepro_contract::{Hints, hash};

use super::attribute::Attribute;
use super::signature::Signature;
use crate::runtime::{self, key, option, optional, scoped};

pub fn item(
    attribute: &Attribute,
    signature: &Signature,
    description: &TokenStream,
    checks: Option<TokenStream>,
) -> TokenStream {
    let Attribute { name, examples, .. } = attribute;
    let Signature { function, parameters, output, .. } = signature;
    let kind = runtime::kind(attribute.kind);
    let Hints { read_only, idempotent, destructive, open_world } = attribute.hints;
    let returns = quote_spanned!(output.span()=> <#output as __tp::Returns>);
    let members = parameters.iter().map(|parameter| parameter.members());
    let requirements = parameters.iter().flat_map(|parameter| {
        let gates = &parameter.gates;
        parameter.requirements.iter().map(move |requirement| quote!(#(#gates)* #requirement))
    });
    let distinct = parameters.iter().find(|parameter| parameter.flatten).map(|flattened| {
        quote_spanned! {flattened.ty.span()=>
            const __TABLEPRO_INPUT: __tp::Shape = __tp::Shape::Record(__TABLEPRO_DECLARATION.parameters);
            #[allow(long_running_const_eval)]
            const _: () =
                __tp::require_distinct_names(__tp::Link::to(&__TABLEPRO_INPUT), "parameters", &[__tp::Direction::Input]);
        }
    });
    let location = quote_spanned!(function.span()=> ::core::panic::Location::caller());

    let path = attribute.life.deprecated_by.as_ref();
    let life = attribute.life.expand(path.map(|_| quote!(__TABLEPRO_SUCCESSOR.name)));
    let life = life.unwrap_or(quote!(__tp::Life::NONE));
    let successor = option(path.map(|_| quote!(__TABLEPRO_SUCCESSOR.declaration)));
    let find_successor = path.map(find_successor);

    let infos = parameters.iter().map(|parameter| {
        let (gates, name, description, flatten) = (&parameter.gates, &parameter.name, &parameter.description, parameter.flatten);
        let carrier = parameter.carrier();
        let source = quote_spanned!(parameter.ty.span()=> <#carrier as __tp::Parameter>::SOURCE);
        quote!(#(#gates)* __tp::ParameterInfo { name: #name, description: #description, flatten: #flatten, source: #source })
    });
    let function_name = function.unraw().to_string();
    let [title, scope, mime_type] =
        [&attribute.title, &attribute.scope, &attribute.mime_type].map(|text| option(text.as_ref()));
    let timeout = option(attribute.timeout_millis.map(|millis| quote!(::core::time::Duration::from_millis(#millis))));
    let bind = bind(signature, &returns);
    let register = register(
        attribute,
        function,
        &quote!(__tp::Link::to(&__TABLEPRO_DECLARATION)),
        &quote! {
            #find_successor
            static __TABLEPRO_DECLARATION: __tp::Declaration = __tp::Declaration {
                kind: #kind,
                name: #name,
                hints: __tp::Hints { read_only: #read_only, idempotent: #idempotent, destructive: #destructive, open_world: #open_world },
                mime_type: #mime_type,
                life: #life,
                successor: #successor,
                parameters: &[#(#members)*],
                output: #returns::OUTPUT,
                errors: #returns::ERRORS,
                examples: &[#(#examples),*],
                location: #location,
            };
            #checks
            #(#requirements)*
            #distinct
            #bind
            __tp::inventory::submit! {
                __tp::Definition {
                    declaration: &__TABLEPRO_DECLARATION,
                    catalog: ::core::any::TypeId::of::<crate::Catalog>(),
                    function: #function_name,
                    title: #title,
                    description: #description,
                    scope: #scope,
                    timeout: #timeout,
                    parameters: &[#(#infos),*],
                    output_schema: #returns::schema,
                    bind: __tablepro_bind,
                }
            }
        },
    );
    scoped(register)
}

/// Registers a faulty item under its name, so that the lock does not also report it as removed.
pub fn faulty(attribute: &Attribute, signature: &Signature, errors: &TokenStream) -> TokenStream {
    let register = register(attribute, &signature.function, &quote!(__TABLEPRO_FAULT), &TokenStream::new());
    scoped(quote! {
        const __TABLEPRO_FAULT: __tp::Link<__tp::Declaration> = #errors;
        #register
    })
}

/// Goes through a macro that `catalog!()` defines, so that a crate without one gets a single error that says so.
fn register(attribute: &Attribute, function: &Ident, declaration: &TokenStream, rest: &TokenStream) -> TokenStream {
    let name = &attribute.name;
    let (key, function_key) = (key(attribute.kind, &name.value()), hash(function.unraw().to_string().as_bytes()));
    let claim = quote_spanned!(name.span()=> impl __tp::OnlyOneWithThisName<#key> for crate::Catalog);
    let through = quote_spanned!(function.span()=> crate::write_catalog_macro_at_the_crate_root!);
    quote! {
        #through {
            #key,
            #claim {
                const DECLARATION: __tp::Link<__tp::Declaration> = #declaration;
            }
            impl __tp::Function<#function_key, __tp::In<{ __tp::module_key(::core::module_path!(), 0) }, #key>> for crate::Catalog {
                const SUCCESSOR: __tp::Successor = __tp::Successor { name: #name, declaration: #declaration };
            }
            #rest
        }
    }
}

/// Finds the item behind a Rust path by its function's name. The module tells two such functions apart.
fn find_successor(path: &Path) -> TokenStream {
    let mut segments = path.segments.iter().rev().map(|segment| segment.ident.unraw().to_string());
    let function_key = hash(segments.next().unwrap_or_default().as_bytes());
    let qualifiers: Vec<_> = segments.collect();
    let module = match qualifiers.first().map(String::as_str) {
        Some("crate") => quote!({ __tp::module_key(::core::module_path!(), usize::MAX) }),
        None | Some("self" | "super") => {
            let up = qualifiers.iter().filter(|segment| *segment == "super").count();
            quote!({ __tp::module_key(::core::module_path!(), #up) })
        }
        Some(module) => {
            let key = hash(module.as_bytes());
            quote!(#key)
        }
    };
    quote_spanned! {path.span()=>
        const __TABLEPRO_SUCCESSOR: __tp::Successor = {
            #[allow(unused_imports)]
            use __tp::Elsewhere as _;
            __tp::successor(#path, &<__tp::Lookup<crate::Catalog, #function_key, #module, _>>::PLACE)
        };
        const _: () = __tp::require_last_successor(&__TABLEPRO_DECLARATION);
    }
}

fn bind(Signature { function, is_async, parameters, .. }: &Signature, returns: &TokenStream) -> TokenStream {
    let [arguments, context] = ["__arguments", "__context"].map(|name| Ident::new(name, Span::mixed_site()));
    let (mut slots, mut borrows, mut values, mut names) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, parameter) in parameters.iter().enumerate() {
        let (gates, carrier, ty) = (&parameter.gates, parameter.carrier(), &parameter.ty);
        let slot = format_ident!("__slot{index}", span = Span::mixed_site());
        let carried = quote_spanned!(ty.span()=> <#carrier as __tp::Parameter>);
        let unwrap = parameter
            .opaque
            .then(|| if optional(ty).is_some() { quote!(.map(|foreign| foreign.0)) } else { quote!(.0) });
        let value = match &parameter.default {
            Some(default) => quote!(match #carried::sent(#slot) {
                __tp::Some(#slot) => #slot #unwrap,
                __tp::None => #default,
            }),
            None => quote!(#carried::take(#slot, #context) #unwrap),
        };
        slots.push(quote!(#(#gates)* let mut #slot = #carried::slot();));
        borrows.push(quote_spanned!(ty.span()=> #(#gates)* #carried::lend(&mut #slot)));
        values.push(quote!(#(#gates)* let #slot = #value;));
        names.push(quote!(#(#gates)* #slot));
    }
    let job = if *is_async {
        quote_spanned!(function.span()=> __tp::Job::future(#function(#(#names),*), #returns::into_outcome))
    } else {
        quote_spanned!(function.span()=> __tp::Job::blocking(move || #function(#(#names),*), #returns::into_outcome))
    };
    quote! {
        #[allow(deprecated, unused_variables)]
        fn __tablepro_bind(#arguments: &mut __tp::Arguments<'_>, #context: &__tp::Context) -> __tp::Bound {
            #(#slots)*
            #arguments.read(&mut [#(#borrows),*])?;
            #(#values)*
            __tp::Ok(#job)
        }
    }
}

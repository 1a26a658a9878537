//! `#[derive(Contract)]`, which follows what serde's own derive does with the same input, and `#[derive(ToolError)]`.

mod fields;
mod generics;
mod names;
mod plain;
mod stated;
mod tool_error;
mod variants;

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use serde_derive_internals::ast::{Container, Data, Style};
use serde_derive_internals::attr::TagType;
use serde_derive_internals::{Ctxt, Derive};
use syn::DeriveInput;
use syn::spanned::Spanned;
use tablepro_contract::{Direction, Literal, hash, intern};

use crate::errors::Errors;
use crate::limits::{self, Owner};
use crate::member::{Member, record};
use crate::runtime::{exactly, link, scoped};
use crate::words::Words;
use generics::Placeholders;
pub use tool_error::expand as tool_error;

/// What the parts of one type's expansion share.
struct Expansion<'a> {
    container: &'a Container<'a>,
    placeholders: Placeholders<'a>,
    errors: &'a mut Errors,
}

pub fn contract(tokens: TokenStream) -> TokenStream {
    // Two versions of one crate have the same module paths.
    let id = hash(format!("{tokens} {:?}", std::env::var_os("CARGO_PKG_VERSION")).as_bytes());
    let input: DeriveInput = match syn::parse2(tokens) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let mut errors = Errors::default();
    let serde_errors = Ctxt::new();
    let container = Container::from_ast(&serde_errors, &input, Derive::Serialize, &format_ident!("__private"));
    errors.keep(serde_errors.check());
    let implementation = container.as_ref().map(|container| implement(container, id, &mut errors));
    scoped(match errors.into_expression() {
        None => implementation.unwrap_or_default(),
        Some(errors) => {
            let (name, (parameters, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
            quote! {
                const __TABLEPRO_FAULT: __tp::Link = #errors;
                impl #parameters __tp::Contract for #name #arguments #bounds {
                    const SHAPE: __tp::Link = __TABLEPRO_FAULT;
                }
            }
        }
    })
}

fn implement(container: &Container<'_>, id: u64, errors: &mut Errors) -> TokenStream {
    let mut expansion = Expansion { container, placeholders: Placeholders::new(container.original), errors };
    let body = expansion.body();
    let plain = plain::items(container);
    let (arguments, generics) = expansion.placeholders.finish();
    let (name, (parameters, type_arguments, bounds)) = (&container.ident, generics.split_for_impl());
    let named = |body| quote!(__tp::Shape::Named { id: #id, module: ::core::module_path!(), body: #body, arguments: &[#(#arguments),*] });
    // A static, unlike a constant, can be linked to before it is evaluated. That is what lets a type recur.
    let (statics, shape) = if arguments.is_empty() {
        let named = named(body);
        let distinct = require_distinct_names(container);
        (quote!(static __TABLEPRO_SHAPE: __tp::Shape = #named; #distinct), quote!(__TABLEPRO_SHAPE))
    } else {
        let statics = quote! {
            static __TABLEPRO_SHAPE: __tp::Shape = *#body.get();
            const __TABLEPRO_BODY: __tp::Link = __tp::Link::to(&__TABLEPRO_SHAPE);
        };
        (statics, named(quote!(__TABLEPRO_BODY)))
    };
    quote! {
        #[allow(deprecated, trivial_numeric_casts, unused_parens)]
        #statics
        #[automatically_derived]
        impl #parameters __tp::Contract for #name #type_arguments #bounds {
            const SHAPE: __tp::Link = __tp::Link::to(&#shape);
            #plain
        }
    }
}

/// A derive cannot tell in which direction its type is used, so only a name that is doubled in both is refused.
fn require_distinct_names(container: &Container<'_>) -> Option<TokenStream> {
    let flattened = container.data.all_fields().find(|field| field.attrs.flatten())?;
    Some(quote_spanned! {flattened.ty.span()=>
        #[allow(long_running_const_eval)]
        const _: () = __tp::require_distinct_names(
            __tp::Link::to(&__TABLEPRO_SHAPE),
            "fields",
            &[__tp::Direction::Input, __tp::Direction::Output],
        );
    })
}

impl Expansion<'_> {
    fn body(&mut self) -> TokenStream {
        let (container, attributes) = (self.container, &self.container.original.attrs);
        let mut words = Words::of(attributes, "contract", self.errors);
        let mut schemars = Words::of_schemars(attributes);
        let own_type = self.placeholders.own_type();
        let stated = self.stated(&own_type, &mut words, &mut schemars);
        words.finish("`#[contract]` on a whole type", self.errors);
        let shape = stated.unwrap_or_else(|| {
            let input = container.attrs.type_from().or(container.attrs.type_try_from());
            match [input, container.attrs.type_into()].map(|ty| ty.map(|ty| self.placeholders.shape(ty))) {
                [None, None] => self.data(),
                [input, output] => {
                    let own = (input.is_none() || output.is_none()).then(|| self.data());
                    let (input, output) = (input.or(own.clone()), output.or(own));
                    link(quote!(Split { input: #input, output: #output }))
                }
            }
        });
        limits::apply(shape, &mut schemars, Owner::Schemars, self.errors)
    }

    fn data(&mut self) -> TokenStream {
        let attributes = &self.container.attrs;
        match &self.container.data {
            Data::Enum(variants) => self.choice(variants),
            Data::Struct(_, fields) if attributes.transparent() => {
                let shown = fields.iter().find(|field| field.attrs.transparent());
                shown.map_or_else(|| exactly(Literal::Null), |field| self.sole_field(field))
            }
            Data::Struct(Style::Struct, fields) => {
                let mut members = self.fields(fields);
                // serde writes a struct's tag, and does not look for it.
                if let TagType::Internal { tag } = attributes.tag() {
                    let name = Literal::Text(intern(&attributes.name().serialize_name().value));
                    members.insert(0, Member::new(tag, exactly(name)).only(Some(Direction::Output)));
                }
                record(&members)
            }
            // Through a choice of one, a newtype around an `Option` is no longer optional, as in serde.
            Data::Struct(Style::Newtype, fields) => {
                let inner = Member::new("", self.sole_field(&fields[0]));
                link(quote!(Choice(&[#inner])))
            }
            Data::Struct(style, fields) => self.payload(*style, fields).unwrap_or_else(|| exactly(Literal::Null)),
        }
    }
}

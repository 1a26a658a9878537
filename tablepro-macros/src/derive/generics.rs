//! Rewrites field types so that a generic type's shape can stand in a static, which cannot be generic.
//!
//! Where the parameters have no bounds, each becomes a placeholder type, and types may recur through each other freely.
//! A placeholder would not meet a bound, so otherwise each whole type that mentions a parameter becomes one.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{DeriveInput, GenericParam, Generics, Ident, Lifetime, Type, parse_quote, parse_quote_spanned};

pub struct Placeholders<'a> {
    input: &'a DeriveInput,
    /// The names of the type and const parameters.
    parameters: Vec<&'a Ident>,
    bounded: bool,
    /// What each placeholder stands for.
    arguments: Vec<Type>,
}

impl<'a> Placeholders<'a> {
    pub fn new(input: &'a DeriveInput) -> Self {
        let generics = &input.generics;
        let parameters =
            generics.type_params().map(|ty| &ty.ident).chain(generics.const_params().map(|value| &value.ident));
        let bounded = generics.where_clause.is_some()
            || generics.params.iter().any(|parameter| match parameter {
                GenericParam::Type(ty) => !ty.bounds.is_empty(),
                GenericParam::Const(_) => true,
                GenericParam::Lifetime(_) => false,
            });
        Self { input, parameters: parameters.collect(), bounded, arguments: Vec::new() }
    }

    pub fn own_type(&self) -> Type {
        let (name, (_, arguments, _)) = (&self.input.ident, self.input.generics.split_for_impl());
        parse_quote!(#name #arguments)
    }

    /// An expression for the shape of `ty` that can stand in the static.
    pub fn shape(&mut self, ty: &Type) -> TokenStream {
        shape_of(&self.substituted(ty))
    }

    /// The same for a type that needs more of its parameters than `Contract`.
    pub fn foreign_shape(&mut self, ty: &Type) -> TokenStream {
        shape_of(&self.concrete(ty).unwrap_or_else(|| self.placeholder(ty)))
    }

    pub fn substituted(&mut self, ty: &Type) -> Type {
        let mut ty = ty.clone();
        self.visit_type_mut(&mut ty);
        ty
    }

    /// `ty` as the static can name it; `None` if it depends on a parameter.
    pub fn concrete(&mut self, ty: &Type) -> Option<Type> {
        (!self.is_generic(ty)).then(|| self.substituted(ty))
    }

    /// The shape for each placeholder, and the generics under which they all have one.
    pub fn finish(self) -> (Vec<TokenStream>, Generics) {
        let mut generics = self.input.generics.clone();
        let bounds = self.arguments.iter().map(|ty| -> syn::WherePredicate { parse_quote!(#ty: __tp::Contract) });
        generics.make_where_clause().predicates.extend(bounds);
        (self.arguments.iter().map(shape_of).collect(), generics)
    }

    fn placeholder(&mut self, ty: &Type) -> Type {
        let index = self.arguments.iter().position(|known| text(known) == text(ty)).unwrap_or_else(|| {
            self.arguments.push(ty.clone());
            self.arguments.len() - 1
        });
        parse_quote_spanned!(ty.span()=> __tp::Placeholder<#index>)
    }

    fn is_generic(&self, ty: &Type) -> bool {
        !self.parameters.is_empty()
            && mentions(ty.to_token_stream(), &|name| name == "Self" || self.parameters.contains(&name))
    }

    fn is_recursive(&self, ty: &Type) -> bool {
        mentions(ty.to_token_stream(), &|name| name == "Self" || *name == self.input.ident)
    }
}

impl VisitMut for Placeholders<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let is_self = matches!(ty, Type::Path(path) if path.path.is_ident("Self"));
        if !self.is_generic(ty) {
            if is_self {
                *ty = self.own_type();
            }
            return visit_mut::visit_type_mut(self, ty);
        }
        let is_parameter =
            matches!(ty, Type::Path(path) if self.parameters.iter().any(|name| path.path.is_ident(*name)));
        if is_self || text(ty) == text(&self.own_type()) {
            *ty = parse_quote_spanned!(ty.span()=> __tp::This);
        } else if is_parameter || (self.bounded && !self.is_recursive(ty)) {
            *ty = self.placeholder(ty);
        } else {
            visit_mut::visit_type_mut(self, ty);
        }
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        *lifetime = Lifetime::new("'static", lifetime.span());
    }
}

fn shape_of(ty: &Type) -> TokenStream {
    quote_spanned!(ty.span()=> <#ty as __tp::Contract>::SHAPE)
}

fn text(ty: &Type) -> String {
    quote!(#ty).to_string().replace(char::is_whitespace, "")
}

fn mentions(tokens: TokenStream, is_wanted: &dyn Fn(&Ident) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(name) => is_wanted(&name),
        TokenTree::Group(group) => mentions(group.stream(), is_wanted),
        _ => false,
    })
}

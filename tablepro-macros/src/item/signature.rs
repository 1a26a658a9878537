//! Reads a function's parameters and return type, and takes `#[arg]` and the doc comments off the parameters.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, FnArg, ItemFn, LitStr, Pat, PatType, ReturnType, Safety, Type};
use tablepro_contract::Kind;

use super::{docs, requirements};
use crate::default::{self, Written};
use crate::errors::Errors;
use crate::life::{Life, refuse_flattened_replacement, replacements};
use crate::limits::{self, Owner};
use crate::member::{FLATTENED_OPAQUE, Member};
use crate::runtime::foreign;
use crate::words::Words;

pub struct Signature {
    pub function: Ident,
    pub is_async: bool,
    pub parameters: Vec<Parameter>,
    pub output: TokenStream,
}

pub struct Parameter {
    pub name: String,
    aliases: Vec<String>,
    pub pattern: Pat,
    pub ty: Type,
    pub description: TokenStream,
    /// Its `#[cfg]` attributes, which an attribute macro sees unevaluated.
    pub gates: Vec<Attribute>,
    pub flatten: bool,
    pub opaque: bool,
    /// The expression that stands in when it is left out.
    pub default: Option<TokenStream>,
    /// Constants that fail if its type cannot take one of its words.
    pub requirements: Vec<TokenStream>,
    member: Member,
    life: Life,
}

impl Signature {
    pub fn take(kind: Kind, function: &mut ItemFn, errors: &mut Errors) -> Self {
        let (signature, noun) = (&mut function.sig, kind.noun());
        if !signature.generics.params.is_empty() {
            errors.add(
                &signature.generics,
                format!("a {noun} has one schema, so it cannot be generic"),
                "name concrete, owned types",
            );
        }
        if let Safety::Unsafe(word) = signature.safety {
            errors.add(
                word,
                format!("any client can call a {noun}, so it cannot be `unsafe`"),
                "check the arguments inside it",
            );
        }
        let mut parameters: Vec<Parameter> = Vec::new();
        for input in &mut signature.inputs {
            let FnArg::Typed(input) = input else {
                errors.add(
                    input,
                    format!("a {noun} is a free function, not a method"),
                    "take `State<YourType>` in place of `self`",
                );
                continue;
            };
            let parameter = Parameter::take(input, errors);
            let earlier = parameters.iter().filter(|earlier| earlier.gates.is_empty()).flat_map(Parameter::spellings);
            for name in earlier.filter(|name| parameter.spellings().any(|own| own == *name)) {
                errors.add(&parameter.pattern, format!("two parameters are named `{name}` on the wire"), "rename one");
            }
            parameters.push(parameter);
        }
        let siblings: Vec<_> =
            parameters.iter().map(|parameter| (ident(&parameter.pattern), &parameter.life)).collect();
        let found = replacements(&siblings, "parameter", errors);
        for (index, replacement) in found.into_iter().enumerate() {
            if replacement.is_some_and(|other| parameters[other].flatten) {
                refuse_flattened_replacement(&parameters[index].life, errors);
            }
            let replacement = replacement.map(|other| parameters[other].name.clone());
            let parameter = &mut parameters[index];
            parameter.member = parameter.member.clone().life(&parameter.life, replacement.as_deref());
        }
        let output = match &signature.output {
            ReturnType::Default => quote_spanned!(signature.ident.span()=> ()),
            ReturnType::Type(_, ty) => {
                if matches!(**ty, Type::ImplTrait(_)) {
                    errors.add(ty, "`impl Trait` hides the output, which is under contract", "name the type");
                }
                ty.to_token_stream()
            }
        };
        Self { function: signature.ident.clone(), is_async: signature.asyncness.is_some(), parameters, output }
    }
}

impl Parameter {
    fn take(input: &mut PatType, errors: &mut Errors) -> Self {
        let mut words = Words::of(&input.attrs, "arg", errors);
        let description = docs::of(&input.attrs);
        input.attrs.retain(|attribute| !attribute.path().is_ident("arg") && !attribute.path().is_ident("doc"));
        let gates = input.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg")).cloned().collect();
        let (pattern, ty) = ((*input.pat).clone(), (*input.ty).clone());
        check_owned(&ty, errors);

        let opaque = words.flag("opaque", errors).is_some();
        let carrier = carrier(&ty, opaque);
        let name = words.text("name", "wire_name", errors).map(|name| name.value());
        let name = name.or_else(|| ident(&pattern).map(|ident| ident.unraw().to_string()));
        let requirements = requirements::of(&words, &carrier, name.as_deref().unwrap_or_default());
        let flatten = words.flag("flatten", errors);
        if let Some(word) = flatten.as_ref().filter(|_| opaque) {
            errors.add(word, FLATTENED_OPAQUE, "take a type of your own that derives `Contract`");
        }
        match requirements::first_limit(&words) {
            Some(key) if opaque => errors.add(
                key,
                format!("`{key}` cannot limit an opaque parameter, whose form is its `JsonSchema` alone"),
                "remove it, or take a type with `Contract` and remove `opaque`",
            ),
            Some(key) if flatten.is_some() => errors.add(
                key,
                format!("`{key}` cannot limit a flattened parameter, whose keys stand among the others"),
                "remove it, or remove `flatten`",
            ),
            _ => {}
        }
        if name.is_none() && flatten.is_none() && !looks_injected(&ty) {
            errors.add(
                &pattern,
                "this parameter has no name for clients to send it under",
                "bind it to a name, or add `#[arg(flatten)]`",
            );
        }
        let name = name.filter(|_| flatten.is_none()).unwrap_or_default();
        let aliases = words.all("alias").into_iter().filter_map(|word| word.assigned::<LitStr>("\"old_name\"", errors));
        let aliases = aliases.map(|alias| alias.value()).collect();

        let shape = quote_spanned!(ty.span()=> <#carrier as __tp::Parameter>::SHAPE);
        let mut member = Member::new(&name, limits::apply(shape, &mut words, Owner::Tablepro, errors));
        let mut default = None;
        match (words.take("default", errors), &flatten) {
            (Some(word), Some(_)) => {
                errors.add(
                    &word.key,
                    "a flattened parameter has no default of its own",
                    "put `#[serde(default)]` on its fields",
                );
            }
            (Some(word), None) if word.is_flag() => {
                let value = quote_spanned!(ty.span()=> <#ty as ::core::default::Default>::default());
                let known = default::of_type(&carrier, &default::computed(&value));
                (member, default) = (member.with([quote!(default: #known)]), Some(value));
            }
            (Some(word), None) => {
                if let Some(expression) = word.assigned::<Expr>("20", errors) {
                    let written = Written { expression: &expression, ty: &ty };
                    (member, default) = (member.with(written.details()), Some(written.value()));
                }
            }
            (None, Some(_)) => member = member.flattened(),
            (None, None) => {}
        }
        let life = Life::parse(&mut words, errors);
        words.finish("`#[arg]`", errors);
        Self {
            name,
            aliases,
            pattern,
            ty,
            description,
            gates,
            flatten: flatten.is_some(),
            opaque,
            default,
            requirements,
            member,
            life,
        }
    }

    /// The type that implements `Parameter` on its behalf.
    pub fn carrier(&self) -> TokenStream {
        carrier(&self.ty, self.opaque)
    }

    /// Every name under which a client can send it.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// Its elements of the declaration's `parameters`.
    pub fn members(&self) -> TokenStream {
        let aliases = self.aliases.iter().map(|alias| self.member.clone().renamed(alias).alias_of(&self.name));
        let gates = &self.gates;
        std::iter::once(self.member.clone()).chain(aliases).map(|member| quote!(#(#gates)* #member,)).collect()
    }
}

fn carrier(ty: &Type, opaque: bool) -> TokenStream {
    if opaque { foreign(ty).to_token_stream() } else { ty.to_token_stream() }
}

fn ident(pattern: &Pat) -> Option<&Ident> {
    if let Pat::Ident(pattern) = pattern { Some(&pattern.ident) } else { None }
}

fn looks_injected(ty: &Type) -> bool {
    let Type::Path(path) = ty else { return false };
    path.path.segments.last().is_some_and(|last| last.ident == "State" || last.ident == "Context")
}

fn check_owned(ty: &Type, errors: &mut Errors) {
    match ty {
        Type::Reference(reference) => {
            let owned = match &*reference.elem {
                Type::Path(path) if path.path.is_ident("str") => "write `String`",
                Type::Slice(_) => "write `Vec<…>`",
                _ => "remove the `&`; shared data comes as `State<…>`",
            };
            errors.add(ty, "a call outlives the message that started it, so it cannot borrow its arguments", owned);
        }
        Type::ImplTrait(_) => errors.add(ty, "`impl Trait` hides the input, which is under contract", "name the type"),
        _ => {}
    }
}

//! Reads `range`, `length`, `pattern` and the formats, in `#[arg]` and in schemars' own spelling.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;
use tablepro_contract::Literal;

use crate::constant::written_value;
use crate::errors::Errors;
use crate::runtime::{link, literal, option};
use crate::words::{Word, Words};

const FORMATS: [(&str, &str); 5] =
    [("email", "email"), ("url", "uri"), ("ip", "ip"), ("ipv4", "ipv4"), ("ipv6", "ipv6")];

/// Whose words they are. Another crate's attribute may hold words that mean nothing here.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Tablepro,
    Schemars,
}

fn float(number: &Expr) -> Option<f64> {
    written_value(number)?.to_json().as_f64()
}

/// `shape`, within the limits among `words`.
pub fn apply(shape: TokenStream, words: &mut Words, owner: Owner, errors: &mut Errors) -> TokenStream {
    match parse(words, owner, errors) {
        Some(limits) => link(quote!(Limited(#shape, &#limits))),
        None => shape,
    }
}

fn parse(words: &mut Words, owner: Owner, errors: &mut Errors) -> Option<TokenStream> {
    let mut fields = Vec::new();
    if let Some(word) = words.take("range", errors) {
        let [min, max] = bounds(&word, owner, errors).map(|bound| option(bound.as_ref().map(number)));
        fields.push(quote!(min: #min, max: #max));
    }
    if let Some(word) = words.take("length", errors) {
        let [min, max] = bounds(&word, owner, errors).map(|bound| bound.map(|bound| quote!((#bound) as u64)));
        let (min, max) = (min.unwrap_or(quote!(0)), max.unwrap_or(quote!(u64::MAX)));
        fields.push(quote!(length: __tp::Count { min: #min, max: #max }));
    }
    if let Some(pattern) = pattern(words, owner, errors) {
        fields.push(quote!(pattern: __tp::Some(#pattern)));
    }
    let formats: Vec<_> = FORMATS.into_iter().filter(|(word, _)| words.take(word, errors).is_some()).collect();
    if let Some((_, format)) = formats.first() {
        fields.push(quote!(format: __tp::Some(#format)));
    }
    if let Some(word) = words.take("inner", errors) {
        let mut inner = word.words("length(max = 10)", errors);
        fields.extend(parse(&mut inner, owner, errors).map(|limits| quote!(inner: __tp::Some(&#limits))));
        if owner == Owner::Tablepro {
            inner.finish("`inner`", errors);
        }
    }
    (!fields.is_empty()).then(|| quote!(__tp::Limits { #(#fields,)* ..__tp::Limits::NONE }))
}

fn bounds(word: &Word, owner: Owner, errors: &mut Errors) -> [Option<Expr>; 2] {
    let mut words = word.words("min = 1, max = 100", errors);
    let [min, max, equal] = ["min", "max", "equal"].map(|key| words.value::<Expr>(key, "1", errors));
    if owner == Owner::Tablepro {
        words.finish(&format!("`{}`", word.key), errors);
    }
    let value = |bound: &Option<Expr>| float(bound.as_ref()?);
    if value(&min).zip(value(&max)).is_some_and(|(min, max)| min > max) {
        errors.add(&word.key, "`min` is greater than `max`, so no value would be accepted", "swap them");
    }
    [min.or(equal.clone()), max.or(equal)]
}

fn number(bound: &Expr) -> TokenStream {
    match written_value(bound) {
        Some(value @ (Literal::Integer(_) | Literal::Number(_))) => literal(value),
        _ => quote_spanned!(bound.span()=> __tp::bound((#bound) as i128, (#bound) as f64)),
    }
}

fn pattern(words: &mut Words, owner: Owner, errors: &mut Errors) -> Option<TokenStream> {
    const EXAMPLE: &str = "\"^[a-z]+$\"";
    const STATE_IT: &str = "write `pattern(\"…\")`, with a string or a `const`";
    if owner == Owner::Schemars
        && let Some(word) = words.take("contains", errors)
    {
        errors.add(&word.key, "`contains` cannot be checked at compile time", STATE_IT);
    }
    let pattern: Expr = match (words.take("pattern", errors), words.take("regex", errors)) {
        (Some(word), _) if word.is_list() => {
            let tokens = word.list(EXAMPLE, errors)?;
            errors.keep(syn::parse2(tokens))?
        }
        (Some(word), _) => word.assigned(EXAMPLE, errors)?,
        (None, Some(word)) => {
            let mut inner = word.words("pattern = \"^[a-z]+$\"", errors);
            let pattern = inner.value("pattern", EXAMPLE, errors);
            if pattern.is_none() {
                errors.add(&word.key, "this pattern cannot be read at compile time", STATE_IT);
            }
            pattern?
        }
        (None, None) => return None,
    };
    match written_value(&pattern) {
        Some(Literal::Text(text)) => {
            if let Err(error) = regex_lite::Regex::new(text) {
                let help = "write it without look-around, back-references or `\\p{…}` classes";
                errors.add(&pattern, format!("a server could not enforce this pattern: {error}"), help);
            }
        }
        _ if matches!(pattern, Expr::Path(_) | Expr::Macro(_) | Expr::Group(_)) => {}
        _ => errors.add(&pattern, "this pattern cannot be read at compile time", STATE_IT),
    }
    Some(pattern.into_token_stream())
}

//! Reads `example(arguments = {…}, result = …)`, whose values are written as JSON.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use serde_json::{Value, json};
use tablepro_contract::Literal;

use crate::errors::Errors;
use crate::member::Member;
use crate::runtime::exactly;
use crate::words::Words;

const WHOLE: &str = "arguments = {\"a\": 1}, result = {\"sum\": 1}";

pub fn parse_all(words: &mut Words, errors: &mut Errors) -> Vec<Member> {
    let mut seen = Vec::new();
    let mut members = Vec::new();
    for word in words.all("example") {
        let mut inner = word.words(WHOLE, errors);
        let arguments = inner.value::<TokenStream>("arguments", "{\"a\": 1}", errors);
        let result = inner.value::<TokenStream>("result", "{\"sum\": 1}", errors);
        let code = inner.text("error", "CODE", errors);
        inner.finish("`example`", errors);
        let outcome = match (result, code) {
            (Some(result), None) => json!({ "result": json(&result, errors) }),
            (None, Some(code)) => json!({ "error": code.value() }),
            _ => {
                errors.add(
                    &word.key,
                    "an example has one outcome",
                    "give it either `result = …` or `error = \"CODE\"`",
                );
                continue;
            }
        };
        let Literal::Json(name) = Literal::from_json(&object(arguments.as_ref(), errors)) else { continue };
        if seen.contains(&name) {
            errors.add(&word.key, "another example has the same arguments", "keep one");
        }
        seen.push(name);
        members.push(Member::new(name, exactly(Literal::from_json(&outcome))));
    }
    members
}

fn object(tokens: Option<&TokenStream>, errors: &mut Errors) -> Value {
    let Some(tokens) = tokens else { return json!({}) };
    let value = json(tokens, errors);
    if value.as_ref().is_some_and(|value| !value.is_object()) {
        errors.add(tokens, "the arguments are not an object", "write `arguments = {\"name\": value}`");
    }
    value.unwrap_or_default()
}

fn json(tokens: &TokenStream, errors: &mut Errors) -> Option<Value> {
    serde_json::from_str(&text(tokens.clone()))
        .map_err(|_| errors.add(tokens, "this is not JSON", "quote each key, and use only literal values"))
        .ok()
}

/// The tokens as JSON text: Rust's string escapes and trailing commas are allowed.
fn text(tokens: TokenStream) -> String {
    let pieces = tokens.into_iter().map(|token| match token {
        TokenTree::Group(group) => match group.delimiter() {
            Delimiter::Brace => format!("{{{}}}", text(group.stream()).trim_end_matches(',')),
            Delimiter::Bracket => format!("[{}]", text(group.stream()).trim_end_matches(',')),
            Delimiter::Parenthesis => group.to_string(),
            Delimiter::None => text(group.stream()),
        },
        TokenTree::Literal(literal) => match syn::Lit::new(literal.clone()) {
            syn::Lit::Str(text) => Value::from(text.value()).to_string(),
            _ => format!("{} ", literal.to_string().replace('_', "")),
        },
        other => other.to_string(),
    });
    pieces.collect()
}

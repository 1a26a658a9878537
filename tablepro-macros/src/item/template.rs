//! Holds the URI template of a resource or a URL action against the function's parameters.

use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::LitStr;
use syn::spanned::Spanned;

use super::signature::Signature;
use crate::errors::{Errors, suggest};

pub struct Template {
    text: LitStr,
    variables: Vec<String>,
}

impl Template {
    pub fn parse(text: &LitStr, errors: &mut Errors) -> Option<Self> {
        const FORMS: &str = "write `scheme://path/{segment}/{+rest}{?query,query}`, with any query last";
        variables(&text.value())
            .map(|variables| Self { text: text.clone(), variables })
            .map_err(|problem| errors.add(text, problem, FORMS))
            .ok()
    }

    /// Refuses a variable with no parameter. Only its type tells whether a parameter needs a variable, so that is left
    /// to the constants returned.
    pub fn check(&self, signature: &Signature, errors: &mut Errors) -> TokenStream {
        let names = || signature.parameters.iter().flat_map(|parameter| parameter.spellings());
        if signature.parameters.iter().all(|parameter| !parameter.flatten) {
            for variable in self.variables.iter().filter(|variable| names().all(|name| name != *variable)) {
                let unbound = names().filter(|name| self.variables.iter().all(|variable| variable != name));
                let help = match suggest(variable, unbound) {
                    nearest if nearest.starts_with("did you mean") => nearest,
                    _ => format!("add a parameter `{variable}: String`"),
                };
                errors.add(&self.text, format!("no parameter receives `{{{variable}}}`"), help);
            }
        }
        let unbound = signature
            .parameters
            .iter()
            .filter(|parameter| !parameter.flatten && !self.variables.contains(&parameter.name));
        unbound
            .map(|parameter| {
                let (gates, ty, name) = (&parameter.gates, parameter.carrier(), &parameter.name);
                let message = format!("the URI template has no variable `{name}`\n  help: add `{{{name}}}` or `{{?{name}}}` to it");
                quote_spanned!(parameter.pattern.span()=> #(#gates)* const _: () = __tp::require::<#ty>(__tp::Need::Injected, #message);)
            })
            .collect()
    }
}

fn variables(template: &str) -> Result<Vec<String>, String> {
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|first: char| first.is_ascii_alphabetic())
            && scheme.chars().all(|character| character.is_ascii_alphanumeric() || "+-.".contains(character))
    };
    if !template.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme)) {
        return Err("this URI has no scheme".to_owned());
    }
    let mut variables: Vec<String> = Vec::new();
    let mut rest = template;
    while let Some(start) = rest.find(['{', '}']) {
        let (expression, after) =
            rest[start..].strip_prefix('{').and_then(|open| open.split_once('}')).ok_or("its braces do not match")?;
        let names = match expression.strip_prefix('?') {
            Some(_) if !after.is_empty() => return Err(format!("`{after}` follows the query")),
            Some(names) => names.split(',').collect(),
            None => vec![expression.strip_prefix('+').unwrap_or(expression)],
        };
        for name in names {
            if name.is_empty()
                || !name.chars().all(|character| character.is_ascii_alphanumeric() || "_-".contains(character))
            {
                return Err(format!("`{{{expression}}}` is not a form that a server can match"));
            }
            if variables.iter().any(|earlier| earlier == name) {
                return Err(format!("`{name}` stands twice in this template"));
            }
            variables.push(name.to_owned());
        }
        rest = after;
    }
    Ok(variables)
}

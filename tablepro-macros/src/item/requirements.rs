//! Checks the words of `#[arg]` against the parameter's type, which only const evaluation can see.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use crate::errors::Errors;
use crate::words::Words;

const TEXT_WORDS: &[&str] = &["pattern", "regex", "email", "url", "ip", "ipv4", "ipv6"];

/// The limits, with the `Need` that says which types can take each, and its name.
const LIMITS: [(&[&str], &str, &str); 4] = [
    (&["range"], "Number", "a number"),
    (&["length"], "Length", "a string, a list or a map"),
    (TEXT_WORDS, "Text", "a string"),
    (&["inner"], "List", "a list"),
];

/// The first limit among `words`.
pub fn first_limit(words: &Words) -> Option<&Ident> {
    LIMITS.into_iter().find_map(|(keys, ..)| first(words, keys))
}

/// Constants that fail if `carrier` cannot take one of the `words` of the parameter `name`.
pub fn of(words: &Words, carrier: &TokenStream, name: &str) -> Vec<TokenStream> {
    let mut needs = limit_needs(words);
    needs.extend(
        first(words, &["flatten"]).map(|key| (key.clone(), quote!(Fields), "a struct, a map or an enum with fields")),
    );
    let mut constants = Vec::from_iter(needs.into_iter().map(|(key, need, noun)| {
        let message = format!("`{key}` applies only to {noun}\n  help: remove it");
        quote_spanned!(key.span()=> const _: () = __tp::require::<#carrier>(__tp::Need::#need, #message);)
    }));
    let call = |key: &Ident, function| {
        let function = Ident::new(function, key.span());
        quote_spanned!(key.span()=> const _: () = __tp::#function(__TABLEPRO_DECLARATION.parameters, #name);)
    };
    let text_limit = first(words, TEXT_WORDS).or(first(words, &["inner"]));
    constants.extend(text_limit.map(|key| call(key, "require_own_limits_kept")));
    let default = first(words, &["range"]).and(first(words, &["default"]));
    constants.extend(default.map(|key| call(key, "require_default_in_range")));
    constants
}

/// Each limit's word, its variant of `Need` and that need's name.
fn limit_needs(words: &Words) -> Vec<(Ident, TokenStream, &'static str)> {
    let needs = LIMITS.into_iter().filter_map(|(keys, need, noun)| {
        let key = first(words, keys)?;
        let need = Ident::new(need, key.span());
        Some((key.clone(), quote!(#need), noun))
    });
    let within = words.peek("inner").map(|inner| limit_needs(&inner.words("", &mut Errors::default())));
    let within =
        within.into_iter().flatten().map(|(key, need, noun)| (key, quote!(Elements(&__tp::Need::#need)), noun));
    needs.chain(within).collect()
}

fn first<'a>(words: &'a Words, keys: &[&str]) -> Option<&'a Ident> {
    keys.iter().find_map(|key| words.peek(key)).map(|word| &word.key)
}

//! The words inside `#[tool(…)]` and its kin.

use proc_macro2::{Ident, TokenStream};
use syn::LitStr;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use tablepro_contract::{Hints, Kind};

use super::example;
use super::template::Template;
use crate::errors::Errors;
use crate::life::{Life, NO_REPLACEMENT};
use crate::member::Member;
use crate::words::Words;

/// The longest name that every client accepts.
const MAX_NAME: usize = 64;

pub struct Attribute {
    pub kind: Kind,
    /// The name on the wire, and the tokens that give it.
    pub name: LitStr,
    pub template: Option<Template>,
    pub hints: Hints,
    pub life: Life,
    pub title: Option<LitStr>,
    pub scope: Option<LitStr>,
    pub timeout_millis: Option<u64>,
    pub mime_type: Option<LitStr>,
    pub examples: Vec<Member>,
}

impl Attribute {
    pub fn parse(kind: Kind, tokens: TokenStream, function: &Ident, errors: &mut Errors) -> Self {
        let own_name = LitStr::new(&function.unraw().to_string(), function.span());
        let (mut words, name, template);
        if matches!(kind, Kind::Tool | Kind::Prompt) {
            words = Words::parse(tokens, errors);
            (name, template) = (words.value("name", "\"find_books\"", errors).unwrap_or(own_name), None);
            check_name(kind, &name, errors);
        } else {
            let (leading, rest) = leading_text(tokens);
            words = Words::parse(rest, errors);
            let uri = leading.or_else(|| words.value("uri", "\"shop://books/{isbn}\"", errors));
            if uri.is_none() {
                let help = format!("write {}", spelling(kind).replace(']', "(\"shop://books/{isbn}\")]"));
                errors.add(function, format!("this {} has no URI", kind.noun()), help);
            }
            template = uri.as_ref().and_then(|uri| Template::parse(uri, errors));
            name = uri.unwrap_or(own_name);
        }
        let is_tool = kind == Kind::Tool;
        let attribute = Self {
            kind,
            name,
            template,
            hints: if is_tool { hints(&mut words, function, errors) } else { Hints::CAUTIOUS },
            life: Life::parse(&mut words, errors),
            title: words.text("title", "Find books", errors),
            scope: words.text("scope", "books:write", errors),
            timeout_millis: words.value("timeout", "\"30s\"", errors).and_then(|text| millis(&text, errors)),
            mime_type: if kind == Kind::Resource { words.text("mime_type", "text/plain", errors) } else { None },
            examples: if is_tool { example::parse_all(&mut words, errors) } else { Vec::new() },
        };
        if let Some(path) = attribute.life.deprecated_by.as_ref().filter(|path| path.is_ident(function)) {
            errors.add(path, format!("`{function}` cannot replace itself"), NO_REPLACEMENT);
        }
        words.finish(spelling(kind), errors);
        attribute
    }
}

fn leading_text(tokens: TokenStream) -> (Option<LitStr>, TokenStream) {
    let split = |input: ParseStream<'_>| {
        let text = input.parse()?;
        input.parse::<Option<syn::Token![,]>>()?;
        Ok((Some(text), input.parse()?))
    };
    split.parse2(tokens.clone()).unwrap_or((None, tokens))
}

fn check_name(kind: Kind, name: &LitStr, errors: &mut Errors) {
    let text = name.value();
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || "_-".contains(character);
    if text.is_empty() || text.len() > MAX_NAME || !text.chars().all(is_allowed) {
        errors.add(
            name,
            format!("some clients refuse a whole server for a {} named `{text}`", kind.noun()),
            format!("write `name = \"…\"` with 1 to {MAX_NAME} ASCII letters, digits, `_` and `-`"),
        );
    }
}

fn hints(words: &mut Words, function: &Ident, errors: &mut Errors) -> Hints {
    let [read_only, idempotent, destructive, open_world] =
        ["read_only", "idempotent", "destructive", "open_world"].map(|key| words.switch(key, errors));
    let stated = |hint: &Option<(Ident, bool)>, otherwise| hint.as_ref().map_or(otherwise, |(_, on)| *on);
    let read_only = stated(&read_only, false);
    if let Some((word, true)) = destructive.as_ref().filter(|_| read_only) {
        let problem = format!(
            "`{function}` cannot be both `read_only` and `destructive`: clients run read-only tools without asking"
        );
        errors.add(word, problem, "remove `read_only` if it changes anything");
    }
    Hints {
        read_only,
        idempotent: stated(&idempotent, false),
        destructive: stated(&destructive, !read_only),
        open_world: stated(&open_world, true),
    }
}

fn millis(text: &LitStr, errors: &mut Errors) -> Option<u64> {
    let written = text.value();
    let millis = [("ms", 1), ("s", 1000), ("m", 60_000), ("h", 3_600_000)]
        .into_iter()
        .find_map(|(unit, millis)| written.strip_suffix(unit)?.trim().parse::<u64>().ok()?.checked_mul(millis))
        .filter(|millis| *millis > 0);
    if millis.is_none() {
        errors.add(text, format!("`{written}` is not a length of time"), "write \"500ms\", \"30s\", \"5m\" or \"1h\"");
    }
    millis
}

pub fn spelling(kind: Kind) -> &'static str {
    match kind {
        Kind::Tool => "`#[tool]`",
        Kind::Resource => "`#[resource]`",
        Kind::Prompt => "`#[prompt]`",
        Kind::UrlAction => "`#[url_action]`",
    }
}

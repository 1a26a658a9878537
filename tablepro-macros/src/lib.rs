//! Procedural macros of tablepro. Use them through `tablepro_runtime::prelude`.
//!
//! Each one parses, validates and expands. What it emits describes the user's code in constants and leaves the logic
//! to the runtime.

mod catalog;
mod constant;
mod default;
mod derive;
mod errors;
mod item;
mod life;
mod limits;
mod manifest;
mod member;
mod runtime;
mod words;

use proc_macro::TokenStream;
use tablepro_contract::Kind;

/// Makes a function, sync or async, an MCP tool. It stays an ordinary function too.
///
/// Its doc comment is the description, its parameters are the input and its return type is the output.
///
/// | Word | Meaning |
/// | --- | --- |
/// | `read_only`, `idempotent`, `destructive`, `open_world` | the hints; each takes `= false` too |
/// | `name = "…"`, `title = "…"` | the name on the wire, and one to display |
/// | `since`, `deprecated_by`, `deprecated`, `will_break`, `feature` | the lifecycle |
/// | `example(arguments = {…}, result = {…})`, `example(…, error = "CODE")` | behaviour that is under contract |
/// | `scope = "…"`, `timeout = "30s"` | what a caller must hold, and how long a call may take |
///
/// On a parameter, `#[arg(…)]` takes the lifecycle words, `name`, `alias`, `default`, `range`, `length`, `pattern`,
/// `flatten` and `opaque`.
#[proc_macro_attribute]
pub fn tool(attribute: TokenStream, function: TokenStream) -> TokenStream {
    item::expand(Kind::Tool, attribute.into(), function.into()).into()
}

/// Makes a function an MCP resource: `#[resource("shop://books/{isbn}{?format}", mime_type = "text/plain")]`.
///
/// Each variable of the URI template is a parameter. It takes `title`, `scope`, `timeout` and the lifecycle words of
/// [`macro@tool`].
#[proc_macro_attribute]
pub fn resource(attribute: TokenStream, function: TokenStream) -> TokenStream {
    item::expand(Kind::Resource, attribute.into(), function.into()).into()
}

/// Makes a function an MCP prompt. It takes `name`, `title`, `scope`, `timeout` and the lifecycle words of
/// [`macro@tool`].
#[proc_macro_attribute]
pub fn prompt(attribute: TokenStream, function: TokenStream) -> TokenStream {
    item::expand(Kind::Prompt, attribute.into(), function.into()).into()
}

/// Makes a function a route of the application's own URL scheme: `#[url_action("shop://open/{isbn}{?page}")]`.
///
/// Each variable of the template is a parameter. It takes `title`, `scope`, `timeout` and the lifecycle words of
/// [`macro@tool`].
#[proc_macro_attribute]
pub fn url_action(attribute: TokenStream, function: TokenStream) -> TokenStream {
    item::expand(Kind::UrlAction, attribute.into(), function.into()).into()
}

/// Puts a type's form on the wire, as serde's attributes make it, under contract.
///
/// On a field or a variant, `#[contract(…)]` takes the lifecycle words of [`macro@tool`]; on a field also `unstable`.
/// Where serde's attributes do not show the form, `wire = Type` states it and `opaque` takes it from `JsonSchema`.
#[proc_macro_derive(Contract, attributes(contract, serde, schemars))]
pub fn derive_contract(input: TokenStream) -> TokenStream {
    derive::contract(input.into()).into()
}

/// Gives each variant of an error a stable code: `UnknownAuthor` is `UNKNOWN_AUTHOR`.
///
/// On a variant, `#[contract(…)]` takes the lifecycle words of [`macro@tool`], `code = "…"`, `rpc_code = N` to answer
/// with a JSON-RPC error in place of an `isError` result, and `flatten` to take the codes of the error inside.
#[proc_macro_derive(ToolError, attributes(contract))]
pub fn derive_tool_error(input: TokenStream) -> TokenStream {
    derive::tool_error(input.into()).into()
}

/// Defines `Catalog` and checks it against `tablepro.lock`. Write it once, at the crate root.
///
/// | Word | Meaning |
/// | --- | --- |
/// | `include(other::Catalog)` | serves another crate's items too, under this crate's lock |
/// | `lock = "path"`, `version = "0.5.0"` | in place of `tablepro.lock` beside `Cargo.toml`, and the crate's version |
/// | `waive("path" = "reason")` | lets one break skip the waiting, but not the boundary |
/// | `examples = function` | builds the `Server` against which `cargo test` replays the examples |
#[proc_macro]
pub fn catalog(input: TokenStream) -> TokenStream {
    catalog::expand(input.into()).into()
}

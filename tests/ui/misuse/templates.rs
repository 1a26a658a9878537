use tablepro_runtime::prelude::*;

catalog!(lock = "empty.lock");

#[resource]
fn no_uri() {}

#[resource("books/all")]
fn no_scheme() {}

#[resource("shop://books/{isbn")]
fn open_brace() {}

#[resource("shop://books{?page}/all")]
fn query_first() {}

#[resource("shop://books/{#part}")]
fn fragment() {}

#[resource("shop://{id}/{id}")]
fn twice() {}

#[url_action("shop://open/{isbn}")]
fn no_parameter() {}

#[url_action("shop://close")]
fn no_variable(_isbn: String, _context: Context) {}

#[prompt(read_only)]
fn hint_on_a_prompt() {}

fn main() {}

//! A server with one of everything, for the tests of `docs`, `activity`, `install` and `completions`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tablepro_runtime::SqliteLog;
use tablepro_runtime::clap::{Arg, value_parser};
use tablepro_runtime::prelude::*;

catalog!(lock = "src/bin/library_server/tablepro.lock", version = "0.6.0");

#[derive(Serialize, JsonSchema, Contract)]
struct Found {
    /// The matches, best first.
    books: Vec<Book>,
    #[contract(deprecated_by = books)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    titles: Vec<String>,
    /// How many copies each branch holds.
    copies: BTreeMap<String, u32>,
    #[contract(unstable)]
    elapsed_ms: u64,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Book {
    /// As printed on the cover.
    title: String,
    /// The year of the first edition, where it is known.
    year: Option<u16>,
}

#[derive(Deserialize, JsonSchema, Contract)]
#[serde(rename_all = "snake_case")]
enum Order {
    /// By title, from A to Z.
    Title,
    /// The latest edition first.
    Newest,
    #[contract(deprecated_by = Newest)]
    Recent,
}

#[derive(Deserialize, JsonSchema, Contract)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Change {
    /// Puts a new book on the shelf.
    Add { book: Book },
    /// Takes a book off the shelf for good.
    Discard {
        /// Its title, exactly.
        title: String,
    },
}

#[derive(Debug, thiserror::Error, ToolError)]
enum ShelfError {
    #[error("no books by {0}")]
    UnknownAuthor(String),
}

/// Finds books by one author.
///
/// Markup such as <script>alert(1)</script> and [this link](javascript:alert(1)) in a description stays text.
#[tool(read_only, idempotent, open_world = false, since = "0.6", title = "Find books",
    example(arguments = {"author": "Austen", "limit": 1}, result = {"books": [{"title": "Emma", "year": 1815}], "copies": {}}),
    example(arguments = {"author": "Nobody"}, error = "UNKNOWN_AUTHOR"),
)]
fn find_books(
    /// Surname, in any letter case.
    #[arg(length(min = 1), pattern = "^(\\w|-)+$")]
    author: String,
    order: Option<Order>,
    /// The most books to return.
    #[arg(default = 20, range(min = 1, max = 100))]
    limit: u32,
    #[arg(deprecated_by = limit)] max: Option<u32>,
) -> Result<Found, ShelfError> {
    if !author.eq_ignore_ascii_case("austen") {
        return Err(ShelfError::UnknownAuthor(author));
    }
    let book = |title: &str, year| Book { title: title.to_owned(), year: Some(year) };
    let mut books = vec![book("Emma", 1815), book("Persuasion", 1817)];
    if matches!(order, Some(Order::Newest | Order::Recent)) {
        books.reverse();
    }
    books.truncate(max.unwrap_or(limit) as usize);
    Ok(Found { books, titles: Vec::new(), copies: BTreeMap::new(), elapsed_ms: 0 })
}

/// Finds books.
#[tool(read_only, idempotent, deprecated_by = find_books)]
fn search(author: String) -> Result<Found, ShelfError> {
    find_books(author, None, 20, None)
}

/// Changes what a shelf holds.
#[tool(destructive, scope = "shelves:write")]
fn edit_shelf(
    /// The shelf's label.
    shelf: String,
    #[arg(flatten)] change: Change,
) -> String {
    match change {
        Change::Add { book } => format!("added {} to {shelf}", book.title),
        Change::Discard { title } => format!("discarded {title} from {shelf}"),
    }
}

/// A book's record in the catalogue.
#[resource("library://books/{title}", mime_type = "application/json")]
fn book(title: String) -> Book {
    Book { title, year: None }
}

/// Asks for a short review of a book.
#[prompt]
fn review(title: String) -> String {
    format!("Review {title} in three sentences.")
}

/// Shows a shelf in the reading room.
#[url_action("library://open/{shelf}{?page}")]
fn open_shelf(shelf: String, #[arg(default = 1)] page: u16) -> String {
    format!("{shelf}, page {page}")
}

fn main() -> ExitCode {
    Server::new(Catalog)
        .title("Library")
        .description("Finds, shelves and reviews the books of a small library.")
        // `install` and `activity` have a `--file` too.
        .command_line(|command| command.arg(Arg::new("file").long("file").default_value("books.csv")))
        .command_line(|command| command.arg(Arg::new("log").long("log").value_parser(value_parser!(PathBuf))))
        .setup(async |server, matches| match matches.get_one::<PathBuf>("log") {
            Some(path) => Ok(server.sqlite_log(SqliteLog::open(path)?)),
            None => Ok(server),
        })
        .run()
}

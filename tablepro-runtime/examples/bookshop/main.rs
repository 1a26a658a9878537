//! A small server with a tool that is on its way out. Try `call search author=Austen`.

use schemars::JsonSchema;
use serde::Serialize;
use tablepro_runtime::prelude::*;

catalog!(lock = "examples/bookshop/tablepro.lock", version = "0.6.0", examples = server);

struct Shelf(Vec<Book>);

#[derive(Clone, Serialize, JsonSchema, Contract)]
struct Book {
    title: &'static str,
    /// The author's surname.
    author: &'static str,
    /// The year of first publication.
    year: u16,
}

#[derive(Serialize, JsonSchema, Contract)]
struct Found {
    books: Vec<Book>,
}

#[derive(Debug, thiserror::Error, ToolError)]
enum ShelfError {
    #[error("no books by {0}")]
    UnknownAuthor(String),
}

/// Finds books by one author.
#[tool(
    read_only,
    idempotent,
    since = "0.4",
    example(arguments = {"author": "shelley"}, result = {"books": [{"title": "Frankenstein", "year": 1818}]}),
    example(arguments = {"author": "Nobody"}, error = "UNKNOWN_AUTHOR")
)]
async fn find_books(
    shelf: State<Shelf>,
    /// Surname, in any letter case.
    author: String,
    /// The most books to return.
    #[arg(default = 20, range(min = 1, max = 100))]
    limit: usize,
) -> Result<Found, ShelfError> {
    let books: Vec<_> = shelf.by(&author).take(limit).collect();
    if books.is_empty() { Err(ShelfError::UnknownAuthor(author)) } else { Ok(Found { books }) }
}

/// Finds books.
#[tool(read_only, idempotent, since = "0.4", deprecated_by = find_books)]
fn search(shelf: State<Shelf>, author: String) -> Found {
    Found { books: shelf.by(&author).collect() }
}

impl Shelf {
    fn by(&self, author: &str) -> impl Iterator<Item = Book> {
        self.0.iter().filter(move |book| book.author.eq_ignore_ascii_case(author)).cloned()
    }
}

fn server() -> Server {
    Server::new(Catalog).name("bookshop").state(Shelf(vec![
        Book { title: "Emma", author: "Austen", year: 1815 },
        Book { title: "Frankenstein", author: "Shelley", year: 1818 },
    ]))
}

fn main() -> std::process::ExitCode {
    server().run()
}

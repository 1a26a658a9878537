//! The server that MCP's official conformance suite expects, and a tour of everything that the protocol offers.
//!
//! ```sh
//! cargo run --example conformance --features http -- serve --http 3000
//! ```

mod asking;
mod content;
mod reporting;

use std::process::ExitCode;

use tablepro_runtime::Capability;
use tablepro_runtime::prelude::*;

catalog!(lock = "examples/conformance/tablepro.lock");

fn main() -> ExitCode {
    Server::new(Catalog)
        .name("conformance")
        .declare(Capability::Subscriptions)
        .declare(Capability::ListChanges)
        .completions(async |request, _| {
            let cities = ["paris", "parma", "porto"].map(str::to_owned);
            cities.into_iter().filter(|city| city.starts_with(&request.typed)).collect()
        })
        .run()
}

//! What the benchmark in `tests/bench` measures beyond `bench_server`, whose 106 tools must match its peer's.

use std::process::ExitCode;

use schemars::JsonSchema;
use serde::Serialize;
use tablepro_runtime::SqliteLog;
use tablepro_runtime::prelude::*;

catalog!(lock = "examples/bench_extras/tablepro.lock");

#[derive(Serialize, JsonSchema, Contract)]
struct Sum {
    sum: i64,
}

#[derive(Serialize, JsonSchema, Contract)]
struct Lines {
    lines: Vec<String>,
}

/// Adds two integers.
#[tool(read_only)]
fn plain_add(a: i64, b: i64) -> Sum {
    Sum { sum: a.wrapping_add(b) }
}

/// Adds two integers.
#[tool(read_only, deprecated_by = plain_add)]
async fn old_add(a: i64, b: i64) -> Sum {
    plain_add(a, b)
}

/// Repeats a line.
#[tool(read_only)]
async fn repeat(line: String, count: usize) -> Lines {
    Lines { lines: vec![line; count] }
}

fn main() -> ExitCode {
    let server = Server::new(Catalog).setup(async |server, _| match std::env::var_os("BENCH_LOG") {
        Some(path) => Ok(server.sqlite_log(SqliteLog::open(path)?)),
        None => Ok(server),
    });
    server.run()
}

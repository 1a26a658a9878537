//! The server that the benchmark in `tests/bench` measures: 106 tools, the public API and default settings.

use std::process::ExitCode;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tablepro_runtime::prelude::*;

catalog!(lock = "examples/bench_server/tablepro.lock");

#[derive(Serialize, JsonSchema, Contract)]
struct Sum {
    sum: i64,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Row {
    id: u64,
    name: String,
    email: String,
    score: f64,
    active: bool,
}

#[derive(Serialize, JsonSchema, Contract)]
struct Rows {
    rows: Vec<Row>,
}

#[derive(Serialize, JsonSchema, Contract)]
struct Count {
    count: u64,
}

/// Adds two integers.
#[tool(read_only)]
async fn add(a: i64, b: i64) -> Sum {
    Sum { sum: a.wrapping_add(b) }
}

/// Makes up rows.
#[tool(read_only)]
async fn rows(count: u64) -> Rows {
    let row = |id| Row {
        id,
        name: format!("User {id}"),
        email: format!("user{id}@example.com"),
        score: id as f64 * 0.5 + 0.25,
        active: id % 2 == 0,
    };
    Rows { rows: (0..count).map(row).collect() }
}

/// Counts the rows that were sent.
#[tool(read_only)]
async fn ingest(rows: Vec<Row>) -> Count {
    Count { count: rows.len() as u64 }
}

/// Panics.
#[tool(read_only)]
async fn boom(count: u64) -> Count {
    panic!("boom {count}")
}

/// Prints to stdout.
#[tool(read_only)]
async fn noisy(count: u64) -> Count {
    println!("noise {count}");
    Count { count }
}

/// Sleeps for `count` milliseconds.
#[tool(read_only)]
async fn nap(count: u64) -> Count {
    tokio::time::sleep(Duration::from_millis(count)).await;
    Count { count }
}

/// Each tool has types of its own, as the tools of a real catalog do.
macro_rules! search_tools {
    ($($name:ident)*) => {$(
        mod $name {
            use super::*;

            #[derive(Serialize, JsonSchema, Contract)]
            struct Matches {
                total: u64,
                items: Vec<String>,
                truncated: bool,
            }

            /// Search the records and return those that match.
            #[tool(read_only)]
            async fn $name(
                /// Text to search for
                query: String,
                /// Most records to return
                limit: u32,
                /// Records to skip first
                offset: Option<u32>,
                /// Match the whole text
                exact: bool,
                /// Tags a record must have
                tags: Vec<String>,
                /// Lowest score to accept
                min_score: f64,
            ) -> Matches {
                let total = u64::from(limit) + u64::from(offset.unwrap_or(0));
                let items = if exact { vec![query] } else { tags };
                Matches { total, items, truncated: min_score > 0.5 }
            }
        }
    )*};
}

search_tools! {
    tool_00 tool_01 tool_02 tool_03 tool_04 tool_05 tool_06 tool_07 tool_08 tool_09
    tool_10 tool_11 tool_12 tool_13 tool_14 tool_15 tool_16 tool_17 tool_18 tool_19
    tool_20 tool_21 tool_22 tool_23 tool_24 tool_25 tool_26 tool_27 tool_28 tool_29
    tool_30 tool_31 tool_32 tool_33 tool_34 tool_35 tool_36 tool_37 tool_38 tool_39
    tool_40 tool_41 tool_42 tool_43 tool_44 tool_45 tool_46 tool_47 tool_48 tool_49
    tool_50 tool_51 tool_52 tool_53 tool_54 tool_55 tool_56 tool_57 tool_58 tool_59
    tool_60 tool_61 tool_62 tool_63 tool_64 tool_65 tool_66 tool_67 tool_68 tool_69
    tool_70 tool_71 tool_72 tool_73 tool_74 tool_75 tool_76 tool_77 tool_78 tool_79
    tool_80 tool_81 tool_82 tool_83 tool_84 tool_85 tool_86 tool_87 tool_88 tool_89
    tool_90 tool_91 tool_92 tool_93 tool_94 tool_95 tool_96 tool_97 tool_98 tool_99
}

fn main() -> ExitCode {
    Server::new(Catalog).run()
}

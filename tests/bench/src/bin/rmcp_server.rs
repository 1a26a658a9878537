//! The `bench_server` example, written with rmcp and tuned as well as rmcp allows.
//!
//! `serve` runs it on tokio's multi-thread runtime, and `serve --one-thread` on the other. The benchmark takes the better.
//! `--http ADDR` serves its quickest HTTP: no sessions, JSON responses, and hyper with no router in between.

use std::time::Duration;

use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{Json, ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::runtime::Builder;

#[derive(Deserialize, JsonSchema)]
struct Operands {
    a: i64,
    b: i64,
}

#[derive(Serialize, JsonSchema)]
struct Sum {
    sum: i64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Row {
    id: u64,
    name: String,
    email: String,
    score: f64,
    active: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Rows {
    rows: Vec<Row>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Count {
    count: u64,
}

#[derive(Clone)]
struct Bench {
    tools: std::sync::Arc<ToolRouter<Self>>,
}

#[tool_router(router = workload_tools)]
impl Bench {
    #[tool(description = "Adds two integers.")]
    async fn add(&self, Parameters(Operands { a, b }): Parameters<Operands>) -> Json<Sum> {
        Json(Sum { sum: a.wrapping_add(b) })
    }

    #[tool(description = "Makes up rows.")]
    async fn rows(&self, Parameters(Count { count }): Parameters<Count>) -> Json<Rows> {
        let row = |id| Row {
            id,
            name: format!("User {id}"),
            email: format!("user{id}@example.com"),
            score: id as f64 * 0.5 + 0.25,
            active: id % 2 == 0,
        };
        Json(Rows { rows: (0..count).map(row).collect() })
    }

    #[tool(description = "Counts the rows that were sent.")]
    async fn ingest(&self, Parameters(Rows { rows }): Parameters<Rows>) -> Json<Count> {
        Json(Count { count: rows.len() as u64 })
    }

    #[tool(description = "Panics.")]
    async fn boom(&self, Parameters(Count { count }): Parameters<Count>) -> Json<Count> {
        panic!("boom {count}")
    }

    #[tool(description = "Prints to stdout.")]
    async fn noisy(&self, Parameters(count): Parameters<Count>) -> Json<Count> {
        println!("noise {}", count.count);
        Json(count)
    }

    #[tool(description = "Sleeps for `count` milliseconds.")]
    async fn nap(&self, Parameters(count): Parameters<Count>) -> Json<Count> {
        tokio::time::sleep(Duration::from_millis(count.count)).await;
        Json(count)
    }
}

macro_rules! search_tools {
    ($($name:ident $router:ident)*) => {
        $(mod $name {
            use super::*;

            #[derive(Deserialize, JsonSchema)]
            struct Search {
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
            }

            #[derive(Serialize, JsonSchema)]
            struct Matches {
                total: u64,
                items: Vec<String>,
                truncated: bool,
            }

            #[tool_router(router = $router, vis = "pub")]
            impl Bench {
                #[tool(description = "Search the records and return those that match.")]
                async fn $name(&self, Parameters(search): Parameters<Search>) -> Json<Matches> {
                    let total = u64::from(search.limit) + u64::from(search.offset.unwrap_or(0));
                    let items = if search.exact { vec![search.query] } else { search.tags };
                    Json(Matches { total, items, truncated: search.min_score > 0.5 })
                }
            }
        })*

        fn all_tools() -> ToolRouter<Bench> {
            Bench::workload_tools() $(+ Bench::$router())*
        }
    };
}

search_tools! {
    tool_00 r00 tool_01 r01 tool_02 r02 tool_03 r03 tool_04 r04 tool_05 r05 tool_06 r06 tool_07 r07 tool_08 r08 tool_09 r09
    tool_10 r10 tool_11 r11 tool_12 r12 tool_13 r13 tool_14 r14 tool_15 r15 tool_16 r16 tool_17 r17 tool_18 r18 tool_19 r19
    tool_20 r20 tool_21 r21 tool_22 r22 tool_23 r23 tool_24 r24 tool_25 r25 tool_26 r26 tool_27 r27 tool_28 r28 tool_29 r29
    tool_30 r30 tool_31 r31 tool_32 r32 tool_33 r33 tool_34 r34 tool_35 r35 tool_36 r36 tool_37 r37 tool_38 r38 tool_39 r39
    tool_40 r40 tool_41 r41 tool_42 r42 tool_43 r43 tool_44 r44 tool_45 r45 tool_46 r46 tool_47 r47 tool_48 r48 tool_49 r49
    tool_50 r50 tool_51 r51 tool_52 r52 tool_53 r53 tool_54 r54 tool_55 r55 tool_56 r56 tool_57 r57 tool_58 r58 tool_59 r59
    tool_60 r60 tool_61 r61 tool_62 r62 tool_63 r63 tool_64 r64 tool_65 r65 tool_66 r66 tool_67 r67 tool_68 r68 tool_69 r69
    tool_70 r70 tool_71 r71 tool_72 r72 tool_73 r73 tool_74 r74 tool_75 r75 tool_76 r76 tool_77 r77 tool_78 r78 tool_79 r79
    tool_80 r80 tool_81 r81 tool_82 r82 tool_83 r83 tool_84 r84 tool_85 r85 tool_86 r86 tool_87 r87 tool_88 r88 tool_89 r89
    tool_90 r90 tool_91 r91 tool_92 r92 tool_93 r93 tool_94 r94 tool_95 r95 tool_96 r96 tool_97 r97 tool_98 r98 tool_99 r99
}

#[tool_handler(router = self.tools)]
impl ServerHandler for Bench {}

async fn serve_http(address: &str) -> std::io::Result<()> {
    let bench = Bench { tools: all_tools().into() };
    let config = StreamableHttpServerConfig::default().with_legacy_session_mode(false).with_json_response(true);
    let service = StreamableHttpService::new(move || Ok(bench.clone()), NeverSessionManager::default().into(), config);
    let listener = tokio::net::TcpListener::bind(address).await?;
    eprintln!("listening on http://{}/mcp", listener.local_addr()?);
    loop {
        let (stream, _) = listener.accept().await?;
        stream.set_nodelay(true)?;
        let service = TowerToHyperService::new(service.clone());
        tokio::spawn(hyper::server::conn::http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let one_thread = std::env::args().any(|argument| argument == "--one-thread");
    let mut builder = if one_thread { Builder::new_current_thread() } else { Builder::new_multi_thread() };
    builder.enable_all().build()?.block_on(async {
        if let Some(address) = std::env::args().skip_while(|argument| argument != "--http").nth(1) {
            return Ok(serve_http(&address).await?);
        }
        Bench { tools: all_tools().into() }.serve(rmcp::transport::stdio_pipes()).await?.waiting().await?;
        Ok(())
    })
}

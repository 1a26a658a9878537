//! The requests that are timed, and the checking of every response.
//!
//! The first response is parsed and held against what the workload must give. Later ones are held against the first as
//! bytes, which keeps the client cheap enough not to be what is measured.

use std::io::Write;

use clap::ValueEnum;
use memchr::memmem;
use serde_json::{Value, json};

const ROWS: u64 = 1000;
const STATELESS: &str = r#""_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":{"name":"bench","version":"1"}}"#;

pub const INITIALIZE: &str = r#"{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}"#;
pub const INITIALIZED: &str = r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Workload {
    /// Two integers in, one out
    Add,
    /// 1,000 rows in
    Ingest,
    /// 1,000 rows out
    Rows,
    /// tools/list of 106 tools
    List,
}

/// Writes one workload's requests and checks one server's responses.
pub struct Script {
    workload: Workload,
    /// The `_meta` member and its comma, or nothing.
    meta: String,
    rows: String,
    /// What follows the id in a right response.
    verified: Option<Vec<u8>>,
}

pub fn rows(count: u64) -> String {
    let row = |id: u64| {
        let (score, active) = (id as f64 * 0.5 + 0.25, id.is_multiple_of(2));
        format!(r#"{{"id":{id},"name":"User {id}","email":"user{id}@example.com","score":{score},"active":{active}}}"#)
    };
    format!(r#"{{"rows":[{}]}}"#, (0..count).map(row).collect::<Vec<_>>().join(","))
}

impl Workload {
    /// The HTTP headers that go with its requests under 2026-07-28.
    pub fn stateless_headers(self) -> String {
        let tool = format!("tools/call\r\nMcp-Name: {}", format!("{self:?}").to_lowercase());
        let method = if self == Self::List { "tools/list" } else { &tool };
        format!("MCP-Protocol-Version: 2026-07-28\r\nMcp-Method: {method}\r\n")
    }
}

impl Script {
    pub fn new(workload: Workload, stateless: bool) -> Self {
        let meta = if stateless { format!(",{STATELESS}") } else { String::new() };
        Self { workload, meta, rows: rows(ROWS), verified: None }
    }

    /// Appends request `id`, with no line break.
    pub fn request(&self, id: u64, out: &mut Vec<u8>) {
        let (meta, rows) = (&self.meta, &self.rows);
        let call = r#""method":"tools/call","params":{"name":"#;
        write!(out, r#"{{"jsonrpc":"2.0","id":{id},"#).unwrap();
        match self.workload {
            Workload::Add => write!(out, r#"{call}"add","arguments":{{"a":{id},"b":7}}{meta}}}}}"#),
            Workload::Ingest => write!(out, r#"{call}"ingest","arguments":{rows}{meta}}}}}"#),
            Workload::Rows => write!(out, r#"{call}"rows","arguments":{{"count":{ROWS}}}{meta}}}}}"#),
            Workload::List => write!(out, r#""method":"tools/list","params":{{{}}}}}"#, meta.trim_start_matches(',')),
        }
        .unwrap();
    }

    /// Panics unless `response` is right.
    pub fn check(&mut self, response: &[u8]) {
        let after = response.strip_prefix(br#"{"jsonrpc":"2.0","id":"#).expect("a response starts with its id");
        let (id, rest) = after.split_at(memchr::memchr(b',', after).expect("a response has a result"));
        let id: u64 = std::str::from_utf8(id).ok().and_then(|id| id.parse().ok()).expect("the id is an integer");
        let holds = match (&self.verified, self.workload) {
            (None, _) => {
                self.verify(id, &serde_json::from_slice::<Value>(response).expect("a response is JSON")["result"]);
                self.verified = Some(rest.to_vec());
                true
            }
            (Some(_), Workload::Add) => memmem::find(rest, format!(r#"{{"sum":{}}}"#, id + 7).as_bytes()).is_some(),
            (Some(verified), _) => verified == rest,
        };
        assert!(holds, "a wrong response: {:.300}", String::from_utf8_lossy(response));
    }

    fn verify(&self, id: u64, result: &Value) {
        let expected = match self.workload {
            Workload::Add => json!({ "sum": id + 7 }),
            Workload::Ingest => json!({ "count": ROWS }),
            Workload::Rows => serde_json::from_str(&self.rows).unwrap(),
            Workload::List => {
                let tools = result["tools"].as_array().expect("a list of tools");
                return assert_eq!(tools.iter().filter(|tool| tool["outputSchema"].is_object()).count(), 106);
            }
        };
        let text = result["content"][0]["text"].as_str().expect("a text copy");
        assert!(result["structuredContent"] == expected && serde_json::from_str::<Value>(text).unwrap() == expected);
    }
}

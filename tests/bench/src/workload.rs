//! The requests that are timed, and the checking of every response.
//!
//! The first response is parsed and held against what the workload must give. Later ones are held against the first as
//! bytes, which keeps the client cheap enough not to be what is measured.

use std::io::Write;

use clap::ValueEnum;
use memchr::memmem;
use serde_json::{Value, json};

const STATELESS: &str = r#""_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":{"name":"bench","version":"1"}}"#;
/// JSON with every kind of escape, and raw text of two, three and four bytes a character.
const AWKWARD_TEXT: &str = r#""\"C:\\Users\\Zoë\"\tsaid\n\u00e9\u4e16\ud83d\ude00 Привет 世界 🦀\r\n\u0001""#;

pub const INITIALIZE: &str = r#"{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}"#;
pub const INITIALIZED: &str = r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Workload {
    /// Two integers in, one out
    Add,
    /// Rows in
    Ingest,
    /// Rows out
    Rows,
    /// tools/list of 106 tools
    List,
    /// An async tool that sleeps for a millisecond
    Wait,
    /// `ingest` of non-ASCII and escape-heavy text
    TextIn,
    /// `ingest` with every number and boolean sent as a string
    Repair,
    /// Lines of non-ASCII and escape-heavy text out
    TextOut,
    /// `add` as a plain `fn`
    Plain,
    /// `add`, deprecated, with the SQLite log on
    Deprecated,
}

/// Writes one workload's requests and checks one server's responses.
pub struct Script {
    workload: Workload,
    /// The `_meta` member and its comma, or nothing.
    meta: String,
    /// Unless they vary.
    arguments: String,
    rows: u64,
    /// What follows the id in a right response.
    verified: Option<Vec<u8>>,
}

fn rows(count: u64, workload: Workload) -> String {
    let quote = if workload == Workload::Repair { "\"" } else { "" };
    let row = |id: u64| {
        let (score, active) = (id as f64 * 0.5 + 0.25, id.is_multiple_of(2));
        let name = if workload == Workload::TextIn { AWKWARD_TEXT.to_owned() } else { format!(r#""User {id}""#) };
        format!(
            r#"{{"id":{quote}{id}{quote},"name":{name},"email":"user{id}@example.com","score":{quote}{score}{quote},"active":{quote}{active}{quote}}}"#
        )
    };
    format!(r#"{{"rows":[{}]}}"#, (0..count).map(row).collect::<Vec<_>>().join(","))
}

impl Workload {
    /// Whether its tool is in `bench_extras`.
    pub fn is_extra(self) -> bool {
        matches!(self, Self::TextOut | Self::Plain | Self::Deprecated)
    }

    /// rmcp repairs no arguments.
    pub fn has_peer(self) -> bool {
        !self.is_extra() && self != Self::Repair
    }

    fn tool(self) -> Option<&'static str> {
        Some(match self {
            Self::Add => "add",
            Self::Ingest | Self::TextIn | Self::Repair => "ingest",
            Self::Rows => "rows",
            Self::List => return None,
            Self::Wait => "nap",
            Self::TextOut => "repeat",
            Self::Plain => "plain_add",
            Self::Deprecated => "old_add",
        })
    }

    fn adds(self) -> bool {
        matches!(self, Self::Add | Self::Plain | Self::Deprecated)
    }

    /// The HTTP headers that go with its requests under 2026-07-28.
    pub fn stateless_headers(self) -> String {
        let method = self.tool().map_or("tools/list".to_owned(), |tool| format!("tools/call\r\nMcp-Name: {tool}"));
        format!("MCP-Protocol-Version: 2026-07-28\r\nMcp-Method: {method}\r\n")
    }
}

impl Script {
    pub fn new(workload: Workload, count: u64, stateless: bool) -> Self {
        let meta = if stateless { format!(",{STATELESS}") } else { String::new() };
        let arguments = match workload {
            Workload::Ingest | Workload::TextIn | Workload::Repair => rows(count, workload),
            Workload::Rows => format!(r#"{{"count":{count}}}"#),
            Workload::TextOut => format!(r#"{{"line":{AWKWARD_TEXT},"count":{count}}}"#),
            Workload::Wait => r#"{"count":1}"#.to_owned(),
            Workload::Add | Workload::Plain | Workload::Deprecated | Workload::List => String::new(),
        };
        Self { workload, meta, arguments, rows: count, verified: None }
    }

    /// Appends request `id`, with no line break.
    pub fn request(&self, id: u64, out: &mut Vec<u8>) {
        let (meta, arguments) = (&self.meta, &self.arguments);
        let call = r#""method":"tools/call","params":{"name":"#;
        write!(out, r#"{{"jsonrpc":"2.0","id":{id},"#).unwrap();
        match self.workload.tool() {
            Some(tool) if self.workload.adds() => {
                write!(out, r#"{call}"{tool}","arguments":{{"a":{id},"b":7}}{meta}}}}}"#)
            }
            Some(tool) => write!(out, r#"{call}"{tool}","arguments":{arguments}{meta}}}}}"#),
            None => write!(out, r#""method":"tools/list","params":{{{}}}}}"#, meta.trim_start_matches(',')),
        }
        .unwrap();
    }

    /// Panics unless `response` is right.
    pub fn check(&mut self, response: &[u8]) {
        let after = response.strip_prefix(br#"{"jsonrpc":"2.0","id":"#).expect("a response starts with its id");
        let (id, rest) = after.split_at(memchr::memchr(b',', after).expect("a response has a result"));
        let id: u64 = std::str::from_utf8(id).ok().and_then(|id| id.parse().ok()).expect("the id is an integer");
        let holds = match &self.verified {
            None => {
                self.verify(id, &serde_json::from_slice::<Value>(response).expect("a response is JSON")["result"]);
                self.verified = Some(rest.to_vec());
                true
            }
            Some(_) if self.workload.adds() => {
                memmem::find(rest, format!(r#""sum":{}}}"#, id + 7).as_bytes()).is_some()
            }
            Some(verified) => verified == rest,
        };
        assert!(holds, "a wrong response: {:.300}", String::from_utf8_lossy(response));
    }

    fn verify(&self, id: u64, result: &Value) {
        let parse = |json: &str| serde_json::from_str::<Value>(json).unwrap();
        let expected = match self.workload {
            Workload::Add | Workload::Plain => json!({ "sum": id + 7 }),
            Workload::Deprecated => json!({ "sum": id + 7, "_deprecation": result["content"][1]["text"] }),
            Workload::Ingest | Workload::TextIn | Workload::Repair => json!({ "count": self.rows }),
            Workload::Rows => parse(&rows(self.rows, self.workload)),
            Workload::TextOut => json!({ "lines": vec![parse(AWKWARD_TEXT); self.rows as usize] }),
            Workload::Wait => parse(&self.arguments),
            Workload::List => {
                let tools = result["tools"].as_array().expect("a list of tools");
                return assert_eq!(tools.iter().filter(|tool| tool["outputSchema"].is_object()).count(), 106);
            }
        };
        let text = result["content"][0]["text"].as_str().expect("a text copy");
        assert!(result["structuredContent"] == expected && parse(text) == expected, "{:.300}", result.to_string());
    }
}

//! A client of a server in this process, speaking the real protocol.

use std::ops::Deref;
use std::sync::Arc;

use serde_json::{Value, json};
use tablepro_runtime::{TestClient, TestReply};
use tablepro_tools::access::{Answer, Approver, Grant, Question};
use tablepro_tools::app::{App, Options};
use tablepro_tools::connection::Connection;
use tablepro_tools::gate::Gate;
use tablepro_tools::home::Home;

use super::Scratch;

/// Passes its connection's id to every tool that it is asked to `try_tool`.
pub struct Client {
    inner: TestClient,
    pub id: String,
}

/// The approver of a server with no way to reach a person.
pub struct Unattended;

#[async_trait::async_trait]
impl Approver for Unattended {
    async fn ask(&self, _: Question<'_>) -> Answer {
        Answer::NoOneToAsk("Save the connection with `--ai-policy alwaysAllow`.".into())
    }
}

pub fn connection(address: &str, writable: bool) -> Connection {
    Connection::from_address(address.parse().unwrap(), writable)
}

impl Client {
    pub fn reading(scratch: &Scratch) -> Self {
        Self::of(scratch, vec![connection(&scratch.address(), false)], Arc::new(Unattended))
    }

    pub fn writing(scratch: &Scratch) -> Self {
        Self::of(scratch, vec![connection(&scratch.address(), true)], Arc::new(Unattended))
    }

    /// A client of the first of `connections`. Results are limited to a megabyte.
    pub fn of(scratch: &Scratch, connections: Vec<Connection>, approver: Arc<dyn Approver>) -> Self {
        let id = connections[0].id.to_string();
        let options = Options {
            max_result_bytes: 1_000_000,
            export_folder: scratch.downloads(),
            keeps_history: true,
            ..Options::default()
        };
        let home = Home::at(scratch.home());
        let (app, gate) = (App::new(&home, connections, approver, options), Gate::open(&home));
        Self { inner: TestClient::new(tablepro_tools::equip(tablepro_tools::server(), app, gate, true)), id }
    }

    /// Another session of the same server.
    pub fn another(&self) -> Self {
        Self { inner: self.inner.another(), id: self.id.clone() }
    }

    pub fn granted(&self, grant: Grant) -> Self {
        Self { inner: self.inner.another().caller(grant.into_caller("token")), id: self.id.clone() }
    }

    pub async fn try_tool(&self, tool: &str, mut arguments: Value) -> TestReply {
        arguments["connection_id"] = self.id.as_str().into();
        self.call(tool, arguments).await
    }

    pub async fn tool(&self, tool: &str, arguments: Value) -> Value {
        let reply = self.try_tool(tool, arguments.clone()).await;
        assert!(!reply.is_error(), "{tool} {arguments}: {}", reply.text());
        reply.structured().clone()
    }

    pub async fn try_query(&self, sql: &str) -> TestReply {
        self.try_tool("execute_query", json!({ "query": sql })).await
    }

    pub async fn query(&self, sql: &str) -> Value {
        self.tool("execute_query", json!({ "query": sql })).await
    }

    pub async fn rows(&self, sql: &str) -> Value {
        self.query(sql).await["rows"].take()
    }

    pub async fn resource(&self, uri: &str) -> Value {
        let reply = self.read(uri).await;
        assert!(!reply.is_error(), "{uri}: {}", reply.text());
        serde_json::from_str(&reply.text()).unwrap()
    }
}

impl Deref for Client {
    type Target = TestClient;

    fn deref(&self) -> &TestClient {
        &self.inner
    }
}

#[track_caller]
pub fn assert_refused(reply: &TestReply, code: i64, words: &str) {
    assert!(reply.rpc_code() == Some(code) && reply.text().contains(words), "{:?}: {}", reply.rpc_code(), reply.text());
}

//! Clients over HTTP: of MCP, and of the console's API.

use std::time::Duration;

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request};

use super::{Running, eventually};

pub struct Reply {
    pub status: u16,
    headers: HeaderMap,
    /// A string, if it is not JSON.
    pub body: Value,
}

pub fn request(method: &str, url: &str, headers: &[(&str, &str)], body: &str) -> Reply {
    let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
    let agent = config.timeout_global(Some(Duration::from_secs(60))).build().new_agent();
    let usual = [("Content-Type", "application/json"), ("Accept", "application/json, text/event-stream")];
    let request = Request::builder().method(method).uri(url);
    let request = usual.iter().chain(headers).fold(request, |request, (name, value)| request.header(*name, *value));
    let response =
        if method == "POST" { agent.run(request.body(body).unwrap()) } else { agent.run(request.body(()).unwrap()) };
    let (head, mut body) = response.unwrap().into_parts();
    let text = body.read_to_string().unwrap();
    // A slow call is answered on a stream, whose last event is the response.
    let json = text.lines().rev().find_map(|line| line.strip_prefix("data:")).unwrap_or(&text);
    Reply {
        status: head.status.as_u16(),
        headers: head.headers,
        body: serde_json::from_str(json).unwrap_or(text.into()),
    }
}

impl Reply {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// The status, and the code and message of the JSON-RPC error.
    pub fn rejection(&self) -> (u16, i64, &str) {
        let error = &self.body["error"];
        (self.status, error["code"].as_i64().unwrap_or_default(), error["message"].as_str().unwrap_or_default())
    }
}

pub struct Session {
    url: String,
    authorization: String,
    id: String,
}

impl Session {
    pub fn initialize(origin: &str, headers: &[(&str, &str)]) -> Reply {
        let hello = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
        let message = json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello });
        request("POST", &format!("{origin}/mcp"), headers, &message.to_string())
    }

    pub fn open(origin: &str, token: &str) -> Self {
        let authorization = format!("Bearer {token}");
        let reply = Self::initialize(origin, &[("Authorization", &authorization)]);
        assert_eq!(reply.status, 200, "{}", reply.body);
        let session = Self { url: format!("{origin}/mcp"), authorization, id: reply.header("Mcp-Session-Id").into() };
        assert_eq!(session.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })).status, 202);
        session
    }

    fn send(&self, message: &Value) -> Reply {
        let headers = [("Authorization", &*self.authorization), ("Mcp-Session-Id", &self.id)];
        request("POST", &self.url, &headers, &message.to_string())
    }

    pub fn request(&self, method: &str, params: Value) -> Reply {
        self.send(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }))
    }

    /// The whole response to a call.
    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({ "name": tool, "arguments": arguments })).body
    }

    #[track_caller]
    pub fn result(&self, tool: &str, arguments: Value) -> Value {
        let mut response = self.call(tool, arguments);
        assert!(response["result"]["structuredContent"].is_object(), "{response}");
        response["result"]["structuredContent"].take()
    }

    pub fn query(&self, connection: &str, sql: &str) -> Value {
        self.call("execute_query", json!({ "connection_id": connection, "query": sql }))
    }
}

pub struct Console {
    pub process: Running,
    pub origin: String,
    pub secret: String,
}

impl Console {
    pub fn send(&self, method: &str, path: &str, body: &Value) -> Reply {
        let authorization = format!("Bearer {}", self.secret);
        request(method, &format!("{}/api/{path}", self.origin), &[("Authorization", &authorization)], &body.to_string())
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        let reply = self.send("GET", path, &Value::Null);
        assert_eq!(reply.status, 200, "{}", reply.body);
        reply.body
    }

    /// The oldest question, once there is one.
    #[track_caller]
    pub fn question(&self) -> Value {
        eventually("a question came", || self.get("overview")["approvals"].get(0).cloned())
    }

    /// Answers the oldest question, once there is one, and returns it.
    #[track_caller]
    pub fn answer(&self, decision: Value) -> Value {
        let question = self.question();
        assert_eq!(
            self.send("POST", &format!("approvals/{}", question["id"].as_str().unwrap()), &decision).status,
            200
        );
        question
    }
}

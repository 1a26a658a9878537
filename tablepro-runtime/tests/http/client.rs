//! A client that sends exactly what a test tells it to, each request on a connection of its own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use serde_json::{Value, json};

use crate::catalog::Served;

#[derive(Clone)]
pub struct Client {
    address: SocketAddr,
    headers: Vec<(String, String)>,
}

/// A request that has been sent.
pub struct Sent(pub BufReader<TcpStream>);

/// A response whose head has been read.
pub struct Reply {
    pub status: u16,
    headers: Vec<(String, String)>,
    pub stream: BufReader<TcpStream>,
    unread: String,
}

pub fn connect(address: SocketAddr) -> TcpStream {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(Duration::from_mins(1))).unwrap();
    stream
}

pub fn request(method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": 7, "method": method, "params": params })
}

pub fn hello(revision: &str) -> Value {
    request("initialize", json!({ "protocolVersion": revision, "capabilities": { "roots": {} } }))
}

impl Served {
    pub fn client(&self) -> Client {
        let client = Client { address: self.address, headers: Vec::new() }.with("Host", &self.address.to_string());
        client.with("Content-Type", "application/json").with("Accept", "application/json, text/event-stream")
    }

    pub fn session(&self) -> Client {
        self.client().open("2025-11-25")
    }

    pub fn stateless(&self) -> Client {
        self.client().with("MCP-Protocol-Version", "2026-07-28")
    }
}

impl Client {
    pub fn without(&self, name: &str) -> Self {
        Self { address: self.address, headers: self.headers.iter().filter(|(key, _)| key != name).cloned().collect() }
    }

    pub fn with(&self, name: &str, value: &str) -> Self {
        let mut client = self.without(name);
        client.headers.push((name.to_owned(), value.to_owned()));
        client
    }

    pub fn bearer(&self, token: &str) -> Self {
        self.with("Authorization", &format!("Bearer {token}"))
    }

    /// Opens a session, and gives a client that is in it.
    pub fn open(&self, revision: &str) -> Self {
        let reply = self.post(&hello(revision));
        let client = self.with("Mcp-Session-Id", reply.header("mcp-session-id").expect("a session"));
        assert_eq!(reply.json()["result"]["protocolVersion"], revision);
        assert_eq!(client.post(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })).status, 202);
        client
    }

    /// The head of a request, without the blank line.
    pub fn head(&self, method: &str, path: &str) -> String {
        let headers = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n"));
        format!("{method} {path} HTTP/1.1\r\n{}", headers.collect::<String>())
    }

    pub fn raw(&self, bytes: &str) -> Sent {
        let mut stream = connect(self.address);
        stream.write_all(bytes.as_bytes()).unwrap();
        Sent(BufReader::new(stream))
    }

    pub fn send(&self, method: &str, path: &str, body: &str) -> Sent {
        self.raw(&format!("{}Content-Length: {}\r\n\r\n{body}", self.head(method, path), body.len()))
    }

    pub fn fetch(&self, method: &str, path: &str) -> Reply {
        self.send(method, path, "").reply()
    }

    pub fn post(&self, message: &Value) -> Reply {
        self.send("POST", "/mcp", &message.to_string()).reply()
    }

    /// Sends a call in the form of the client's revision.
    pub fn start(&self, tool: &str, arguments: Value) -> Sent {
        let (mut client, mut meta) = (self.clone(), json!({ "progressToken": "p" }));
        if self.headers.iter().any(|(_, value)| value == "2026-07-28") {
            meta["io.modelcontextprotocol/protocolVersion"] = "2026-07-28".into();
            meta["io.modelcontextprotocol/clientCapabilities"] = json!({});
            for (name, value) in [("Mcp-Method", "tools/call"), ("Mcp-Name", tool)] {
                if self.headers.iter().all(|(key, _)| key != name) {
                    client = client.with(name, value);
                }
            }
        }
        let params = json!({ "name": tool, "arguments": arguments, "_meta": meta });
        client.send("POST", "/mcp", &request("tools/call", params).to_string())
    }

    pub fn call(&self, tool: &str) -> Reply {
        self.start(tool, json!({})).reply()
    }
}

impl Sent {
    pub fn reply(mut self) -> Reply {
        let mut lines = self.0.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let status = lines.next().expect("a response").split(' ').nth(1).unwrap().parse().unwrap();
        let header = |line: String| line.split_once(": ").map(|(name, value)| (name.to_owned(), value.to_owned()));
        let headers = lines.filter_map(header).collect();
        Reply { status, headers, stream: self.0, unread: String::new() }
    }

    /// Reads until the server closes the connection, and gives how many bytes came.
    pub fn until_closed(mut self) -> usize {
        let mut bytes = Vec::new();
        let ended = self.0.read_to_end(&mut bytes);
        assert!(ended.as_ref().err().is_none_or(|error| error.kind() == std::io::ErrorKind::ConnectionReset));
        bytes.len()
    }
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    fn read(&mut self, length: usize) -> String {
        let mut bytes = vec![0; length];
        self.stream.read_exact(&mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    pub fn body(&mut self) -> String {
        self.read(self.header("content-length").expect("a body of known length").parse().unwrap())
    }

    /// The next block of a stream, which may be a comment; `None` at its end.
    pub fn block(&mut self) -> Option<String> {
        assert_eq!(self.header("content-type"), Some("text/event-stream"));
        while !self.unread.contains("\n\n") {
            let size = self.stream.by_ref().lines().next().unwrap().unwrap();
            let chunk = self.read(usize::from_str_radix(&size, 16).unwrap() + 2);
            self.unread += chunk.strip_suffix("\r\n").filter(|data| !data.is_empty())?;
        }
        let block: String = self.unread.drain(..self.unread.find("\n\n").unwrap() + 2).collect();
        Some(block.trim_end().to_owned())
    }

    /// The next message of a stream.
    pub fn event(&mut self) -> Option<Value> {
        let block = std::iter::from_fn(|| self.block()).find(|block| block != ":")?;
        Some(block.strip_prefix("event: message\ndata: ").unwrap().parse().unwrap())
    }

    /// The JSON body, or the last message of a stream.
    pub fn json(mut self) -> Value {
        match self.header("content-type") {
            Some("application/json") => self.body().parse().unwrap(),
            _ => std::iter::from_fn(|| self.event()).last().expect("a message"),
        }
    }

    /// The text of a tool's result.
    pub fn text(self) -> String {
        let response = self.json();
        response["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {response}")).to_owned()
    }

    /// The status, and the code of the JSON-RPC error.
    pub fn refusal(self) -> (u16, i64) {
        (self.status, self.json()["error"]["code"].as_i64().expect("an error"))
    }
}

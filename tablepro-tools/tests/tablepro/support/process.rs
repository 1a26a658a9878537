//! The real program, on its command line and over stdio.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use super::Scratch;

/// `tablepro-mcp`, with the scratch folder as its home and no way to reach the user's keyring on Linux.
pub fn program(scratch: &Scratch) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tablepro-mcp"));
    command.current_dir(scratch.folder()).env("TABLEPRO_HOME", scratch.home()).env("HOME", scratch.folder());
    command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/no-bus", scratch.folder().display()));
    command.env_remove("PGPASSWORD").env_remove("MYSQL_PWD").env("TZ", "Asia/Kolkata").stdin(Stdio::null());
    command
}

pub struct Process {
    child: Child,
    replies: BufReader<ChildStdout>,
    /// The id of the first connection.
    pub id: String,
}

impl Process {
    /// Starts `serve --connect` on the scratch database.
    pub fn serve(scratch: &Scratch) -> Self {
        let mut command = program(scratch);
        command.args(["serve", "--connect", &scratch.address()]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        let mut process = Self { replies: BufReader::new(child.stdout.take().unwrap()), child, id: String::new() };
        let hello = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
        process.send(&json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello }));
        process.receive();
        process.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        let listed = process.call("list_connections", json!({}));
        process.id = listed["result"]["structuredContent"]["connections"][0]["id"].as_str().unwrap().into();
        process
    }

    /// The whole response to a call.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.begin(1, tool, arguments);
        self.receive()
    }

    pub fn begin(&mut self, id: u32, tool: &str, arguments: Value) {
        let params = json!({ "name": tool, "arguments": arguments });
        self.send(&json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params }));
    }

    pub fn send(&mut self, message: &Value) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes its stdin.
        let _ = self.child.wait();
    }
}

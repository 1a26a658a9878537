//! Starts `stdio_server`, and talks to it line by line.

use std::io::{BufRead, BufReader, Lines, Read, Seek, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_stdio_server"));
    command.args(arguments).env_remove("TABLEPRO_LOG");
    command
}

pub fn call(id: u64, tool: &str, arguments: &Value) -> String {
    format!(
        r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","params":{{"name":"{tool}","arguments":{arguments}}}}}"#
    )
}

pub struct Process {
    pub child: Child,
    pub stdin: Option<ChildStdin>,
    stdout: Lines<BufReader<ChildStdout>>,
    stderr: std::fs::File,
    /// The result of `initialize`.
    pub introduction: Value,
}

impl Process {
    pub fn start(arguments: &[&str]) -> Self {
        let stderr = tempfile::tempfile().unwrap();
        let mut child = command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr.try_clone().unwrap())
            .spawn()
            .unwrap();
        let (stdin, stdout) = (child.stdin.take(), BufReader::new(child.stdout.take().unwrap()).lines());
        let mut process = Self { child, stdin, stdout, stderr, introduction: Value::Null };
        let hello = json!({ "protocolVersion": "2025-11-25", "capabilities": { "roots": {} }, "clientInfo": { "name": "a\nb", "version": "1" } });
        process.introduction = process.request("initialize", &hello)["result"].take();
        process
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    pub fn call(&mut self, id: u64, tool: &str, arguments: &Value) {
        self.write(call(id, tool, arguments) + "\n");
    }

    /// Makes a request whose response must be the next message.
    pub fn request(&mut self, method: &str, params: &Value) -> Value {
        self.write(format!("{}\n", json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params })));
        let response = self.next();
        assert_eq!(response["id"], method);
        response
    }

    pub fn next(&mut self) -> Value {
        self.stdout.next().expect("another line").unwrap().parse().expect("nothing but JSON on stdout")
    }

    /// Waits for a clean exit, and gives the remaining messages by id, and all of stderr.
    pub fn wait(&mut self) -> (Vec<Value>, String) {
        let mut messages: Vec<Value> = self.stdout.by_ref().map(|line| line.unwrap().parse().unwrap()).collect();
        messages.sort_by_key(|message| message["id"].as_u64());
        assert!(self.child.wait().unwrap().success());
        let mut stderr = String::new();
        self.stderr.rewind().and_then(|()| self.stderr.read_to_string(&mut stderr)).unwrap();
        (messages, stderr)
    }

    /// Ends the input, and then does as [`Process::wait`].
    pub fn finish(mut self) -> (Vec<Value>, String) {
        self.stdin = None;
        self.wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

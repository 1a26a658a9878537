//! A client of a server's Streamable HTTP: one thread, and one request at a time on each of its connections.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::process::{Process, Program};
use crate::workload::{INITIALIZE, INITIALIZED, Script};

pub struct Client {
    pub process: Process,
    connections: Vec<Connection>,
    next_id: u64,
}

struct Connection {
    stream: TcpStream,
    /// The head of every request, but for its length.
    head: String,
    buffer: Vec<u8>,
    filled: usize,
    /// Where the body of the response lies, once its head has come.
    body: Option<Range<usize>>,
}

impl Client {
    /// `stateless` has the headers that a stateless request needs. Without it each connection opens a session.
    pub fn spawn(program: &Program, connections: u64, stateless: Option<&str>) -> Self {
        let child = program.serve().args(["--http", "127.0.0.1:0"]).stderr(Stdio::piped()).spawn();
        let mut process = Process(child.expect("the server is built"));
        let (mut line, mut stderr) = (String::new(), BufReader::new(process.0.stderr.take().unwrap()));
        stderr.read_line(&mut line).unwrap();
        std::thread::spawn(move || std::io::copy(&mut stderr, &mut std::io::sink()));
        let address = line.split('/').nth(2).unwrap_or_else(|| panic!("no URL in: {line}"));
        let connections = (0..connections).map(|_| Connection::open(address, stateless)).collect();
        Self { process, connections, next_id: 1 }
    }

    /// Keeps every connection busy for `duration`, waits for the last responses, and gives how many there were.
    pub fn drive(&mut self, script: &mut Script, duration: Duration) -> u64 {
        let (deadline, first_id) = (Instant::now() + duration, self.next_id);
        let (mut answered, mut message, mut request) = (0, Vec::new(), Vec::new());
        let watch = |connection: &Connection| libc::pollfd {
            fd: connection.stream.as_raw_fd(),
            events: libc::POLLIN,
            revents: 0,
        };
        let mut watched: Vec<_> = self.connections.iter().map(watch).collect();
        let mut send = |connection: &mut Connection, script: &Script, next_id: &mut u64| {
            message.clear();
            script.request(*next_id, &mut message);
            connection.send(&message, &mut request);
            *next_id += 1;
        };
        self.connections.iter_mut().for_each(|connection| send(connection, script, &mut self.next_id));
        while answered < self.next_id - first_id {
            // SAFETY: the pointer and the length are those of one live slice.
            assert!(unsafe { libc::poll(watched.as_mut_ptr(), watched.len() as libc::nfds_t, 10_000) } > 0);
            let sending = Instant::now() < deadline;
            for (connection, _) in self.connections.iter_mut().zip(&watched).filter(|(_, watch)| watch.revents != 0) {
                let Some(response) = connection.receive() else { continue };
                script.check(response);
                answered += 1;
                if sending {
                    send(connection, script, &mut self.next_id);
                }
            }
        }
        answered
    }
}

impl Connection {
    fn open(address: &str, stateless: Option<&str>) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        let head = format!(
            "POST /mcp HTTP/1.1\r\nHost: {address}\r\nContent-Type: application/json\r\n\
             Accept: application/json, text/event-stream\r\n{}",
            stateless.unwrap_or_default()
        );
        let mut connection = Self { stream, head, buffer: vec![0; 1 << 20], filled: 0, body: None };
        if stateless.is_none() {
            assert!(connection.exchange(INITIALIZE).contains(r#""protocolVersion":"2025-11-25""#));
            connection.head += "MCP-Protocol-Version: 2025-11-25\r\n";
            connection.exchange(INITIALIZED);
        }
        connection
    }

    fn exchange(&mut self, message: &str) -> String {
        self.send(message.as_bytes(), &mut Vec::new());
        loop {
            if let Some(response) = self.receive() {
                return String::from_utf8_lossy(response).into_owned();
            }
        }
    }

    fn send(&mut self, message: &[u8], request: &mut Vec<u8>) {
        request.clear();
        write!(request, "{}Content-Length: {}\r\n\r\n", self.head, message.len()).unwrap();
        request.extend_from_slice(message);
        self.stream.write_all(request).unwrap();
    }

    /// Reads once, and gives the body if that completes it.
    fn receive(&mut self) -> Option<&[u8]> {
        let read = self.stream.read(&mut self.buffer[self.filled..]).unwrap();
        assert!(read > 0, "the server closed the connection");
        self.filled += read;
        if self.body.is_none() {
            let mut headers = [httparse::EMPTY_HEADER; 16];
            let mut response = httparse::Response::new(&mut headers);
            let httparse::Status::Complete(start) = response.parse(&self.buffer[..self.filled]).unwrap() else {
                return None;
            };
            assert!(
                matches!(response.code, Some(200 | 202)),
                "{}",
                String::from_utf8_lossy(&self.buffer[..self.filled])
            );
            let header = |name: &str| {
                let header = response.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
                std::str::from_utf8(header.value).ok()
            };
            if let Some(id) = header("mcp-session-id") {
                self.head += &format!("Mcp-Session-Id: {id}\r\n");
            }
            let length: usize = header("content-length").expect("a JSON response").parse().unwrap();
            self.body = Some(start..start + length);
            self.buffer.resize(self.buffer.len().max(start + length), 0);
        }
        let body = self.body.take_if(|body| body.end <= self.filled)?;
        self.filled = 0;
        Some(&self.buffer[body])
    }
}

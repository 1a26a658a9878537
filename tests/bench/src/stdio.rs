//! A client of a server's stdin and stdout.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::process::{Process, Program};
use crate::workload::{INITIALIZE, INITIALIZED, Script};

pub struct Client {
    pub process: Process,
    pub input: File,
    pub output: Output,
    next_id: u64,
}

pub struct Output(BufReader<File>);

/// The end to read from, and the end to write to.
fn channel(sockets: bool) -> (OwnedFd, OwnedFd) {
    if sockets {
        UnixStream::pair().map(|(reader, writer)| (reader.into(), writer.into())).unwrap()
    } else {
        std::io::pipe().map(|(reader, writer)| (reader.into(), writer.into())).unwrap()
    }
}

impl Client {
    pub fn spawn(program: &Program, sockets: bool) -> Self {
        let ((stdin, input), (output, stdout)) = (channel(sockets), channel(sockets));
        let process = Process(program.serve().stdin(stdin).stdout(stdout).spawn().expect("the server is built"));
        Self {
            process,
            input: input.into(),
            output: Output(BufReader::with_capacity(1 << 20, output.into())),
            next_id: 1,
        }
    }

    pub fn initialize(&mut self) {
        self.send(INITIALIZE.as_bytes());
        assert_eq!(self.output.message().expect("a response")["result"]["protocolVersion"], "2025-11-25");
        self.send(INITIALIZED.as_bytes());
    }

    pub fn send(&mut self, message: &[u8]) {
        self.input.write_all(&[message, b"\n"].concat()).unwrap();
    }

    /// Keeps `in_flight` requests open for `duration`, waits for the last, and gives how many were answered.
    pub fn drive(&mut self, script: &mut Script, in_flight: u64, duration: Duration) -> u64 {
        let (deadline, first_id) = (Instant::now() + duration, self.next_id);
        let (mut answered, mut requests, mut partial) = (0, Vec::new(), Vec::new());
        loop {
            let sending = Instant::now() < deadline;
            while sending && self.next_id - first_id < answered + in_flight {
                script.request(self.next_id, &mut requests);
                requests.push(b'\n');
                self.next_id += 1;
            }
            if answered == self.next_id - first_id {
                return answered;
            }
            self.input.write_all(&requests).unwrap();
            requests.clear();

            let chunk = self.output.0.fill_buf().unwrap();
            assert!(!chunk.is_empty(), "the server ended");
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', chunk) {
                if partial.is_empty() {
                    script.check(&chunk[start..end]);
                } else {
                    partial.extend_from_slice(&chunk[start..end]);
                    script.check(&partial);
                    partial.clear();
                }
                (start, answered) = (end + 1, answered + 1);
            }
            partial.extend_from_slice(&chunk[start..]);
            let length = chunk.len();
            self.output.0.consume(length);
        }
    }
}

impl Output {
    /// The next line, which must be JSON; `None` once the server has ended.
    pub fn message(&mut self) -> Option<Value> {
        let line = self.0.by_ref().lines().next()?.unwrap();
        Some(serde_json::from_str(&line).unwrap_or_else(|_| panic!("a stray line on stdout: {line}")))
    }
}

//! Talks to a server that it starts, and keeps what the server prints in case that explains a failure.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{self, Child, ChildStdin, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::family;
use crate::transport::{Deadline, MOST_BYTES, Transport, answers, method, reply_to};

/// How long a server has to exit by itself once its input is closed.
const GRACE: Duration = Duration::from_millis(500);
const KEPT_LINES: usize = 30;
const KEPT_CHARACTERS: usize = 500;

enum Event {
    Out(Vec<u8>),
    Err(Vec<u8>),
    /// Standard output ended, with whether it had passed the limit.
    Closed(bool),
}

pub struct Stdio {
    child: Child,
    input: Option<Sender<String>>,
    events: Receiver<Event>,
    printed: VecDeque<String>,
    deadline: Deadline,
    /// Whether a notification was sent. Some servers answer one, without an id, and that answers no later request.
    has_notified: bool,
}

impl Stdio {
    pub fn start<'a>(mut words: impl Iterator<Item = &'a OsString>, deadline: Deadline) -> Result<Self, String> {
        let (program, pipe) = (words.next().ok_or("the command is empty")?, process::Stdio::piped);
        let started = family::spawn(Command::new(program).args(words).stdin(pipe()).stdout(pipe()).stderr(pipe()));
        let mut child = started.map_err(|error| format!("cannot start `{}`: {error}", program.display()))?;
        let (Some(stdin), Some(stdout), Some(stderr)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        // Each pipe has its own thread, so that a server which stops reading or never writes cannot outlast the deadline.
        let ((input, lines), (out, events)) = (mpsc::channel(), mpsc::sync_channel(64));
        let err = out.clone();
        thread::spawn(move || write_lines(stdin, &lines));
        thread::spawn(move || read_lines(stderr, &err, Event::Err));
        thread::spawn(move || out.send(Event::Closed(read_lines(stdout, &out, Event::Out))));
        Ok(Self { child, input: Some(input), events, printed: VecDeque::new(), deadline, has_notified: false })
    }

    /// Stops the server, and returns lines that tell how it ended and what it printed.
    pub fn last_words(&mut self) -> String {
        let status = self.stop().filter(|status| !status.success());
        let mut words = status.map(|status| format!("\nit ended with {status}")).unwrap_or_default();
        if !self.printed.is_empty() {
            words += "\nthe server printed:";
        }
        self.printed.iter().fold(words, |words, line| words + "\n  " + line)
    }

    /// How the server ended, if it did so by itself.
    fn stop(&mut self) -> Option<process::ExitStatus> {
        drop(self.input.take()?);
        let start = Instant::now();
        let mut status = None;
        while start.elapsed() < GRACE {
            match self.events.recv_timeout(Duration::from_millis(5)) {
                Ok(Event::Out(line) | Event::Err(line)) => self.keep(&line),
                Err(RecvTimeoutError::Disconnected) if status.is_some() => break,
                Err(RecvTimeoutError::Disconnected) => thread::sleep(Duration::from_millis(1)),
                _ => {}
            }
            status = self.child.try_wait().ok().flatten();
        }
        family::kill(&mut self.child);
        status
    }

    fn keep(&mut self, line: &[u8]) {
        if self.printed.len() == KEPT_LINES {
            self.printed.pop_front();
        }
        self.printed.push_back(String::from_utf8_lossy(line.trim_ascii_end()).chars().take(KEPT_CHARACTERS).collect());
    }

    /// A server that no longer reads is noticed when it gives no answer.
    fn write(&self, message: &Value) {
        self.input.iter().for_each(|input| _ = input.send(format!("{message}\n")));
    }
}

impl Transport for Stdio {
    fn send(&mut self, request: &Value, _: Option<&str>) -> Result<Option<Value>, String> {
        self.write(request);
        self.has_notified |= request.get("id").is_none();
        while request.get("id").is_some() {
            match self.events.recv_timeout(self.deadline.left(request)?) {
                Ok(Event::Out(line)) => {
                    match serde_json::from_slice::<Value>(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line)) {
                        Ok(message) if self.has_notified && message["id"].is_null() => self.keep(&line),
                        Ok(message) if answers(&message, request) => return Ok(Some(message)),
                        Ok(message) if let Some(reply) = reply_to(&message) => self.write(&reply),
                        Err(error) if error.to_string().starts_with("recursion limit") => {
                            return Err("the server sent a message that nests more than 128 levels deep".to_owned());
                        }
                        _ => self.keep(&line),
                    }
                }
                Ok(Event::Err(line)) => self.keep(&line),
                Ok(Event::Closed(true)) => return Err(format!("the server sent more than {} MiB", MOST_BYTES >> 20)),
                Err(RecvTimeoutError::Timeout) => return Err(self.deadline.missed(request)),
                Ok(Event::Closed(false)) | Err(RecvTimeoutError::Disconnected) => {
                    return Err(format!("the server stopped before it answered `{}`", method(request)));
                }
            }
        }
        Ok(None)
    }
}

impl Drop for Stdio {
    fn drop(&mut self) {
        self.stop();
    }
}

fn write_lines(mut stdin: ChildStdin, lines: &Receiver<String>) -> io::Result<()> {
    lines.iter().try_for_each(|line| stdin.write_all(line.as_bytes()))
}

/// Passes lines on until the pipe ends, and says whether it was the limit that ended it.
fn read_lines(pipe: impl Read, events: &SyncSender<Event>, event: fn(Vec<u8>) -> Event) -> bool {
    let mut reader = BufReader::new(pipe).take(MOST_BYTES);
    _ = (&mut reader).split(b'\n').map_while(Result::ok).try_for_each(|line| events.send(event(line)));
    reader.limit() == 0
}

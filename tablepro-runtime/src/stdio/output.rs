//! Writes whole lines, gathering small ones into one write.
//!
//! Writes block. That is the back-pressure: while the client does not read, nothing more is read from it.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::protocol::Response;
use crate::session::Outlet;
use crate::sync::lock;

const BUFFER_BYTES: usize = 32 << 10;

pub(super) struct Output {
    writer: Mutex<BufWriter<File>>,
    broken: AtomicBool,
}

impl Output {
    pub(super) fn new(file: File) -> Self {
        Self { writer: Mutex::new(BufWriter::with_capacity(BUFFER_BYTES, file)), broken: AtomicBool::new(false) }
    }

    /// Queues `response`, by way of `scratch`. Someone must flush.
    pub(super) fn queue(&self, response: Response, scratch: &mut Vec<u8>) {
        scratch.clear();
        response.write(scratch);
        self.queue_line(scratch);
    }

    fn queue_line(&self, line: &mut Vec<u8>) {
        line.push(b'\n');
        self.note(lock(&self.writer).write_all(line).is_ok());
    }

    pub(super) fn flush(&self) {
        self.note(lock(&self.writer).flush().is_ok());
    }

    fn note(&self, written: bool) {
        if !written {
            self.broken.store(true, Ordering::Relaxed);
        }
    }

    /// Whether the client has closed its end.
    pub(super) fn is_broken(&self) -> bool {
        self.broken.load(Ordering::Relaxed)
    }

    /// Whether a write is under way, and so perhaps held up by the client.
    pub(super) fn is_busy(&self) -> bool {
        self.writer.try_lock().is_err()
    }
}

impl Outlet for Output {
    fn send(&self, mut message: Vec<u8>) -> bool {
        self.queue_line(&mut message);
        self.flush();
        !self.is_broken()
    }
}

//! The threads that read requests and run them.
//!
//! One thread at a time attends the input. It reads a request, leaves the input, runs the request itself and comes
//! back, so a light call crosses no thread. Only a future that has to wait becomes a tokio task.
//!
//! Another thread is called to the input when a function is known to be slow, when a heavy one leaves a core idle and
//! more requests have arrived, or when the watchdog finds the input left alone. Whoever comes back to find the input
//! attended retires.

use std::pin::Pin;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio::sync::Notify;

use super::cost::{Cost, Weight};
use super::input::{Input, Line};
use super::output::Output;
use crate::Service;
use crate::protocol::{self, Arrival, Pending, Step};
use crate::session::{Peer, Session};
use crate::spare::KEPT_BYTES;
use crate::sync::{lock, spawn, spawn_thread};

/// A message this long is worth another core just to parse.
const LARGE_BYTES: usize = 16 << 10;
/// The input is handed on after being left alone for one or two of these.
const TICK: Duration = Duration::from_millis(2);
/// How much the calls that threads are running may be expected to write, before the next one waits for them.
const EXPECTED_BYTES: usize = 16 << 20;
/// The longest that the input waits for room. Any longer would leave cancellations and pings unread.
const PATIENCE_MILLIS: u32 = 100;

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

pub(super) struct Crew {
    pub(super) peer: Peer,
    output: Arc<Output>,
    runtime: Handle,
    input: Mutex<Input>,
    attended: AtomicBool,
    /// How many times the input has been left.
    departures: AtomicU64,
    threads: AtomicUsize,
    /// Messages that were read and whose response is not yet queued.
    unanswered: AtomicUsize,
    refusing: AtomicBool,
    /// By `Entry::index`.
    costs: Vec<Cost>,
    /// The index of the function that the input was last left for.
    latest: AtomicUsize,
    expected_bytes: AtomicUsize,
    /// Threads that are waiting for room. One with a large message has left the input, but is not to be relieved.
    pausing: AtomicUsize,
    watchdog_sleeps: AtomicBool,
    alarm: Notify,
}

/// One thread's buffers.
#[derive(Default)]
struct Desk {
    line: Vec<u8>,
    response: Vec<u8>,
}

impl Crew {
    pub(super) fn new(service: &Service, runtime: Handle, input: Input, output: Output) -> Arc<Self> {
        let (session, output) = (Session::lasting(service), Arc::new(output));
        session.attach(output.clone());
        Arc::new(Self {
            peer: Peer { session, outlet: output.clone(), caller: None },
            output,
            runtime,
            input: Mutex::new(input),
            attended: AtomicBool::new(false),
            departures: AtomicU64::new(0),
            threads: AtomicUsize::new(0),
            unanswered: AtomicUsize::new(0),
            refusing: AtomicBool::new(false),
            costs: service.registry().all().iter().map(|_| Cost::default()).collect(),
            latest: AtomicUsize::new(0),
            expected_bytes: AtomicUsize::new(0),
            pausing: AtomicUsize::new(0),
            watchdog_sleeps: AtomicBool::new(false),
            alarm: Notify::new(),
        })
    }

    /// Calls another thread to the input.
    pub(super) fn recruit(self: &Arc<Self>) {
        self.threads.fetch_add(1, Ordering::Relaxed);
        let crew = Arc::clone(self);
        spawn_thread(
            &self.runtime,
            Box::new(move || {
                let mut desk = Desk::default();
                while !crew.attended.swap(true, Ordering::SeqCst) && crew.serve_next(&mut desk) {
                    if desk.line.capacity().max(desk.response.capacity()) > KEPT_BYTES {
                        desk = Desk::default();
                    }
                }
                crew.output.flush();
                crew.threads.fetch_sub(1, Ordering::Relaxed);
            }),
        );
    }

    pub(super) fn is_idle(&self) -> bool {
        self.unanswered.load(Ordering::SeqCst) == 0
    }

    /// Stops the calls in flight, and answers each with an error.
    pub(super) fn abandon(&self) {
        for context in self.peer.session.abandon() {
            let response =
                protocol::abandoned(Some(&context.request().id), "the server stopped before this call finished");
            self.output.queue(response, &mut Vec::new());
        }
        self.output.flush();
    }

    /// Serves one message. At the end of input it gives false, and the input stays attended for good.
    fn serve_next(self: &Arc<Self>, desk: &mut Desk) -> bool {
        // A burst of short calls is slowed, not refused. Once waiting has failed, refusals are quick.
        let has_room = || !self.peer.session.service().is_full();
        let has_room = if self.refusing.load(Ordering::Relaxed) { has_room() } else { self.wait_until(has_room) };
        self.refusing.store(!has_room, Ordering::Relaxed);

        let mut input = lock(&self.input);
        let line = if self.output.is_broken() { None } else { input.read(&mut desk.line, || self.output.flush()) };
        let more = input.has_more();
        drop(input);
        let Some(line) = line else {
            self.peer.session.close();
            self.peer.session.service().stop();
            return false;
        };
        self.unanswered.fetch_add(1, Ordering::SeqCst);

        // Messages are taken in before the input is left, so that a cancellation cannot overtake its call. A large one
        // gives that up for speed, unless it may be the handshake that all later ones depend on.
        let large = desk.line.len() >= LARGE_BYTES
            && (self.peer.session.revision().is_some()
                || memchr::memmem::find(&desk.line, b"\"initialize\"").is_none());
        if large {
            self.leave(more && self.has_idle_core());
        }
        let step = match line {
            Line::Whole if desk.line.trim_ascii().is_empty() => Step::Nothing,
            Line::Whole => protocol::receive(&self.peer, &desk.line, Arrival { headers: None, may_block: true }),
            Line::Cut(at) => Step::Ready(protocol::oversized(&self.peer.session, &desk.line[..at], &desk.line[at..])),
        };
        let unknown = Cost::default();
        let cost = match &step {
            Step::Later(Pending { entry: Some(entry), .. }) => {
                self.latest.store(entry.index, Ordering::Relaxed);
                &self.costs[entry.index]
            }
            _ => &unknown,
        };
        let (weight, bytes) = (cost.weight(), self.reserve(cost));
        if !large {
            self.leave(weight == Weight::Slow || (weight == Weight::Heavy && more && self.has_idle_core()));
        }

        let response = match step {
            Step::Nothing => None,
            Step::Ready(response) => Some(response),
            Step::Later(pending) => self.start(pending, cost),
        };
        cost.ended(response.map(|response| {
            self.output.queue(response, &mut desk.response);
            desk.response.len()
        }));
        // The client can work on this response while we work on the next.
        if (large || weight > Weight::Light) && *CORES > 1 {
            self.output.flush();
        }
        self.expected_bytes.fetch_sub(bytes, Ordering::Relaxed);
        self.unanswered.fetch_sub(1, Ordering::SeqCst);
        true
    }

    /// Waits for room for a call's response, and gives the bytes that it takes of it.
    fn reserve(&self, cost: &Cost) -> usize {
        // A thread for each of many huge results would only hold them all in memory at once.
        if cost.is_one_trial_too_many() {
            self.wait_until(|| cost.is_known());
        }
        let bytes = cost.response_bytes();
        self.wait_until(|| bytes <= LARGE_BYTES || self.expected_bytes.load(Ordering::Relaxed) < EXPECTED_BYTES);
        self.expected_bytes.fetch_add(bytes, Ordering::Relaxed);
        bytes
    }

    /// Polls `pending` once here. If that does not finish it, a task does, and sends the response.
    fn start(self: &Arc<Self>, mut pending: Pending, cost: &Cost) -> Option<protocol::Response> {
        let started = Instant::now();
        let polled = Pin::new(&mut pending).poll(&mut std::task::Context::from_waker(Waker::noop()));
        cost.took(started.elapsed());
        if let Poll::Ready(response) = polled {
            return response;
        }
        self.unanswered.fetch_add(1, Ordering::SeqCst);
        let crew = Arc::clone(self);
        spawn(
            &self.runtime,
            Box::pin(async move {
                if let Some(response) = pending.await {
                    crew.output.queue(response, &mut Vec::new());
                    crew.output.flush();
                }
                crew.unanswered.fetch_sub(1, Ordering::SeqCst);
            }),
        );
        None
    }

    fn has_idle_core(&self) -> bool {
        self.threads.load(Ordering::Relaxed) < *CORES
    }

    fn leave(self: &Arc<Self>, relieved: bool) {
        if relieved {
            // If the client has stopped reading this blocks, and no more threads pile up behind it.
            self.output.flush();
        }
        self.departures.fetch_add(1, Ordering::Relaxed);
        self.attended.store(false, Ordering::SeqCst);
        if relieved {
            self.recruit();
        }
        if self.watchdog_sleeps.load(Ordering::SeqCst) && self.watchdog_sleeps.swap(false, Ordering::SeqCst) {
            self.alarm.notify_one();
        }
    }

    /// False if patience ran out first.
    fn wait_until(&self, holds: impl Fn() -> bool) -> bool {
        holds() || self.pause_until(&holds)
    }

    #[cold]
    fn pause_until(&self, holds: &dyn Fn() -> bool) -> bool {
        self.pausing.fetch_add(1, Ordering::Relaxed);
        let held = (0..PATIENCE_MILLIS).any(|_| {
            // Time that a stalled client makes us spend here does not count: the calls are not to blame for it.
            self.output.flush();
            std::thread::sleep(Duration::from_millis(1));
            holds()
        });
        self.pausing.fetch_sub(1, Ordering::Relaxed);
        held
    }

    /// Calls a thread to the input whenever a function overstays. It sleeps while no requests come, and never ends.
    pub(super) async fn watch(self: Arc<Self>) {
        loop {
            let before = self.departures.load(Ordering::Relaxed);
            tokio::time::sleep(TICK).await;
            if self.departures.load(Ordering::Relaxed) != before {
                continue;
            }
            self.watchdog_sleeps.store(true, Ordering::SeqCst);
            if self.attended.load(Ordering::SeqCst) {
                self.alarm.notified().await;
            } else if !self.output.is_busy() && self.pausing.load(Ordering::Relaxed) == 0 {
                self.costs.get(self.latest.load(Ordering::Relaxed)).inspect(|cost| cost.overstayed());
                self.recruit();
            }
        }
    }
}

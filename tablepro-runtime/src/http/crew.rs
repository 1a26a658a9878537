//! The threads that run connections.
//!
//! A thread waits on the sockets, leaves them, and runs what has become ready itself, so a light call crosses no
//! thread. Tokio's own workers would do the same, but a function that blocks one of them can leave the sockets unwatched
//! for as long. Here a function holds only its thread: another is called when there is enough work for a second core,
//! before a function that is known to be slow, and when the watchdog sees nothing move.

use std::cell::Cell;
use std::collections::VecDeque;
use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use async_task::{Runnable, Task};
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::Notify;

use crate::Service;
use crate::protocol::{Pending, Response};
use crate::registry::Entry;
use crate::signature::Source;
use crate::sync::{BoxFuture, lock, spawn_thread};

/// This much work is worth waking another core for.
const HEAVY_NANOS: u64 = 30_000;
/// A function that last took this long is not made to wait its turn for a core, since it may not need one.
const SLOW_MICROS: u32 = 1000;
/// More threads are called when no task has started for one or two of these.
const TICK: Duration = Duration::from_millis(2);
/// Tasks that keep waking themselves cannot keep the sockets from being looked at for longer than this many runs.
const RUNS_BETWEEN_LOOKS: u64 = 61;
/// Reading the clock around every run would show in the cost of a light call.
const RUNS_BETWEEN_TIMINGS: u64 = 5;

thread_local! {
    /// Whether this thread is waiting on the sockets.
    static ATTENDING: Cell<bool> = const { Cell::new(false) };
}

pub(super) struct Crew {
    state: Arc<Mutex<State>>,
    /// Only ever used to wait on the sockets. It is `None` only while being dropped.
    reactor: Option<Runtime>,
    /// Where threads come from, and where functions find their timers and spawn their tasks.
    runtime: Handle,
    cores: usize,
    connections: AtomicUsize,
    /// How many microseconds the first poll of each function last took, by its index.
    costs: Vec<AtomicU32>,
    alarm: Notify,
}

#[derive(Default)]
struct State {
    ready: VecDeque<Runnable>,
    attended: bool,
    attendant: Option<Waker>,
    /// The threads that are thought to be running. Starting a new shift writes them all off.
    active: usize,
    shift: u64,
    runs: u64,
    /// A moving average of the time that a run takes.
    run_nanos: u64,
    watchdog_sleeps: bool,
    dismissed: bool,
}

impl Crew {
    pub(super) fn begin(service: &Service) -> io::Result<Arc<Self>> {
        let state = Arc::new(Mutex::new(State::default()));
        let unparked = Arc::clone(&state);
        // Waking the attendant while it is still parked would cost a system call, so it wakes itself just afterwards.
        let wake = move || lock(&unparked).attendant.take().into_iter().for_each(Waker::wake);
        let crew = Arc::new(Self {
            state,
            reactor: Some(Builder::new_current_thread().enable_io().on_thread_unpark(wake).build()?),
            runtime: Handle::current(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            connections: AtomicUsize::new(0),
            costs: service.registry().all().iter().map(|_| AtomicU32::new(u32::MAX)).collect(),
            alarm: Notify::new(),
        });
        crew.recruit(lock(&crew.state), 1);
        Ok(crew)
    }

    /// Lets the threads go, once they have run what is ready.
    pub(super) fn dismiss(&self) {
        let mut state = lock(&self.state);
        state.dismissed = true;
        state.attendant.take().into_iter().for_each(Waker::wake);
    }

    fn reactor(&self) -> &Runtime {
        self.reactor.as_ref().expect("the crew is not being dropped")
    }

    pub(super) fn register(&self, stream: std::net::TcpStream) -> io::Result<tokio::net::TcpStream> {
        let _inside = self.reactor().enter();
        tokio::net::TcpStream::from_std(stream)
    }

    /// Gives the waker of the connection's task.
    pub(super) fn spawn_connection(self: &Arc<Self>, connection: impl Future<Output = ()> + Send + 'static) -> Waker {
        self.connections.fetch_add(1, Relaxed);
        let crew = Arc::clone(self);
        let (waker, task) = self.spawn(async move {
            connection.await;
            crew.connections.fetch_sub(1, Relaxed);
        });
        task.detach();
        waker
    }

    fn spawn<T: Send + 'static>(self: &Arc<Self>, work: impl Future<Output = T> + Send + 'static) -> (Waker, Task<T>) {
        let crew = Arc::clone(self);
        let (runnable, task) = async_task::spawn(work, move |runnable| crew.schedule(runnable));
        let waker = runnable.waker();
        runnable.schedule();
        (waker, task)
    }

    fn schedule(self: &Arc<Self>, runnable: Runnable) {
        let mut state = lock(&self.state);
        state.ready.push_back(runnable);
        if state.dismissed {
            return self.recruit(state, 1);
        }
        let attendant = state.attendant.take_if(|_| !ATTENDING.get());
        drop(state);
        attendant.into_iter().for_each(Waker::wake);
    }

    /// Whether a function must leave its connection free to speak, and to notice that the client has gone.
    pub(super) fn must_run_apart(&self, pending: &Pending) -> bool {
        pending.entry.is_some_and(|entry| {
            let takes_context = |source: &Source| matches!(source, Source::Context);
            self.is_slow(entry) || entry.definition.parameters.iter().any(|parameter| takes_context(&parameter.source))
        })
    }

    /// A function that has never run counts as slow.
    fn is_slow(&self, entry: &Entry) -> bool {
        self.costs[entry.index].load(Relaxed) >= SLOW_MICROS
    }

    /// Runs `pending` as a task of its own.
    pub(super) fn run_apart(self: &Arc<Self>, mut pending: Pending) -> BoxFuture<Option<Response>> {
        let crew = Arc::clone(self);
        let (_, task) = self.spawn(async move {
            if pending.entry.is_some_and(|entry| crew.is_slow(entry)) {
                crew.relieve(lock(&crew.state), 1);
            }
            match poll_fn(|task| Poll::Ready(crew.start(&mut pending, task))).await {
                Poll::Ready(response) => response,
                Poll::Pending => pending.await,
            }
        });
        Box::pin(task)
    }

    /// Polls `pending` for the first time, which is when a plain `fn` runs.
    pub(super) fn start(&self, pending: &mut Pending, task: &mut Context<'_>) -> Poll<Option<Response>> {
        let started = Instant::now();
        let polled = Pin::new(&mut *pending).poll(task);
        if let Some(entry) = pending.entry {
            self.costs[entry.index].store(started.elapsed().as_micros().try_into().unwrap_or(u32::MAX), Relaxed);
        }
        polled
    }

    fn recruit(self: &Arc<Self>, mut state: MutexGuard<'_, State>, threads: usize) {
        state.active += threads;
        let shift = state.shift;
        drop(state);
        for _ in 0..threads {
            let crew = Arc::clone(self);
            spawn_thread(&self.runtime, Box::new(move || crew.work(shift)));
        }
    }

    /// Writes off the threads that are busy, and calls others unless one is already waiting on the sockets.
    fn relieve(self: &Arc<Self>, mut state: MutexGuard<'_, State>, threads: usize) {
        (state.shift, state.active) = (state.shift + 1, 0);
        if !state.attended {
            self.recruit(state, threads);
        }
    }

    /// The life of one thread. It retires when nothing is ready and another waits on the sockets.
    fn work(self: Arc<Self>, mut shift: u64) {
        let (mut took, mut looked) = (None, false);
        loop {
            let mut state = lock(&self.state);
            if std::mem::replace(&mut shift, state.shift) != state.shift {
                state.active += 1;
            }
            if let Some(took) = took.take() {
                state.run_nanos = (state.run_nanos * 3 + u64::min(took, HEAVY_NANOS * 5)) / 4;
            }
            let look_is_due = state.runs.is_multiple_of(RUNS_BETWEEN_LOOKS) && !state.attended && !looked;
            looked = false;
            if let Some(runnable) = state.ready.pop_front_if(|_| !look_is_due) {
                state.runs += 1;
                let is_timed = state.runs.is_multiple_of(RUNS_BETWEEN_TIMINGS);
                if self.wants_help(&state) {
                    self.recruit(state, 1);
                } else {
                    drop(state);
                }
                let started = is_timed.then(Instant::now);
                runnable.run();
                took = started.map(|started| started.elapsed().as_nanos().try_into().unwrap_or(u64::MAX));
            } else if state.attended || (state.dismissed && state.ready.is_empty()) {
                return state.active -= 1;
            } else {
                self.attend(state);
                looked = true;
            }
        }
    }

    fn wants_help(&self, state: &State) -> bool {
        // Light calls cost their client as much as us, so they leave a core for one on this machine, or for a proxy.
        let cores = if state.run_nanos >= HEAVY_NANOS { self.cores } else { self.cores - 1 };
        // Other connections may have sent what no one has seen yet.
        let in_sight = state.ready.len().max((self.connections.load(Relaxed) > 1).into()) as u64;
        state.active < cores && !state.attended && state.run_nanos * in_sight >= HEAVY_NANOS
    }

    /// Waits on the sockets until a task is ready. If one is already, it only looks at them.
    fn attend(&self, mut state: MutexGuard<'_, State>) {
        state.attended = true;
        let mut must_look = !state.ready.is_empty();
        drop(state);
        ATTENDING.set(true);
        self.reactor().block_on(poll_fn(|task| {
            if std::mem::take(&mut must_look) {
                task.waker().wake_by_ref();
                return Poll::Pending;
            }
            let mut state = lock(&self.state);
            if state.ready.is_empty() && !state.dismissed {
                state.attendant = Some(task.waker().clone());
                return Poll::Pending;
            }
            (state.attended, state.attendant) = (false, None);
            if std::mem::take(&mut state.watchdog_sleeps) {
                self.alarm.notify_one();
            }
            Poll::Ready(())
        }));
        ATTENDING.set(false);
    }

    /// Calls more threads whenever those at work overstay. It sleeps while nothing happens, and never ends.
    pub(super) async fn watch(self: Arc<Self>) {
        loop {
            let before = lock(&self.state).runs;
            tokio::time::sleep(TICK).await;
            if self.inspect(before) {
                self.alarm.notified().await;
            }
        }
    }

    /// True if there is nothing to watch until the sockets are next left.
    fn inspect(self: &Arc<Self>, runs_before: u64) -> bool {
        let mut state = lock(&self.state);
        let is_still = state.runs == runs_before;
        state.watchdog_sleeps = is_still && state.attended;
        let sleeps = state.watchdog_sleeps;
        if is_still {
            // Each task that is ready may be about to block too.
            let threads = state.ready.len().max(1);
            self.relieve(state, threads);
        }
        sleeps
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        // Merely dropping a runtime panics inside another.
        self.reactor.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

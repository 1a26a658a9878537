//! What the server under test serves, and starting it.

use std::net::{SocketAddr, TcpListener};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::{Duration, Instant};

use tablepro_runtime::http::{Endpoint, Http, StaticTokens};
use tablepro_runtime::prelude::*;
use tablepro_runtime::{AskError, Caller, Capability, LogLevel};
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;

/// Holds calls until a test lets them go, and counts how they fared.
#[derive(Default)]
pub struct Gate {
    open: AtomicU32,
    pub entered: AtomicU32,
    pub finished: AtomicU32,
    pub cancelled: AtomicU32,
}

impl Gate {
    pub fn open(&self) {
        self.open.store(1, SeqCst);
    }

    pub fn close(&self) {
        self.open.store(0, SeqCst);
    }

    fn block(&self, gives_up: impl Fn() -> bool) {
        self.entered.fetch_add(1, SeqCst);
        until(|| self.open.load(SeqCst) == 1 || gives_up());
        if gives_up() { &self.cancelled } else { &self.finished }.fetch_add(1, SeqCst);
    }
}

/// Waits for what must come about.
#[track_caller]
pub fn until(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_mins(1);
    while !holds() {
        assert!(Instant::now() < deadline, "it never came about");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[track_caller]
pub fn reaches(counter: &AtomicU32, count: u32) {
    until(|| counter.load(SeqCst) == count);
}

pub struct Served {
    pub address: SocketAddr,
    pub endpoint: Endpoint,
    pub gate: State<Gate>,
    runtime: Option<Runtime>,
    serving: Option<JoinHandle<std::io::Result<()>>>,
}

pub fn server(http: Http) -> Server {
    Server::new(crate::Catalog).state(Gate::default()).declare(Capability::ListChanges).http(http)
}

pub fn serve(http: Http) -> Served {
    start(server(http))
}

/// `ada` may write, and `bob` may not. Each one's token is the name and `-token`.
pub fn tokens() -> Http {
    let ada = Caller::new("ada").with_scopes(["write"]);
    Http::new().authenticator(StaticTokens::new().with("ada-token\n", ada).with("bob-token", Caller::new("bob")))
}

pub fn start(server: Server) -> Served {
    let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    let (service, listener) = (server.build().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (endpoint, address) = (Endpoint::new(&service), listener.local_addr().unwrap());
    let serving = runtime.spawn({
        let endpoint = endpoint.clone();
        async move { endpoint.serve(listener).await }
    });
    Served { address, endpoint, gate: service.state().unwrap(), runtime: Some(runtime), serving: Some(serving) }
}

impl Served {
    /// Waits until serving has ended, after a stop.
    pub fn join(&mut self) {
        self.runtime.as_ref().unwrap().block_on(self.serving.take().unwrap()).unwrap().unwrap();
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.gate.open();
        self.runtime.take().unwrap().shutdown_background();
    }
}

#[tool]
async fn echo(text: String) -> String {
    text
}

#[tool]
async fn repeat(text: String, times: usize) -> String {
    text.repeat(times)
}

#[tool]
fn whoami(context: Context) -> String {
    context.caller().map_or_else(|| "no one".to_owned(), |caller| format!("{} {:?}", caller.id(), caller.scopes()))
}

#[tool(scope = "write")]
fn erase() {}

#[tool]
fn count(context: Context) -> String {
    (context.session_state::<AtomicU32>().fetch_add(1, SeqCst) + 1).to_string()
}

#[tool]
fn boom() {
    panic!("on purpose");
}

#[tool]
async fn wait(gate: State<Gate>) -> String {
    struct Unfinished<'a>(&'a Gate);
    impl Drop for Unfinished<'_> {
        fn drop(&mut self) {
            self.0.cancelled.fetch_add(1, SeqCst);
        }
    }
    let unfinished = Unfinished(&gate);
    gate.entered.fetch_add(1, SeqCst);
    while gate.open.load(SeqCst) == 0 {
        tokio::time::sleep(Duration::from_millis(2)).await;
    }
    std::mem::forget(unfinished);
    gate.finished.fetch_add(1, SeqCst);
    "done".to_owned()
}

#[tool]
fn block(gate: State<Gate>) {
    gate.block(|| false);
}

#[tool]
async fn block_in_async(gate: State<Gate>) {
    tokio::task::yield_now().await;
    gate.block(|| false);
}

#[tool]
async fn spin(gate: State<Gate>) {
    gate.entered.fetch_add(1, SeqCst);
    while gate.open.load(SeqCst) == 0 {
        tokio::task::yield_now().await;
    }
}

#[tool]
fn report_and_block(gate: State<Gate>, context: Context) -> String {
    context.progress(1.0, None, Some("two\nlines"));
    gate.block(|| context.is_cancelled());
    "done".to_owned()
}

#[tool]
async fn chatter(gate: State<Gate>, context: Context, kilobytes: u32) -> String {
    for _ in 0..kilobytes {
        context.log(LogLevel::Error, "x".repeat(1000));
    }
    gate.finished.fetch_add(1, SeqCst);
    "done".to_owned()
}

#[tool]
async fn first_root(context: Context) -> Result<String, AskError> {
    Ok(context.roots("roots").await?.remove(0).uri)
}

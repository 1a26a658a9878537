//! A client in the same process, for tests and for the `call` command. It speaks JSON-RPC as any other client does.

mod reply;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use serde_json::{Value, json};

pub use self::reply::TestReply;
use crate::protocol::{self, Arrival, Step};
use crate::session::{Outlet, Peer, Session};
use crate::sync::lock;
use crate::{Activity, ActivitySink, Caller, Revision, Server, Service};

type Answerer = Box<dyn Fn(&str, &Value) -> Value + Send + Sync>;

/// The most rounds of questions that one stateless request may take.
const MOST_ROUNDS: usize = 100;

/// An MCP client that needs no transport. Use it inside a tokio runtime.
#[must_use]
pub struct TestClient {
    session: Arc<Session>,
    inbox: Arc<Inbox>,
    activity: Recorder,
    name: &'static str,
    revision: Revision,
    caller: Option<Arc<Caller>>,
    ids: AtomicU64,
    introduction: OnceLock<Value>,
}

struct Inbox {
    session: Weak<Session>,
    notifications: Mutex<Vec<Value>>,
    answerer: OnceLock<Answerer>,
}

#[derive(Clone, Default)]
struct Recorder(Arc<Mutex<Vec<Activity>>>);

impl TestClient {
    /// A client of `server` on 2025-11-25, with no caller and no capabilities.
    ///
    /// # Panics
    /// If the server cannot be built.
    pub fn new(server: Server) -> Self {
        let activity = Recorder::default();
        let service = server.activity_sink(activity.clone()).build().unwrap_or_else(|error| panic!("{error}"));
        Self { activity, ..Self::of(&service, "test-client") }
    }

    pub(crate) fn of(service: &Service, name: &'static str) -> Self {
        let session = Session::lasting(service);
        let inbox = Arc::new(Inbox {
            session: Arc::downgrade(&session),
            notifications: Mutex::default(),
            answerer: OnceLock::new(),
        });
        session.attach(inbox.clone());
        let (revision, ids) = (Revision::default(), AtomicU64::new(1));
        Self {
            session,
            inbox,
            activity: Recorder::default(),
            name,
            revision,
            caller: None,
            ids,
            introduction: OnceLock::new(),
        }
    }

    /// A new client of the same server, in a session of its own.
    pub fn another(&self) -> Self {
        let mut other = Self::of(self.service(), self.name);
        other.activity = self.activity.clone();
        other
    }

    /// Speaks this revision.
    pub fn revision(mut self, revision: Revision) -> Self {
        self.revision = revision;
        self
    }

    /// Acts as this authenticated caller.
    pub fn caller(mut self, caller: Caller) -> Self {
        self.caller = Some(Arc::new(caller));
        self
    }

    /// Declares elicitation, sampling and roots. `answer` is given each question's method and params, and returns its result.
    pub fn answering(self, answer: impl Fn(&str, &Value) -> Value + Send + Sync + 'static) -> Self {
        self.inbox.answerer.get_or_init(|| Box::new(answer));
        self
    }

    /// The server.
    #[must_use]
    pub fn service(&self) -> &Service {
        self.session.service()
    }

    /// Calls a tool.
    pub async fn call(&self, tool: &str, arguments: Value) -> TestReply {
        self.request("tools/call", json!({ "name": tool, "arguments": arguments })).await
    }

    /// Reads a resource.
    pub async fn read(&self, uri: &str) -> TestReply {
        self.request("resources/read", json!({ "uri": uri })).await
    }

    /// Gets a prompt.
    pub async fn prompt(&self, name: &str, arguments: Value) -> TestReply {
        self.request("prompts/get", json!({ "name": name, "arguments": arguments })).await
    }

    /// Every tool as `tools/list` describes it, from all pages.
    pub async fn tools(&self) -> Vec<Value> {
        let (mut tools, mut params) = (Vec::new(), json!({}));
        loop {
            let page = self.request("tools/list", params).await;
            tools.extend(page.result()["tools"].as_array().into_iter().flatten().cloned());
            let Some(cursor) = page.result().get("nextCursor") else { return tools };
            params = json!({ "cursor": cursor });
        }
    }

    /// The result of `initialize`, or of `server/discover`.
    pub async fn introduction(&self) -> Value {
        if self.revision.is_stateless() {
            self.request("server/discover", json!({})).await.result().clone()
        } else {
            self.open().clone()
        }
    }

    /// Makes any request, after the handshake if the revision has one. The ids count up from 1.
    pub async fn request(&self, method: &str, mut params: Value) -> TestReply {
        if self.revision.is_stateless() {
            for (key, value) in self.hello() {
                let key = if key == "capabilities" { "clientCapabilities" } else { key };
                params["_meta"][format!("io.modelcontextprotocol/{key}")] = value;
            }
        } else {
            self.open();
        }
        let mut rounds = 0;
        loop {
            let id = self.ids.fetch_add(1, Ordering::Relaxed);
            let reply = TestReply(self.send(request(id, method, &params)).await.unwrap_or_default());
            let questions = reply.result()["inputRequests"].as_object().filter(|_| rounds < MOST_ROUNDS);
            let Some(questions) = questions else { return reply };
            params["inputResponses"] = json!({});
            for (key, question) in questions {
                params["inputResponses"][key] = self.inbox.answer(question);
            }
            params["requestState"] = reply.result()["requestState"].clone();
            rounds += 1;
        }
    }

    /// Sends these very bytes, with no handshake first, and gives the response if there is one.
    pub async fn send(&self, message: impl AsRef<[u8]>) -> Option<Value> {
        match protocol::receive(&self.peer(), message.as_ref(), Arrival::default()) {
            Step::Nothing => None,
            Step::Ready(response) => Some(read(response)),
            Step::Later(pending) => pending.await.map(read),
        }
    }

    /// Takes the notifications that have arrived.
    #[must_use]
    pub fn notifications(&self) -> Vec<Value> {
        std::mem::take(&mut lock(&self.inbox.notifications))
    }

    /// Takes the entries that the server has added to its activity log.
    #[must_use]
    pub fn activity(&self) -> Vec<Activity> {
        std::mem::take(&mut lock(&self.activity.0))
    }

    fn peer(&self) -> Peer {
        Peer { session: Arc::clone(&self.session), outlet: self.inbox.clone(), caller: self.caller.clone() }
    }

    fn hello(&self) -> [(&'static str, Value); 3] {
        let capabilities = match self.inbox.answerer.get() {
            Some(_) => json!({ "elicitation": { "form": {}, "url": {} }, "sampling": {}, "roots": {} }),
            None => json!({}),
        };
        let identity = json!({ "name": self.name, "version": env!("CARGO_PKG_VERSION") });
        [("protocolVersion", self.revision.as_str().into()), ("capabilities", capabilities), ("clientInfo", identity)]
    }

    fn open(&self) -> &Value {
        self.introduction.get_or_init(|| {
            let send = |message: &str| protocol::receive(&self.peer(), message.as_bytes(), Arrival::default());
            let mut params = Value::Null;
            self.hello().into_iter().for_each(|(key, value)| params[key] = value);
            let opened = send(&request(0, "initialize", &params));
            send(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#);
            if let Step::Ready(response) = opened { read(response)["result"].take() } else { Value::Null }
        })
    }
}

/// The name comes before the arguments, as real clients put it, and not where a sorted map would.
fn request(id: u64, method: &str, params: &Value) -> String {
    let mut members = Vec::new();
    for (key, value) in params.as_object().into_iter().flatten() {
        members.insert(if key == "name" { 0 } else { members.len() }, format!("{}:{value}", json!(key)));
    }
    format!(r#"{{"jsonrpc":"2.0","id":{id},"method":{},"params":{{{}}}}}"#, json!(method), members.join(","))
}

fn read(response: protocol::Response) -> Value {
    let mut json = Vec::new();
    response.write(&mut json);
    let unreadable =
        |error| json!({ "error": { "code": -32700, "message": format!("the response is unreadable: {error}") } });
    serde_json::from_slice(&json).unwrap_or_else(unreadable)
}

impl Inbox {
    fn answer(&self, question: &Value) -> Value {
        let method = question["method"].as_str().unwrap_or_default();
        self.answerer.get().map_or(Value::Null, |answer| answer(method, &question["params"]))
    }
}

impl Outlet for Inbox {
    fn send(&self, message: Vec<u8>) -> bool {
        let message: Value = serde_json::from_slice(&message).unwrap_or_default();
        match (message.get("id"), self.session.upgrade()) {
            (Some(id), Some(session)) => {
                let response = json!({ "jsonrpc": "2.0", "id": id, "result": self.answer(&message) });
                protocol::receive(&Peer::silent(session), response.to_string().as_bytes(), Arrival::default());
            }
            _ => lock(&self.notifications).push(message),
        }
        true
    }
}

impl ActivitySink for Recorder {
    fn record(&self, activity: &Activity) {
        lock(&self.0).push(activity.clone());
    }
}

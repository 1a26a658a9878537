//! What the server under test serves.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tablepro_runtime::prelude::*;
use tablepro_runtime::{Answer, AskError, LogLevel, Resource, Revision, Sampling};

/// Counts the times that a function got as far as acting.
#[derive(Default)]
pub struct Acts(AtomicU32);

impl Acts {
    fn add(&self) -> u32 {
        self.0.fetch_add(1, Ordering::SeqCst) + 1
    }
}

pub fn server() -> Server {
    Server::new(crate::Catalog).state(Acts::default())
}

pub fn client() -> TestClient {
    TestClient::new(server())
}

/// A client on each revision.
pub fn clients() -> impl Iterator<Item = (Revision, TestClient)> {
    Revision::ALL.into_iter().map(|revision| (revision, client().revision(revision)))
}

pub fn acts(client: &TestClient) -> u32 {
    client.service().state::<Acts>().unwrap().0.load(Ordering::SeqCst)
}

/// The `_meta` of a stateless request.
pub fn stateless(capabilities: &Value) -> Value {
    json!({ "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": capabilities })
}

#[derive(Serialize, JsonSchema, Contract)]
struct Sum {
    sum: i64,
}

#[derive(Debug, thiserror::Error, ToolError)]
enum MathError {
    #[error("the sum does not fit")]
    Overflow,
    #[error("Forbidden: not 13")]
    #[contract(rpc_code = -32007)]
    Unlucky,
}

/// Adds.
#[tool(read_only, title = "Add")]
async fn add(acts: State<Acts>, a: i64, b: i64) -> Result<Sum, MathError> {
    acts.add();
    if a == 13 {
        return Err(MathError::Unlucky);
    }
    a.checked_add(b).map(|sum| Sum { sum }).ok_or(MathError::Overflow)
}

#[tool]
fn echo(text: String) -> String {
    text
}

#[tool]
fn nothing() {}

#[tool]
fn primes() -> Vec<u32> {
    vec![2, 3, 5]
}

#[tool]
fn blocks() -> Vec<Content> {
    vec![Content::image([1, 2, 3], "image/png"), Content::link(&Resource::new("note://one", "One"))]
}

#[tool]
async fn panic_async() {
    tokio::task::yield_now().await;
    panic!("a secret");
}

#[tool]
fn panic_sync() {
    panic!("a secret");
}

#[tool]
async fn hang(context: Context) {
    context.log(LogLevel::Error, "hanging");
    std::future::pending::<()>().await;
}

#[tool(timeout = "20ms")]
fn spin(context: Context, acts: State<Acts>) {
    while !context.is_cancelled() {
        std::thread::sleep(Duration::from_millis(1));
    }
    acts.add();
}

#[tool(scope = "write")]
fn whoami(context: Context, acts: State<Acts>, #[arg(default = 0)] pad: u8) -> String {
    acts.add();
    format!("{:?} {:?} {pad}", context.caller().map(|caller| caller.id()), context.client().name())
}

#[tool]
fn chatty(context: Context) {
    for progress in [1.0, 1.0, 0.5, f64::NAN, 2.0] {
        context.progress(progress, Some(2.0), Some("working"));
    }
    context.log(LogLevel::Debug, "detail");
    context.log(LogLevel::Warning, json!({ "careful": true }));
}

#[tool]
fn visits(context: Context) -> u32 {
    context.session_state::<Acts>().add()
}

#[derive(Debug, Deserialize, JsonSchema, Contract)]
#[serde(rename_all = "lowercase")]
enum Tone {
    /// Few words.
    Terse,
    Tender,
    Warm,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Form {
    /// Who you are.
    name: String,
    age: Option<u8>,
    tone: Option<Tone>,
}

#[tool]
async fn interview(context: Context, acts: State<Acts>) -> Result<String, AskError> {
    let Answer::Accepted(form) = context.elicit::<Form>("person", "Who are you?").await? else {
        return Ok("no answer".to_owned());
    };
    let (motto, roots) = tokio::join!(context.sample("motto", Sampling::new(&*form.name, 10)), context.roots("roots"));
    let (motto, roots) = (motto?.text(), roots?);
    acts.add();
    Ok(format!("{} {:?} {:?} {motto} {}", form.name, form.age, form.tone, roots[0].uri))
}

/// Goes ahead whatever the answer, as a careless tool would.
#[tool]
async fn ask_thrice(context: Context, acts: State<Acts>) -> Vec<bool> {
    let mut answers = Vec::new();
    for _ in 0..3 {
        answers.push(context.elicit_url("visit", "Sign in", "https://example.com").await == Ok(Answer::Accepted(())));
    }
    acts.add();
    answers
}

#[tool]
fn ask_blocking(context: Context) -> Result<String, AskError> {
    Ok(tokio::runtime::Handle::current().block_on(context.roots("roots"))?.remove(0).uri)
}

/// The index.
#[resource("note://index", title = "Index", mime_type = "text/markdown")]
fn index() -> String {
    "# Notes".to_owned()
}

#[resource("note://{id}")]
fn note(id: u32) -> Sum {
    Sum { sum: id.into() }
}

#[resource("note://files/{+path}.{extension}{?tag,tone}")]
fn file(path: String, extension: String, tag: Option<Vec<String>>, tone: Option<Tone>) -> String {
    format!("{path}|{extension}|{tag:?}|{tone:?}")
}

#[resource("note://secret/logo", scope = "write")]
fn logo() -> Content {
    Content::image([1, 2, 3], "image/png")
}

/// Greets.
#[prompt]
fn greet(
    /// Whom to greet.
    who: String,
    tone: Option<Tone>,
    #[arg(default = 1)] repeat: u8,
) -> Vec<PromptMessage> {
    vec![PromptMessage::user(format!("{who} {tone:?} {repeat}")), PromptMessage::assistant("Hello")]
}

#[url_action("app://open/{id}{?text}")]
fn open(context: Context, id: u32, text: Option<String>) -> String {
    format!("{id} {text:?} {}", context.uri().unwrap())
}

#[tool(deprecated_by = add)]
fn plus(a: i64, b: i64) -> Result<Sum, MathError> {
    a.checked_add(b).map(|sum| Sum { sum }).ok_or(MathError::Overflow)
}

#[tool(deprecated_by = echo)]
fn say(text: String) -> String {
    text
}

#[derive(Serialize, JsonSchema, Contract)]
struct Page {
    size: u32,
    #[contract(deprecated_by = size)]
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<u32>,
}

#[tool]
fn page(size: Option<u32>, #[arg(deprecated_by = size)] limit: Option<u32>) -> Page {
    Page { size: size.or(limit).unwrap_or(1), length: size.filter(|size| *size > 10) }
}

#[resource("note://contents", deprecated_by = index)]
fn contents() -> String {
    index()
}

#[prompt(deprecated_by = greet)]
fn hello() -> String {
    "Hello".to_owned()
}

#[tool]
fn repeat(texts: Vec<String>) -> Vec<String> {
    texts
}

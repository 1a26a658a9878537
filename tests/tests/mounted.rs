//! An endpoint inside an application's own axum router.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use axum::Router;
use axum::routing::get;
use serde_json::json;
use tablepro_runtime::Caller;
use tablepro_runtime::http::{Endpoint, Http, StaticTokens};
use tablepro_runtime::prelude::*;
use tokio::runtime::Runtime;

catalog!();

#[tool]
fn greet(context: Context) -> String {
    context.progress(1.0, None, None);
    // Only a thread that is not one of the application's workers may do this.
    tokio::runtime::Handle::current().block_on(async {});
    format!("Hello, {}", context.caller().map_or("stranger", Caller::id))
}

fn mount(options: Http, wrap: impl FnOnce(Router) -> Router) -> (Runtime, SocketAddr) {
    let endpoint = Endpoint::new(&Server::new(Catalog).http(options).build().unwrap());
    let router = wrap(Router::new().route("/", get("home")).route_service("/api/books", endpoint));
    let runtime = Runtime::new().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    runtime.spawn(axum::serve(listener, router).into_future());
    (runtime, address)
}

/// The whole response, as text.
fn send(address: SocketAddr, start: &str, headers: &str, body: &str) -> String {
    let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
    let fixed = format!("Connection: close\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
    write!(stream, "{start} HTTP/1.1\r\n{fixed}\r\n{headers}\r\n\r\n{body}").unwrap();
    stream.read_to_string(&mut response).unwrap();
    response
}

fn post(address: SocketAddr, headers: &str, method: &str) -> String {
    let params = json!({ "protocolVersion": "2025-11-25", "name": "greet", "_meta": { "progressToken": 1 } });
    let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    send(address, "POST /api/books", headers, &message.to_string())
}

#[test]
fn sessions_tokens_and_streams_work_at_any_path_beside_other_routes() {
    let tokens = StaticTokens::new().with("secret", Caller::new("ada"));
    let (_runtime, address) = mount(Http::new().authenticator(tokens).allow_host("books.example"), |router| router);
    assert!(send(address, "GET /", "Host: anything", "").ends_with("home"));

    let headers = "Host: books.example\r\nAuthorization: Bearer secret";
    let opened = post(address, headers, "initialize");
    let session = opened.lines().find(|line| line.starts_with("mcp-session-id")).unwrap();
    let called = post(address, &format!("{headers}\r\n{session}"), "tools/call");
    assert!(called.contains("notifications/progress") && called.contains("Hello, ada"), "{called}");
}

#[test]
fn the_safe_defaults_still_hold() {
    let (_runtime, address) = mount(Http::new(), |router| router);
    assert!(post(address, "Host: localhost", "initialize").starts_with("HTTP/1.1 200"));
    assert!(post(address, "Host: other.example", "initialize").starts_with("HTTP/1.1 403"));
    assert!(
        post(address, "Host: localhost\r\nOrigin: https://other.example", "initialize").starts_with("HTTP/1.1 403")
    );
}

#[test]
fn a_peer_that_is_said_to_be_remote_needs_authentication() {
    let remote = SocketAddr::from(([192, 0, 2, 1], 1));
    let (_runtime, address) = mount(Http::new(), |router| router.layer(axum::Extension(remote)));
    assert!(post(address, "Host: localhost", "initialize").contains("serves only its own machine"));
}

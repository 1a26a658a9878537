//! Sessions: opening, news, ending, their limit, and doing without them.

use std::time::Duration;

use serde_json::json;
use tablepro_runtime::http::{Http, HttpLimits};
use tablepro_runtime::{Kind, Limits};

use crate::catalog::{reaches, serve, server, start, until};
use crate::client::{hello, request};

#[test]
fn each_session_has_its_own_state() {
    let served = serve(Http::new());
    let (first, second) = (served.session(), served.session());
    assert_eq!([&first, &first, &second].map(|client| client.call("count").text()), ["1", "2", "1"]);
}

#[test]
fn a_request_needs_a_session_that_exists() {
    let served = serve(Http::new());
    let client = served.client();
    assert_eq!(client.post(&request("ping", json!({}))).json()["error"]["message"], "Missing Mcp-Session-Id header");
    assert_eq!(client.fetch("GET", "/mcp").status, 400);
    assert_eq!(client.with("Mcp-Session-Id", "unheard-of").call("count").refusal(), (404, -32001));
    assert_eq!(client.post(&request("initialize", json!([]))).header("mcp-session-id"), None);
}

#[test]
fn a_strict_server_holds_a_session_to_its_revision() {
    let (lenient, strict) = (serve(Http::new()), start(server(Http::new()).strict_handshake()));
    let status = |client: crate::client::Client| client.with("MCP-Protocol-Version", "2025-06-18").call("count").status;
    assert_eq!((status(lenient.session()), status(strict.session())), (200, 400));
}

#[test]
fn news_goes_out_on_the_get_stream() {
    let served = serve(Http::new());
    let client = served.session();
    assert_eq!(client.with("Accept", "application/json").fetch("GET", "/mcp").status, 406);
    let mut stream = client.fetch("GET", "/mcp");
    served.endpoint.service().notify_list_changed(Kind::Tool);
    assert_eq!(stream.event().unwrap()["method"], "notifications/tools/list_changed");
    assert_eq!(served.stateless().fetch("GET", "/mcp").status, 405);
}

#[test]
fn a_stream_is_not_resumed() {
    let served = serve(Http::new());
    let resuming = served.session().with("Last-Event-ID", "7");
    assert_eq!(resuming.fetch("GET", "/mcp").refusal(), (501, -32000));
    assert_eq!(resuming.call("count").status, 200);
}

#[test]
fn deleting_a_session_ends_its_calls_and_streams() {
    let served = serve(Http::new());
    let client = served.session();
    let (mut stream, call) = (client.fetch("GET", "/mcp"), client.start("wait", json!({})));
    reaches(&served.gate.entered, 1);
    assert_eq!(client.fetch("DELETE", "/mcp").status, 204);
    let response = call.reply().json();
    assert_eq!(
        (&response["id"], &response["error"]["message"]),
        (&json!(7), &json!("Internal error: the session ended"))
    );
    assert_eq!(stream.event(), None);
    assert_eq!(client.call("count").status, 404);
    reaches(&served.gate.cancelled, 1);
}

#[test]
fn a_session_past_the_limit_is_refused_until_one_ends() {
    let served = start(server(Http::new()).limits(Limits { sessions: 2, ..Limits::default() }));
    let (first, _second) = (served.session(), served.session());
    let refused = served.client().post(&hello("2025-11-25"));
    assert_eq!((refused.status, refused.header("retry-after")), (503, Some("1")));
    assert_eq!(served.stateless().call("count").status, 200);
    first.fetch("DELETE", "/mcp");
    served.session();
}

#[test]
fn an_idle_session_expires_and_a_listening_one_does_not() {
    let http = Http::new().limits(HttpLimits { session_idle: Duration::from_millis(1500), ..HttpLimits::default() });
    let served = start(server(http).limits(Limits { sessions: 2, ..Limits::default() }));
    let listening = served.session();
    let _stream = listening.fetch("GET", "/mcp");
    let idle = served.session();
    until(|| served.client().post(&hello("2025-11-25")).status == 200);
    assert_eq!((idle.call("count").status, listening.call("count").status), (404, 200));
}

#[test]
fn a_sessionless_server_answers_without_a_handshake() {
    let served = serve(Http::new().sessionless());
    let client = served.client();
    let reply = client.post(&hello("2025-06-18"));
    assert_eq!(reply.header("mcp-session-id"), None);
    assert_eq!(reply.json()["result"]["protocolVersion"], "2025-06-18");
    assert_eq!(client.with("MCP-Protocol-Version", "2025-06-18").call("whoami").text(), "no one");
    assert_eq!(client.start("echo", json!({ "text": "initialize" })).reply().text(), "initialize");
    assert!(client.call("first_root").text().contains("needs a client with the `roots` capability"));
    assert_eq!([client.fetch("GET", "/mcp").status, client.fetch("DELETE", "/mcp").status], [405, 405]);
}

#[test]
fn a_handshake_without_a_session_promises_no_news() {
    let promise = |http: Http| {
        let served = serve(http);
        let opening = served.client().post(&hello("2025-11-25")).json();
        opening["result"]["capabilities"]["tools"]["listChanged"].as_bool()
    };
    assert_eq!((promise(Http::new()), promise(Http::new().sessionless())), (Some(true), Some(false)));
}

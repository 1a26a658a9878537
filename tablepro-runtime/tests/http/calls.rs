//! How a call is answered: as JSON or as a stream, and whatever other calls are doing.

use std::io::Write;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use serde_json::json;
use tablepro_runtime::http::{Http, HttpLimits};

use crate::catalog::{reaches, serve};
use crate::client::{Sent, request};

#[test]
fn every_revision_is_served_at_once() {
    let served = serve(Http::new());
    let sessions = ["2025-03-26", "2025-06-18", "2025-11-25"].map(|revision| served.client().open(revision));
    for client in sessions.iter().chain([&served.stateless()]) {
        let reply = client.start("echo", json!({ "text": "naïve\n" })).reply();
        assert_eq!((reply.status, reply.header("content-type")), (200, Some("application/json")));
        assert_eq!(reply.text(), "naïve\n");
    }
}

#[test]
fn only_a_session_on_the_first_revision_may_send_a_batch() {
    let served = serve(Http::new());
    let batch = json!([request("ping", json!({})), request("tools/call", json!({ "name": "count" }))]);
    assert_eq!(served.client().open("2025-03-26").post(&batch).json().as_array().unwrap().len(), 2);
    assert_eq!(served.session().post(&batch).refusal(), (400, -32600));
}

#[test]
fn stateless_headers_must_agree_with_the_body() {
    let served = serve(Http::new());
    let client = served.stateless();
    assert_eq!(client.with("Mcp-Name", "erase").call("count").refusal(), (400, -32020));
    assert_eq!(client.with("Mcp-Method", "tools/list").call("count").refusal(), (400, -32020));
    assert_eq!(client.with("Mcp-Name", "=?base64?!?=").call("count").refusal(), (400, -32020));
    assert_eq!(client.with("Mcp-Name", "count").with("mcp-name", "erase").call("count").refusal(), (400, -32600));
    assert_eq!(
        client.with("Mcp-Name", "=?base64?Y291bnQ=?=").with("Mcp-Session-Id", "stale").call("count").text(),
        "1"
    );
}

#[test]
fn what_is_not_a_json_post_gets_the_matching_status() {
    let served = serve(Http::new());
    let client = served.session();
    assert_eq!(client.send("POST", "/mcp", "{nope").reply().refusal(), (400, -32700));
    assert_eq!(served.client().send("POST", "/mcp", "").reply().refusal(), (400, -32700));
    assert_eq!(client.with("Content-Type", "text/plain").call("count").status, 415);
    assert_eq!(client.with("Accept", "text/html").call("count").status, 406);
    assert_eq!(client.with("MCP-Protocol-Version", "1999-01-01").call("count").status, 400);
    assert_eq!(client.fetch("PUT", "/mcp").header("allow"), Some("GET, POST, DELETE, OPTIONS"));
    assert_eq!(client.fetch("GET", "/elsewhere").status, 404);
    assert_eq!(
        client.with("Content-Type", "Application/JSON; charset=utf-8").without("Accept").call("count").text(),
        "1"
    );
}

#[test]
fn a_client_gets_only_the_form_that_it_accepts() {
    let served = serve(Http::new());
    served.gate.open();
    let reply = served.session().with("Accept", "application/json").call("report_and_block");
    assert_eq!(reply.header("content-type"), Some("application/json"));
    let mut reply = served.session().with("Accept", "text/event-stream").call("count");
    assert_eq!(reply.event().unwrap()["id"], 7);
}

#[test]
fn a_plain_function_is_heard_while_it_runs() {
    let served = serve(Http::new());
    let mut reply = served.session().call("report_and_block");
    assert_eq!(reply.header("x-accel-buffering"), Some("no"));
    assert_eq!(reply.event().unwrap()["params"]["message"], "two\nlines");
    served.gate.open();
    assert_eq!(reply.text(), "done");
}

#[test]
fn a_question_goes_out_on_the_stream_and_is_answered_by_another_post() {
    let served = serve(Http::new());
    let client = served.session();
    let mut reply = client.call("first_root");
    let question = reply.event().unwrap();
    assert_eq!(question["method"], "roots/list");
    let answer = json!({ "jsonrpc": "2.0", "id": question["id"], "result": { "roots": [{ "uri": "file:///a" }] } });
    assert_eq!(client.post(&answer).status, 202);
    assert_eq!(reply.text(), "file:///a");
}

#[test]
fn a_long_silent_call_becomes_a_stream_of_comments_and_keeps_its_connection() {
    let limits = HttpLimits { client_timeout: Duration::from_millis(1500), ..HttpLimits::default() };
    let served = serve(Http::new().limits(limits));
    let mut reply = served.stateless().call("wait");
    for _ in 0..7 {
        assert_eq!(reply.block().unwrap(), ":");
    }
    served.gate.open();
    assert_eq!(reply.text(), "done");
}

#[test]
fn functions_that_block_or_spin_hold_up_no_other_connection() {
    for tool in ["block", "block_in_async"] {
        let served = serve(Http::new());
        let client = served.stateless();
        // They are quick at first, so nothing warns the server.
        served.gate.open();
        (0..3).for_each(|_| assert_eq!(client.call(tool).status, 200));
        served.gate.close();

        let spinning = client.start("spin", json!({}));
        let blocked: Vec<_> = (0..40).map(|_| client.start(tool, json!({}))).collect();
        reaches(&served.gate.entered, 44);
        assert_eq!(client.call("count").text(), "1");
        served.gate.open();
        assert!(
            blocked.into_iter().chain([spinning]).all(|sent| sent.reply().json()["result"]["content"] == json!([]))
        );
    }
}

#[test]
fn a_panic_costs_one_call_and_not_its_connection() {
    let served = serve(Http::new());
    let client = served.session();
    let mut reply = client.call("boom");
    assert!(reply.body().contains("-32603"));
    let ping = request("ping", json!({})).to_string();
    let head = client.head("POST", "/mcp/");
    write!(reply.stream.get_mut(), "{head}Content-Length: {}\r\n\r\n{ping}", ping.len()).unwrap();
    assert_eq!(Sent(reply.stream).reply().json()["result"], json!({}));
}

#[test]
fn hanging_up_cancels_a_stateless_call() {
    for tool in ["wait", "report_and_block"] {
        let served = serve(Http::new());
        let sent = served.stateless().start(tool, json!({}));
        reaches(&served.gate.entered, 1);
        drop(sent);
        reaches(&served.gate.cancelled, 1);
    }
}

#[test]
fn in_a_session_only_a_notification_cancels() {
    let served = serve(Http::new());
    let client = served.session();
    let sent = client.start("wait", json!({}));
    reaches(&served.gate.entered, 1);
    client.post(&json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": 7 } }));
    assert_eq!(sent.reply().event(), None);
    assert_eq!(served.gate.cancelled.load(SeqCst), 1);

    let sent = client.start("wait", json!({}));
    reaches(&served.gate.entered, 2);
    sent.0.get_ref().shutdown(std::net::Shutdown::Write).unwrap();
    sent.until_closed();
    served.gate.open();
    reaches(&served.gate.finished, 1);
}

#[test]
fn an_unknown_id_is_written_as_the_revision_wants() {
    let served = serve(Http::new().sessionless());
    for (revision, id) in [("2025-06-18", Some(&json!(null))), ("2025-11-25", None), ("2026-07-28", None)] {
        let client = served.client().with("MCP-Protocol-Version", revision);
        for client in [client.with("Origin", "null"), client.without("Content-Type"), client] {
            assert_eq!(client.send("POST", "/mcp", "{nope").reply().json().get("id"), id, "{revision}");
        }
    }
}

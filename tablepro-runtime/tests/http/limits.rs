//! Too much, too many and too slow.

use std::io::Write;
use std::net::Shutdown;
use std::time::Duration;

use serde_json::json;
use tablepro_runtime::Limits;
use tablepro_runtime::http::{Http, HttpLimits, Response};

use crate::catalog::{Served, reaches, serve, server, start, tokens, until};
use crate::client::{connect, request};

fn impatient(connections: usize) -> Served {
    let limits = HttpLimits { client_timeout: Duration::from_secs(1), connections, ..HttpLimits::default() };
    serve(Http::new().limits(limits))
}

#[test]
fn a_body_over_the_limit_is_refused_however_it_is_sent() {
    let served = start(server(Http::new()).limits(Limits { message_bytes: 1000, ..Limits::default() }));
    let client = served.session();
    let (head, ping) = (client.head("POST", "/mcp"), request("ping", json!({})).to_string());
    assert_eq!(client.send("POST", "/mcp", &format!("{ping:1000}")).reply().status, 200);
    assert_eq!(client.raw(&format!("{head}Content-Length: 1001\r\n\r\n")).reply().refusal(), (413, -32005));
    // This client reads nothing until it has written everything.
    assert_eq!(client.send("POST", "/mcp", &" ".repeat(8 << 20)).reply().status, 413);

    let chunked = |padding: usize| {
        let chunks =
            [ping.clone(), " ".repeat(padding), String::new()].map(|data| format!("{:x}\r\n{data}\r\n", data.len()));
        client.raw(&format!("{head}Transfer-Encoding: chunked\r\n\r\n{}", chunks.concat())).reply().status
    };
    assert_eq!((chunked(10), chunked(1000)), (200, 413));
}

#[test]
fn large_bodies_share_a_limit_that_leaves_small_ones_alone() {
    let served = start(server(Http::new()).limits(Limits { message_bytes: 1 << 20, ..Limits::default() }));
    let client = served.session();
    let (head, ping) = (client.head("POST", "/mcp"), request("ping", json!({})).to_string());
    let padding = " ".repeat(1_000_000);
    let status = |padding: &str| client.send("POST", "/mcp", &format!("{ping}{padding}")).reply().status;

    let unfinished = format!("{head}Content-Length: 1000001\r\n\r\n{padding}");
    let mut held = Vec::new();
    until(|| {
        held.push(client.raw(&unfinished));
        status(&padding) == 503
    });
    assert!(held.len() >= 32, "{}", held.len());
    assert_eq!(status(&padding[..50_000]), 200);
    drop(held);
    until(|| status(&padding) == 200);
}

#[test]
fn bodies_sent_to_a_route_without_a_token_take_no_room_from_mcp() {
    let http = tokens().route("/open", async |_, _| Response::default());
    let served = start(server(http).limits(Limits { message_bytes: 1 << 20, ..Limits::default() }));
    let (stranger, padding) = (served.client(), " ".repeat(1_000_000));
    let unfinished = format!("{}Content-Length: 1000001\r\n\r\n{padding}", stranger.head("POST", "/open"));
    let mut held = Vec::new();
    until(|| {
        held.push(stranger.raw(&unfinished));
        stranger.send("POST", "/open", &padding).reply().status == 503
    });
    assert_eq!(served.stateless().bearer("ada-token").start("echo", json!({ "text": padding })).reply().status, 200);
}

#[test]
fn a_length_that_no_memory_could_hold_costs_only_its_request() {
    let served = start(server(Http::new()).limits(Limits { message_bytes: usize::MAX, ..Limits::default() }));
    let client = served.stateless();
    let sent = client.raw(&format!("{}Content-Length: {}\r\n\r\n{{", client.head("POST", "/mcp"), isize::MAX));
    sent.0.get_ref().shutdown(Shutdown::Write).unwrap();
    assert_eq!(sent.reply().status, 400);
    assert_eq!(client.call("count").status, 200);
}

#[test]
fn large_messages_pass_whole_in_both_directions() {
    let served = serve(Http::new());
    let text = "é\"".repeat(1 << 20);
    assert!(served.stateless().start("echo", json!({ "text": text })).reply().text() == text);
}

#[test]
fn headers_over_the_limit_are_refused() {
    let served = serve(Http::new());
    let status = |bytes| served.stateless().with("Cookie", &"a".repeat(bytes)).call("count").status;
    assert_eq!((status(15 << 10), status(17 << 10)), (200, 431));
}

#[test]
fn a_connection_past_the_limit_is_refused_until_one_closes() {
    let served = serve(Http::new().limits(HttpLimits { connections: 2, ..HttpLimits::default() }));
    let held = [connect(served.address), connect(served.address)];
    assert_eq!(served.stateless().call("count").refusal(), (503, -32000));
    drop(held);
    until(|| served.stateless().call("count").status == 200);
}

#[test]
fn a_client_that_never_finishes_its_request_is_dropped() {
    let served = impatient(8);
    let client = served.stateless();
    let head = client.head("POST", "/mcp");
    let stalled = ["", &head, &format!("{head}Content-Length: 9\r\n\r\n{{")].map(|start| client.raw(start));
    let mut trickling = client.raw(&format!("{head}Content-Length: 1000000\r\n\r\n"));
    until(|| trickling.0.get_mut().write_all(b" ").is_err());
    assert_eq!(stalled.map(crate::client::Sent::until_closed), [0; 3]);
}

#[test]
fn a_client_that_stops_reading_is_dropped() {
    let served = impatient(1);
    let unread = served.stateless().start("repeat", json!({ "text": "a".repeat(1024), "times": 24 << 10 }));
    until(|| served.stateless().call("count").status == 200);
    assert!(unread.until_closed() < 24 << 20);
}

#[test]
fn messages_that_outrun_the_client_are_dropped_and_the_response_is_not() {
    let served = serve(Http::new());
    let sent = served.session().start("chatter", json!({ "kilobytes": 20_000 }));
    reaches(&served.gate.finished, 1);
    let mut reply = sent.reply();
    let messages: Vec<_> = std::iter::from_fn(|| reply.event()).collect();
    assert!((900..20_000).contains(&messages.len()), "{}", messages.len());
    assert_eq!(messages.last().unwrap()["result"]["content"][0]["text"], "done");
}

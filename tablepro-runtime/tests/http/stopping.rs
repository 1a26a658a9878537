//! What becomes of calls, streams and connections when the server stops.

use std::io::BufReader;
use std::time::Duration;

use serde_json::json;
use tablepro_runtime::Limits;
use tablepro_runtime::http::Http;

use crate::catalog::{reaches, server, start};
use crate::client::{Sent, connect};

#[test]
fn calls_in_flight_are_answered_and_idle_connections_closed() {
    let mut served =
        start(server(Http::new()).limits(Limits { shutdown: Duration::from_hours(1), ..Limits::default() }));
    let (client, idle) = (served.session(), connect(served.address));
    let (mut stream, mut asking) = (client.fetch("GET", "/mcp"), client.call("first_root"));
    let call = client.start("wait", json!({}));
    asking.event();
    reaches(&served.gate.entered, 1);

    served.endpoint.service().stop();
    assert_eq!((stream.event(), Sent(BufReader::new(idle)).until_closed()), (None, 0));
    assert!(asking.text().contains("the client did not answer"));
    served.gate.open();
    let reply = call.reply();
    assert_eq!(reply.header("connection"), Some("close"));
    assert_eq!(reply.text(), "done");
    served.join();
}

#[test]
fn calls_that_outlast_the_bound_get_an_error() {
    let mut served = start(server(Http::new()).limits(Limits { shutdown: Duration::ZERO, ..Limits::default() }));
    let calls = ["wait", "block"].map(|tool| served.stateless().start(tool, json!({})));
    reaches(&served.gate.entered, 2);
    served.endpoint.service().stop();
    for call in calls {
        let response = call.reply().json();
        assert_eq!(response["id"], 7);
        assert_eq!(response["error"]["message"], "Internal error: the server stopped before this call finished");
    }
    served.join();
}

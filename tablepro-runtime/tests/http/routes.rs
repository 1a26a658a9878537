//! An application's own routes and tasks beside MCP.

use std::net::SocketAddr;
use std::sync::mpsc;

use tablepro_runtime::http::{Body, Bytes, Endpoint, Http, Request, Response};

use crate::catalog::{serve, tokens};

async fn describe(request: Request<Bytes>, _: Endpoint) -> Response<Body> {
    let peer = request.extensions().get::<SocketAddr>().unwrap().ip();
    Response::new(format!("{} {} {:?} from {peer}", request.method(), request.uri(), request.body()).into())
}

#[test]
fn a_route_serves_its_path_and_what_is_under_it_without_a_token() {
    let served = serve(tokens().route("/pages/", describe));
    let client = served.client();
    assert_eq!(client.send("PUT", "/pages/1?a=b", "hi").reply().body(), r#"PUT /pages/1?a=b b"hi" from 127.0.0.1"#);
    assert_eq!(["/pages", "/pages2"].map(|path| client.fetch("GET", path).status), [200, 404]);
    assert_eq!(client.send("PUT", "/pages", &" ".repeat((1 << 20) + 1)).reply().status, 413);
    assert_eq!(client.with("Host", "other.example").fetch("GET", "/pages").status, 403);
}

#[test]
fn only_a_cors_route_is_open_to_other_pages() {
    let served =
        serve(Http::new().allow_origin("https://app.example").route("/own", describe).cors_route("/open", describe));
    let statuses =
        |origin: &str| ["/own", "/open"].map(|path| served.client().with("Origin", origin).fetch("POST", path).status);
    assert_eq!(statuses(&format!("http://{}", served.address)), [200, 200]);
    assert_eq!(statuses("https://app.example"), [403, 200]);
    assert_eq!(statuses("http://127.0.0.1:1"), [403, 200]);
    assert_eq!(statuses("https://other.example"), [403, 403]);
}

#[test]
fn a_route_can_stream_events_whose_text_stays_text() {
    let served = serve(Http::new().route("/log", async |_, endpoint| {
        let (events, response) = endpoint.events();
        assert!(events.send("a\r\n\nevent: forged\rb"));
        response
    }));
    let mut reply = served.client().fetch("GET", "/log");
    let blocks: Vec<_> = std::iter::from_fn(|| reply.block()).collect();
    assert_eq!(blocks, [":", "event: message\ndata: a\ndata: \ndata: event: forged\ndata: b"]);
}

#[test]
fn a_route_that_panics_costs_only_its_connection() {
    let served = serve(Http::new().route("/broken", async |_, _| panic!("on purpose")));
    assert_eq!(served.client().send("GET", "/broken", "").until_closed(), 0);
    assert_eq!(served.stateless().call("count").status, 200);
}

#[test]
fn a_task_learns_the_bound_address() {
    let (sender, addresses) = mpsc::channel();
    let served = serve(Http::new().while_listening(move |endpoint| {
        sender.send(endpoint.address()).unwrap();
        async {}
    }));
    assert_eq!(addresses.recv().unwrap(), Some(served.address));
}

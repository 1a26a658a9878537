//! Who gets in: hosts, origins, tokens, scopes, and losing access.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use serde_json::json;
use tablepro_runtime::Caller;
use tablepro_runtime::http::{Authenticator, Credentials, Http, Rejection, StatusCode};

use crate::catalog::{reaches, serve, tokens};
use crate::client::Sent;

#[test]
fn only_loopback_and_allowed_hosts_are_served() {
    let served = serve(Http::new().allow_host("Books.example:443"));
    let status = |host| served.stateless().with("Host", host).call("count").status;
    for host in ["localhost", "LOCALHOST:9", "127.0.0.1:1", "[::1]:80", "[::1]", "books.example", "books.example:8443"]
    {
        assert_eq!(status(host), 200, "{host}");
    }
    for host in ["other.example", "localhost.other.example", "127.0.0.1.other.example", "localhost:1@other.example", ""]
    {
        assert_eq!(status(host), 403, "{host}");
    }
}

#[test]
fn a_foreign_page_is_refused_and_only_an_allowed_one_gets_cors() {
    let served = serve(Http::new().allow_origin("https://app.example/").allow_origin("https://dev.example:*"));
    let from = |origin| {
        let reply = served.stateless().with("Origin", origin).call("count");
        (reply.status, reply.header("access-control-allow-origin") == Some(origin))
    };
    for origin in ["https://app.example", "https://dev.example", "https://dev.example:5173"] {
        assert_eq!(from(origin), (200, true), "{origin}");
    }
    assert_eq!(from("http://localhost:3000"), (200, false));
    for origin in
        ["http://app.example", "https://app.example:8", "https://app.example.net", "http://localhost.net", "null"]
    {
        assert_eq!(from(origin), (403, false), "{origin}");
    }
}

#[test]
fn a_preflight_needs_no_token_and_a_page_can_read_the_challenge() {
    let served = serve(tokens().allow_origin("https://app.example"));
    let page = served.stateless().with("Origin", "https://app.example");
    let preflight = page.fetch("OPTIONS", "/mcp");
    assert_eq!((preflight.status, preflight.header("vary")), (204, Some("Origin")));
    assert!(preflight.header("access-control-allow-headers").unwrap().contains("Mcp-Method"));
    assert!(page.call("count").header("access-control-expose-headers").unwrap().contains("WWW-Authenticate"));
}

#[test]
fn a_token_names_its_caller_and_nothing_else_gets_in() {
    let served = serve(tokens());
    let client = served.stateless();
    assert_eq!(client.with("Authorization", "bEaReR  ada-token").call("whoami").text(), r#"ada ["write"]"#);
    let challenge = |value| {
        let reply = client.with("Authorization", value).call("whoami");
        assert_eq!(reply.status, 401);
        reply.header("www-authenticate").unwrap().to_owned()
    };
    assert_eq!(["", "Bearer ", "Basic ada-token"].map(challenge), ["Bearer"; 3]);
    assert_eq!(["Bearer ada", "Bearer ada-token2"].map(challenge), [r#"Bearer error="invalid_token""#; 2]);
    assert_eq!(
        [served.client().fetch("GET", "/mcp").status, served.client().fetch("DELETE", "/mcp").status],
        [401, 401]
    );
}

#[test]
fn a_tool_beyond_the_callers_scopes_names_the_one_that_it_needs() {
    let served = serve(tokens());
    assert_eq!(served.stateless().bearer("ada-token").call("erase").status, 200);
    let reply = served.stateless().bearer("bob-token").call("erase");
    let challenge = r#"Bearer error="insufficient_scope", scope="write""#;
    assert_eq!((reply.status, reply.header("www-authenticate")), (403, Some(challenge)));
}

#[test]
fn a_session_is_only_its_own_callers() {
    let served = serve(tokens());
    let ada = served.client().bearer("ada-token").open("2025-11-25");
    let bob = ada.bearer("bob-token");
    assert_eq!(
        [bob.call("count"), bob.fetch("GET", "/mcp"), bob.fetch("DELETE", "/mcp")].map(|reply| reply.status),
        [404; 3]
    );
    assert_eq!(ada.call("count").text(), "1");
}

#[test]
fn disconnecting_a_caller_ends_its_sessions_streams_and_calls_and_no_one_elses() {
    let served = serve(tokens());
    let [ada, bob] = ["ada-token", "bob-token"].map(|token| served.client().bearer(token).open("2025-11-25"));
    let mut stream = bob.fetch("GET", "/mcp");
    let stateless = served.stateless().bearer("bob-token");
    let calls = [bob.start("wait", json!({})), stateless.start("report_and_block", json!({}))];
    let kept = ada.start("wait", json!({}));
    reaches(&served.gate.entered, 3);

    served.endpoint.disconnect(|caller| caller.id() == "bob");
    for call in calls {
        assert_eq!(call.reply().json()["error"]["message"], "Internal error: the caller's access has ended");
    }
    assert_eq!((stream.event(), bob.call("count").status), (None, 404));
    reaches(&served.gate.cancelled, 2);
    served.gate.open();
    assert_eq!(kept.reply().text(), "done");
}

#[test]
fn an_authenticator_sees_the_peer_and_chooses_its_refusal() {
    struct Lockout;
    impl Authenticator for Lockout {
        async fn authenticate(&self, credentials: Credentials<'_>) -> Result<Caller, Rejection> {
            let message = format!("{} is locked out", credentials.peer().unwrap().ip());
            let refusal = Rejection::new(StatusCode::TOO_MANY_REQUESTS, -32009, message);
            Err(refusal.challenge("Bearer\r\nSet-Cookie: a=b").retry_after(Duration::from_millis(1200)))
        }
    }
    let served = serve(Http::new().authenticator(Lockout));
    let reply = served.stateless().call("count");
    assert_eq!((reply.status, reply.header("retry-after"), reply.header("set-cookie")), (429, Some("2"), None));
    assert_eq!(reply.json()["error"], json!({ "code": -32009, "message": "127.0.0.1 is locked out" }));
}

#[test]
fn holding_back_a_body_does_not_outlast_a_revocation() {
    struct OnlyOnce(Arc<AtomicU32>);
    impl Authenticator for OnlyOnce {
        async fn authenticate(&self, _: Credentials<'_>) -> Result<Caller, Rejection> {
            let is_first = self.0.fetch_add(1, SeqCst) == 0;
            is_first.then(|| Caller::new("ada")).ok_or_else(|| Rejection::invalid_token("revoked"))
        }
    }
    let checks = Arc::default();
    let served = serve(Http::new().authenticator(OnlyOnce(Arc::clone(&checks))));
    let head = served.client().head("POST", "/mcp");
    let mut sent = served.client().raw(&format!("{head}Content-Length: 2\r\nExpect: 100-continue\r\n\r\n")).reply();
    assert_eq!((sent.status, checks.load(SeqCst)), (100, 1));
    std::thread::sleep(Duration::from_millis(600));
    sent.stream.get_mut().write_all(b"{}").unwrap();
    assert_eq!(Sent(sent.stream).reply().status, 401);
}

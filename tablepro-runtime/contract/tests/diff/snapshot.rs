//! `tablepro-contract snapshot`, against small scripted servers.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};

use crate::command::{Outcome, run};

fn names(outcome: &Outcome, list: &str) -> Vec<String> {
    assert_eq!(outcome.code, 0, "{}", outcome.stderr);
    let snapshot: Value = serde_json::from_str(&outcome.stdout).unwrap();
    snapshot[list].as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap().to_owned()).collect()
}

/// Serves on a port of its own. `answer` gets a request's head in lower case and its body, and gives a status, more
/// headers and a body. Returns the address, and each head as it comes.
fn serve(answer: impl Fn(&str, &Value) -> (u16, &'static str, String) + Send + 'static) -> (String, Receiver<String>) {
    let (listener, (seen, heads)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let url = format!("http://{}/mcp", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(|stream| BufReader::new(stream.unwrap())) {
            let lines = stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
            let head = Vec::from_iter(lines).join("\n").to_lowercase();
            let length = head
                .lines()
                .find_map(|line| line.strip_prefix("content-length: "))
                .map_or(0, |length| length.parse().unwrap());
            let mut body = vec![0; length];
            stream.read_exact(&mut body).unwrap();
            let (status, headers, body) = answer(&head, &serde_json::from_slice(&body).unwrap_or_default());
            _ = seen.send(head);
            _ = write!(
                stream.get_mut(),
                "HTTP/1.1 {status} X\r\nconnection: close\r\n{headers}content-length: {}\r\n\r\n{body}",
                body.len()
            );
        }
    });
    (url, heads)
}

fn result(request: &Value, result: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": request["id"], "result": result })
}

#[test]
fn every_page_is_read_over_http_in_one_session_with_the_given_headers() {
    let (url, heads) = serve(|head, request| {
        let stream = |value| {
            (
                200,
                "content-type: text/event-stream\r\n",
                format!(": hi\r\n\r\nid: 1\r\ndata:\r\n\r\ndata: {}\r\n\r\n", result(request, value)),
            )
        };
        match (request["method"].as_str(), request["params"]["cursor"].as_str()) {
            _ if !head.contains("authorization: bearer secret") => (401, "", "who?".to_owned()),
            (Some("initialize"), _) => {
                let opening =
                    json!({ "protocolVersion": "2025-06-18", "capabilities": { "tools": {}, "prompts": {} } });
                (200, "mcp-session-id: s1\r\n", result(request, opening).to_string())
            }
            _ if !head.contains("mcp-session-id: s1") || !head.contains("mcp-protocol-version: 2025-06-18") => {
                (400, "", String::new())
            }
            (Some("tools/list"), None) => stream(json!({ "tools": [{ "name": "b" }], "nextCursor": "" })),
            (Some("tools/list"), Some(_)) => stream(json!({ "tools": [{ "name": "a" }] })),
            (Some("prompts/list"), _) => stream(json!({ "prompts": [{ "name": "p" }] })),
            _ => (202, "", String::new()),
        }
    });
    let outcome = run(&["snapshot", "--url", &url, "--header", "Authorization: Bearer secret"]);
    assert_eq!(
        (names(&outcome, "tools"), names(&outcome, "prompts")),
        (vec!["a".into(), "b".into()], vec!["p".into()])
    );
    assert!(heads.try_iter().last().unwrap().starts_with("delete /mcp"));

    let refused = run(&["snapshot", "--url", &url, "--header", "Authorization: Bearer wrong"]);
    assert_eq!(refused.code, 2);
    assert!(
        refused.stderr.contains("HTTP 401")
            && refused.stderr.contains("the server said: who?")
            && !refused.stderr.contains("wrong")
    );
}

#[test]
fn a_server_without_the_handshake_is_asked_in_its_own_revision() {
    let (url, _) = serve(|head, request| {
        let is_modern = request["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"] == "2026-07-28"
            && head.contains("mcp-protocol-version: 2026-07-28");
        match request["method"].as_str() {
            Some("server/discover") if is_modern => {
                (200, "", result(request, json!({ "capabilities": { "tools": {} } })).to_string())
            }
            Some("tools/list") if is_modern && head.contains("mcp-method: tools/list") => {
                (200, "", result(request, json!({ "tools": [{ "name": "a" }] })).to_string())
            }
            _ => (
                404,
                "",
                json!({ "jsonrpc": "2.0", "id": request["id"], "error": { "code": -32601, "message": "no" } })
                    .to_string(),
            ),
        }
    });
    assert_eq!(names(&run(&["snapshot", "--url", &url]), "tools"), ["a"]);
}

#[test]
fn pages_that_never_end_are_refused() {
    let (url, _) =
        serve(|_, request| (200, "", result(request, json!({ "tools": [], "nextCursor": "again" })).to_string()));
    assert!(run(&["snapshot", "--url", &url]).stderr.contains("the cursor `again` came twice"));
}

#[test]
fn an_http_server_that_never_answers_times_out() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let outcome = run(&["snapshot", "--timeout", "0.2", "--url", &format!("http://{}/", silent.local_addr().unwrap())]);
    assert!(outcome.code == 2 && outcome.stderr.contains("timed out after 200ms"), "{}", outcome.stderr);
}

#[cfg(unix)]
#[test]
fn a_stdio_server_may_chatter_and_ping_between_its_answers() {
    let script = r#"
        read -r _; echo 'starting up'; echo '{"jsonrpc":"2.0","id":1,"result":{"capabilities":{"tools":{},"resources":{}}}}'
        read -r _; read -r _; echo '{"jsonrpc":"2.0","id":2,"method":"ping"}'
        read -r _; echo '{"jsonrpc":"2.0","id":2,"result":{"tools":[{"name":"b"},{"name":"a"}]}}'
        read -r _; echo '{"jsonrpc":"2.0","id":3,"result":{"resources":[{"name":"r","uri":"a://r"}]}}'
        read -r _; echo '{"jsonrpc":"2.0","id":4,"error":{"code":-32601,"message":"no templates"}}'"#;
    let outcome = run(&["snapshot", "--", "sh", "-c", script]);
    assert_eq!(
        (names(&outcome, "tools"), names(&outcome, "resources")),
        (vec!["a".into(), "b".into()], vec!["r".into()])
    );
}

#[cfg(unix)]
#[test]
fn a_stdio_server_that_fails_or_hangs_is_quoted() {
    let failed = run(&["snapshot", "--", "sh", "-c", "echo 'TOKEN is not set' >&2; exit 3"]);
    assert_eq!((failed.code, failed.stdout.as_str()), (2, ""));
    assert!(
        failed.stderr.contains("before it answered `initialize`")
            && failed.stderr.ends_with("printed:\n  TOKEN is not set\n")
    );
    let hung = run(&["snapshot", "--timeout", "0.2", "--", "sh", "-c", "exec sleep 60"]);
    assert!(hung.code == 2 && hung.stderr.contains("timed out after 200ms"), "{}", hung.stderr);
}

#[cfg(unix)]
#[test]
fn a_reply_to_a_notification_is_not_taken_for_the_list() {
    let script = r#"
        read -r _; echo '{"jsonrpc":"2.0","id":1,"result":{"capabilities":{}}}'
        read -r _; echo '{"jsonrpc":"2.0","id":null,"error":{"code":-32601,"message":"no such method"}}'
        read -r _; echo '{"jsonrpc":"2.0","id":2,"result":{"tools":[{"name":"a"}]}}'"#;
    assert_eq!(names(&run(&["snapshot", "--", "sh", "-c", script]), "tools"), ["a"]);
}

#[cfg(unix)]
#[test]
fn what_a_stdio_server_starts_ends_with_the_snapshot() {
    // The snapshot times out, or the server interrupts it as Ctrl-C would.
    for (timeout, then) in [("1", "wait"), ("60", "read -r _; kill -TERM $PPID; wait")] {
        // The grandchild holds descriptor 3, a copy of this pipe, for as long as it lives.
        let script = format!("(sleep 20; echo survived >&3) & {then}");
        let snapshot = [env!("CARGO_BIN_EXE_tablepro-contract"), "snapshot", "--timeout", timeout, "--", "sh", "-c"];
        let mut shell = std::process::Command::new("sh");
        let ran = shell.args(["-c", r#"exec "$@" 3>&1"#, "sh"]).args(snapshot).arg(script).output().unwrap();
        assert!(!ran.status.success());
        assert_eq!(String::from_utf8_lossy(&ran.stdout), "", "{then}");
    }
}

//! Nothing that a tool or a careless client does takes the server down.

use std::io::Write;

use serde_json::{Value, json};

use crate::process::{Process, call};

fn succeeded(response: &Value) -> bool {
    response["result"]["content"].is_array() && response["result"].get("isError").is_none()
}

#[test]
fn serves_with_no_command_and_declares_only_what_it_has() {
    let mut server = Process::start(&[]);
    assert_eq!(server.introduction["capabilities"], json!({ "tools": { "listChanged": false }, "logging": {} }));
    assert_eq!(server.request("prompts/list", &json!({}))["error"]["code"], -32601);
    let mut declaring = Process::start(&["serve", "--prompts"]);
    assert_eq!(declaring.request("prompts/list", &json!({}))["result"], json!({ "prompts": [] }));
}

#[test]
fn lines_may_be_blank_split_end_in_crlf_or_lack_their_last_line_break() {
    let mut server = Process::start(&[]);
    let greet = |id| call(id, "greet", &json!({ "name": "é" }));
    for byte in format!("\n \r\n{}\r\n{}", greet(1), greet(2)).bytes() {
        server.write([byte]);
    }
    let texts: Vec<_> =
        server.finish().0.iter().map(|response| response["result"]["content"][0]["text"].clone()).collect();
    assert_eq!(texts, ["Hello, é", "Hello, é"]);
}

#[test]
fn malformed_lines_and_panics_are_answered_and_the_server_carries_on() {
    let mut server = Process::start(&[]);
    for (line, code) in
        [(b"{oops".to_vec(), -32700), (b"\"\xff\"".to_vec(), -32700), (call(1, "boom", &json!({})).into(), -32603)]
    {
        server.write([&line[..], b"\n"].concat());
        assert_eq!(server.next()["error"]["code"], code);
    }
    assert_eq!(server.request("ping", &json!({}))["result"], json!({}));
}

#[test]
fn oversized_line_is_refused_with_its_id_from_either_end() {
    let mut server = Process::start(&["--message-bytes", "5000"]);
    let fitting = call(1, "greet", &json!({ "name": "" })).len();
    server.call(1, "greet", &json!({ "name": "x".repeat(5000 - fitting) }));
    assert!(succeeded(&server.next()));

    let params = format!(
        r#""method":"tools/call","params":{{"name":"greet","arguments":{{"name":"{}","id":9}}}}"#,
        "é".repeat(500_000)
    );
    for (line, id) in [
        (call(2, "greet", &json!({ "name": "x".repeat(5001 - fitting) })), json!(2)),
        (format!(r#"{{"id":3,{params},"jsonrpc":"2.0"}}"#), json!(3)),
        (format!(r#"{{{params},"id":"four","jsonrpc":"2.0"}}"#), json!("four")),
        (format!(r#"{{"jsonrpc":"2.0",{params}}}"#), Value::Null),
    ] {
        server.write(line + "\n");
        let response = server.next();
        assert_eq!((&response["id"], &response["error"]["code"]), (&id, &json!(-32600)));
    }
    assert_eq!(server.request("ping", &json!({}))["result"], json!({}));
}

#[test]
fn what_the_setup_a_tool_or_its_child_prints_goes_to_stderr_and_the_child_reads_nothing() {
    let mut server = Process::start(&[]);
    server.call(1, "noisy", &json!({}));
    assert_eq!(server.next()["result"]["structuredContent"]["result"], true);
    let (rest, stderr) = server.finish();
    assert!(rest.is_empty() && stderr.starts_with("from the setup\nfrom the tool\nfrom the child: \"\"\n"), "{stderr}");
}

#[test]
fn blocked_tools_hold_up_neither_earlier_responses_nor_later_calls() {
    let mut server = Process::start(&[]);
    let tools = ["add"].into_iter().chain(["block", "block_async"].repeat(20));
    let arguments = |tool| if tool == "add" { json!({ "numbers": [] }) } else { json!({}) };
    server.write((1..).zip(tools).map(|(id, tool)| call(id, tool, &arguments(tool)) + "\n").collect::<String>());
    assert_eq!(server.next()["id"], 1);
    server.call(50, "nap", &json!({ "millis": 1 }));
    assert_eq!(server.next()["id"], 50);
    server.call(51, "unblock", &json!({}));
    assert_eq!(server.finish().0.iter().filter(|response| succeeded(response)).count(), 41);
}

#[test]
fn a_first_burst_is_paced_however_long_its_requests_are() {
    let calls = std::thread::available_parallelism().unwrap().get() as u64 + 5;
    for padding in [String::new(), " ".repeat(20_000)] {
        let (mut server, started) = (Process::start(&[]), std::time::Instant::now());
        (1..=calls).for_each(|id| server.write(call(id, "block", &json!({})) + &padding + "\n"));
        server.request("ping", &json!({}));
        assert!(started.elapsed().as_millis() >= 100, "{} bytes of padding", padding.len());
    }
}

#[test]
fn cancelled_calls_get_no_response_whether_they_wait_or_block() {
    let mut server = Process::start(&[]);
    server.call(1, "nap", &json!({ "millis": 600_000 }));
    server.call(2, "block", &json!({}));
    for id in [1, 2] {
        server.write(format!(
            "{}\n",
            json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } })
        ));
    }
    server.call(3, "unblock", &json!({}));
    assert_eq!(server.finish().0.iter().map(|response| &response["id"]).collect::<Vec<_>>(), [3]);
}

#[test]
fn call_past_the_limit_is_refused_and_other_requests_are_still_served() {
    let mut server = Process::start(&["--calls", "2"]);
    (1..=3).for_each(|id| server.call(id, "nap", &json!({ "millis": 600_000 })));
    assert_eq!(server.next()["result"]["_meta"]["dev.tablepro/error"]["code"], "TOO_MANY_CALLS");
    assert_eq!(server.request("ping", &json!({}))["result"], json!({}));
}

#[test]
fn question_is_answered_on_the_same_pipe_and_fails_at_the_end_of_input() {
    let mut server = Process::start(&[]);
    server.call(1, "first_root", &json!({}));
    let question = server.next();
    server.write(format!(
        "{}\n",
        json!({ "jsonrpc": "2.0", "id": question["id"], "result": { "roots": [{ "uri": "file:///a" }] } })
    ));
    assert_eq!(server.next()["result"]["content"][0]["text"], "file:///a");
    server.call(2, "first_root", &json!({}));
    assert_eq!(server.next()["method"], "roots/list");
    assert_eq!(server.finish().0[0]["result"]["_meta"]["dev.tablepro/error"]["code"], "CLIENT_DID_NOT_ANSWER");
}

#[test]
fn calls_in_flight_are_answered_at_the_end_of_input() {
    let mut server = Process::start(&[]);
    (1..=4).for_each(|id| server.call(id, "nap", &json!({ "millis": 50 })));
    let (responses, stderr) = server.finish();
    assert!(responses.len() == 4 && responses.iter().all(succeeded));
    assert!(stderr.contains("server.stopped"), "{stderr}");
}

#[test]
fn calls_that_outlast_the_shutdown_limit_are_answered_with_an_error() {
    let mut server = Process::start(&["--shutdown-millis", "500"]);
    server.call(1, "nap", &json!({ "millis": 600_000 }));
    server.call(2, "block", &json!({}));
    assert_eq!(
        server.finish().0.iter().map(|response| &response["error"]["code"]).collect::<Vec<_>>(),
        [-32603, -32603]
    );
}

#[cfg(unix)]
#[test]
fn sigterm_ends_the_server_once_calls_in_flight_are_answered() {
    let mut server = Process::start(&[]);
    server.call(1, "nap", &json!({ "millis": 200 }));
    server.call(2, "add", &json!({ "numbers": [] }));
    let first = server.next();
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill {}", server.child.id())])
            .status()
            .unwrap()
            .success()
    );
    let (rest, _) = server.wait();
    assert!(succeeded(&first) && rest.len() == 1 && succeeded(&rest[0]));
}

#[test]
fn pipelined_calls_of_every_weight_are_each_answered_once() {
    const CALLS: u64 = 5000;
    let mut server = Process::start(&[]);
    let mut stdin = server.stdin.take().unwrap();
    let writer = std::thread::spawn(move || {
        for id in 1..=CALLS {
            let line = match id % 100 {
                0 => call(id, "greet", &json!({ "name": "x".repeat(50_000) })),
                1..=30 => call(id, "nap", &json!({ "millis": 1 })),
                _ => call(id, "add", &json!({ "numbers": [id] })),
            };
            stdin.write_all((line + "\n").as_bytes()).unwrap();
        }
    });
    let (responses, _) = server.wait();
    writer.join().unwrap();
    assert!(responses.iter().map(|response| response["id"].as_u64().unwrap()).eq(1..=CALLS));
    assert!(responses.iter().all(succeeded));
}

#[test]
fn activity_goes_to_stderr_one_line_an_entry_whatever_the_client_calls_itself() {
    let mut server = Process::start(&[]);
    server.call(1, "add", &json!({ "numbers": [1] }));
    server.call(2, "sum", &json!({ "numbers": [1] }));
    let (_, stderr) = server.finish();
    let entries: Vec<_> = stderr.lines().filter(|line| line.contains("tool.")).collect();
    let [entry] = entries[..] else { panic!("{stderr}") };
    assert!(
        entry.contains("INFO") && entry.contains(r#"client="a\nb""#) && entry.contains("Use `add` instead."),
        "{entry}"
    );
}

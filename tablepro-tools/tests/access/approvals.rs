//! A connection's AI policy and safe mode, with a person in the console.

use serde_json::{Value, json};

use crate::support::{Console, Machine, Session, assert_forbidden, eventually, pair_link};

/// Runs a query whose question gets this answer. Gives the question and the response.
fn answered(console: &Console, session: &Session, id: &str, sql: &str, approved: bool) -> (Value, Value) {
    std::thread::scope(|threads| {
        let call = threads.spawn(|| session.query(id, sql));
        (console.answer(json!({ "approved": approved })), call.join().unwrap())
    })
}

#[test]
fn person_lets_each_session_in_once() {
    let machine = Machine::new();
    let (id, token, server) = (machine.save("shop", &[]), machine.token("Cursor", &[]), machine.serve(&[]));
    let session = server.session(&token);
    assert_forbidden(&session.query(&id, "SELECT 1"), "run `tablepro-mcp console`");

    let console = machine.console();
    let (question, response) = answered(&console, &session, &id, "SELECT 1", true);
    assert_eq!(question["title"], "Let Cursor use shop?");
    assert!(response["result"].is_object() && session.query(&id, "SELECT 2")["result"].is_object());
    assert_eq!(machine.logged("access.approval", "success")["details"], "Let Cursor use shop?");

    let (_, response) = answered(&console, &server.session(&token), &id, "SELECT 1", false);
    assert_forbidden(&response, "User denied MCP access to this connection");
}

#[test]
fn one_yes_serves_a_sessions_simultaneous_calls() {
    let machine = Machine::new();
    let (id, server, console) = (machine.save("shop", &[]), machine.serve(&[]), machine.console());
    let session = server.session(&machine.token("a", &[]));
    std::thread::scope(|threads| {
        let calls = [(); 3].map(|()| threads.spawn(|| session.query(&id, "SELECT 1")));
        console.question();
        std::thread::sleep(std::time::Duration::from_millis(200));
        console.answer(json!({ "approved": true }));
        assert_eq!(calls.map(|call| call.join().unwrap()["result"].is_object()), [true; 3]);
    });
}

#[test]
fn safe_mode_shows_each_write_to_a_person() {
    let machine = Machine::new();
    let id = machine.save("shop", &["--write", "--ai-policy", "alwaysAllow", "--safe-mode", "safeMode"]);
    let (server, console) = (machine.serve(&[]), machine.console());
    let session = server.session(&machine.token("a", &["--write"]));
    assert!(session.query(&id, "SELECT 1")["result"].is_object());

    let (question, response) =
        answered(&console, &session, &id, "DELETE FROM t\r\nWHERE id > 1 -- \u{202e}\u{1b}", false);
    assert_eq!(question["sql"], "DELETE FROM t\nWHERE id > 1 -- \\u{202e}\\u{1b}");
    assert_forbidden(&response, "User denied this statement");
    assert_eq!(machine.count_rows("shop"), 250);
    answered(&console, &session, &id, "DELETE FROM t WHERE id > 1", true);
    assert_eq!(machine.count_rows("shop"), 1);
}

#[test]
fn console_answers_for_a_process_that_has_no_http_and_only_once() {
    let machine = Machine::new();
    let (id, console) = (machine.save("shop", &[]), machine.console());
    let call = machine.start(&["call", "list_tables", &format!("connection_id={id}")]);
    let question = console.answer(json!({ "approved": true }));
    let again =
        console.send("POST", &format!("approvals/{}", question["id"].as_str().unwrap()), &json!({ "approved": false }));
    assert_eq!(again.status, 404);
    assert!(call.finish().success().contains("TABLE"));
}

#[test]
fn yes_approves_its_own_link_and_nothing_else() {
    let machine = Machine::new();
    let (id, _server, console) = (machine.save("shop", &[]), machine.serve(&[]), machine.console());
    let _call = machine.start(&["call", "list_tables", &format!("connection_id={id}")]);
    let _other = machine.start(&["open", &pair_link("other", "app:x", "")]);
    let waiting = || console.get("overview")["approvals"].as_array().unwrap().len();
    eventually("both asked", || (waiting() == 2).then_some(()));
    machine.output(&["open", "--yes", &pair_link("mine", "app:x", "")]);
    assert_eq!(waiting(), 2);
}

#[test]
fn question_goes_when_its_asker_does() {
    let machine = Machine::new();
    let (id, _server, console) = (machine.save("shop", &[]), machine.serve(&[]), machine.console());
    for arguments in
        [&["open", &pair_link("a", "app:x", "")][..], &["call", "list_tables", &format!("connection_id={id}")]]
    {
        let asker = machine.start(arguments);
        console.question();
        drop(asker);
        eventually("the question went", || (console.get("overview")["approvals"] == json!([])).then_some(()));
    }
}

#[test]
fn call_is_refused_when_the_console_is_killed_under_it() {
    let machine = Machine::new();
    let (id, console) = (machine.save("shop", &[]), machine.console());
    let call = machine.start(&["call", "list_tables", &format!("connection_id={id}")]);
    console.question();
    drop(console.process);
    call.finish().fails_with("run `tablepro-mcp console`");
}

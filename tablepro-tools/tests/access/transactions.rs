//! The transactions of HTTP clients: who shares none, and what ends one that its client has left open.

use serde_json::json;

use crate::support::{Machine, Run, Session, assert_forbidden, eventually, request};

/// Writes more than SQLite's cache holds, so that the file itself is changed before any commit.
fn begin_a_large_write(session: &Session, connection: &str) {
    for query in ["BEGIN", "UPDATE t SET name = zeroblob(50000)"] {
        session.result("execute_query", json!({ "connection_id": connection, "query": query }));
    }
}

fn count(machine: &Machine, connection: &str) -> Run {
    let query = "query=SELECT count(*) FROM t WHERE name LIKE 'row %'";
    machine.run(&["call", "execute_query", &format!("connection_id={connection}"), query])
}

#[test]
fn server_without_sessions_keeps_no_transaction() {
    let machine = Machine::new();
    let (id, server) = (machine.save_open("shop"), machine.serve(&["--sessionless", "--no-auth"]));
    let params = json!({ "name": "execute_query", "arguments": { "connection_id": id, "query": "BEGIN" } });
    let message = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
    let reply = request("POST", &format!("{}/mcp", server.origin), &[], &message.to_string());
    assert_forbidden(&reply.body, "no sessions");
}

#[test]
fn revoking_a_token_rolls_back_its_transaction() {
    let machine = Machine::new();
    let (id, server) = (machine.save_open("shop"), machine.serve(&[]));
    begin_a_large_write(&server.session(&machine.token("writer", &["--write"])), &id);
    machine.output(&["tokens", "revoke", "writer"]);
    eventually("the rows were back", || count(&machine, &id).stdout.contains("\"250\"").then_some(()));
}

#[cfg(unix)]
#[test]
fn stopped_server_rolls_back_and_a_killed_one_is_explained() {
    use rustix::process::{Pid, Signal, kill_process};

    let machine = Machine::new();
    let (id, token) = (machine.save_open("shop"), machine.token("writer", &["--write"]));
    let read_after = |signal| {
        let mut server = machine.serve(&[]);
        begin_a_large_write(&server.session(&token), &id);
        kill_process(Pid::from_child(&server.process.0), signal).unwrap();
        server.process.0.wait().unwrap();
        count(&machine, &id)
    };
    assert!(read_after(Signal::TERM).success().contains("\"250\""));
    read_after(Signal::KILL).fails_with("was killed while it wrote");
}

//! The home folder's files: private, versioned, and safe with several processes or a killed one.

use serde_json::json;

use crate::support::{Machine, column, eventually, pair_link};

#[test]
fn processes_running_at_once_lose_no_token_and_no_log_entry() {
    let machine = Machine::new();
    let names = ["a", "b", "c", "d", "e", "f", "same", "same", "same"];
    let runs = names.map(|name| machine.start(&["tokens", "create", name])).map(|process| process.finish());
    let tokens: Vec<_> = runs.iter().filter(|run| run.succeeded).map(|run| &run.stdout).collect();
    assert_eq!(tokens.len(), 7);
    assert_eq!(column(&machine.json(&["activity", "--json"]), "action"), ["token.created"; 7]);
    let server = machine.serve(&[]);
    assert!(tokens.iter().all(|token| server.knock_with(token).status == 200));
}

#[test]
fn killed_server_loses_no_token_connection_or_committed_entry() {
    let machine = Machine::new();
    let server = machine.serve(&[]);
    machine.output(&["open", "--yes", "tablepro://import?name=live&host=db.example&type=mysql"]);
    let redirect = machine.output(&["open", "--yes", &pair_link("a", "app:x", "")]);
    let token = server.exchange(redirect.split_once('=').unwrap().1, crate::support::VERIFIER).body["token"].take();
    let entry = machine.logged("pairing.exchange", "success");
    drop(server);

    let server = machine.serve(&[]);
    let listed = server.session(token.as_str().unwrap()).result("list_connections", json!({}));
    assert_eq!(column(&listed["connections"], "name"), ["live"]);
    assert_eq!(machine.logged("pairing.exchange", "success"), entry);
}

#[test]
fn earlier_server_takes_the_handshake_back_when_a_later_one_dies() {
    let machine = Machine::new();
    let first = machine.serve(&[]);
    drop(machine.serve(&[]));
    eventually("it was taken back", || {
        machine.handshake().filter(|handshake| handshake["pid"] == first.process.0.id())
    });
}

#[test]
fn tokens_of_a_newer_format_are_left_alone_and_let_no_one_in() {
    let machine = Machine::new();
    let token = machine.token("a", &[]);
    rusqlite::Connection::open(machine.home().join("tokens.db"))
        .unwrap()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    machine.run(&["tokens", "create", "b"]).fails_with("a newer tablepro-mcp wrote it");
    assert_eq!(machine.serve(&[]).knock_with(&token).status, 503);
}

#[cfg(unix)]
#[test]
fn every_file_is_private_and_none_holds_a_password() {
    use std::os::unix::fs::PermissionsExt;

    let machine = Machine::new();
    let _server = machine.serve(&["--connect", "postgresql://ann:hunter2@db.example/shop"]);
    machine.output(&["open", "--yes", &pair_link("a", "app:x", "")]);
    eventually("the connection was noted", || machine.files_with("db.example").pop());
    let files: Vec<_> = machine.home().read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    for name in ["activity.db", "approvals.db", "mcp-handshake.json", "state.db", "tokens.db"] {
        assert!(files.contains(&machine.home().join(name)), "{name}");
    }
    for path in files.iter().chain([&machine.home()]) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{}", path.display());
    }
    assert_eq!(machine.files_with("hunter2").len(), 0);
}

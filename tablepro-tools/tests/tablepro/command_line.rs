//! The program's own commands and files.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Engine, Process, Scratch, program};

/// Whether it succeeded, and all that it printed.
fn run(scratch: &Scratch, arguments: &[&str]) -> (bool, String) {
    let output = program(scratch).args(arguments).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_mistyped_path_is_an_error_and_not_a_new_database() {
    let scratch = Scratch::new(Engine::Sqlite);
    let (succeeded, printed) = run(&scratch, &["serve", "--write", "--connect", "shpo.db"]);
    assert!(!succeeded && printed.contains("cannot open the SQLite file shpo.db"), "{printed}");
    assert!(!scratch.folder().join("shpo.db").exists());
}

#[test]
fn a_file_has_the_same_id_in_every_run_and_is_read_only_without_write() {
    let scratch = Scratch::with_table(Engine::Sqlite);
    let (id, relative) = (format!("connection_id={}", Process::serve(&scratch).id), format!("{}.db", scratch.name));
    let delete = ["call", "execute_query", &id, "query=DELETE FROM t WHERE id = 1", "--connect", &relative];
    let (succeeded, printed) = run(&scratch, &delete);
    assert!(!succeeded && printed.contains("read only"), "{printed}");
    assert!(run(&scratch, &[&["--write"], &delete[..]].concat()).0);
    assert_eq!(scratch.run("SELECT count(*) FROM t"), "2");
}

#[test]
fn the_owners_limits_bind_whatever_a_client_asks_for() {
    let scratch = Scratch::with_table(Engine::Sqlite);
    let (id, endless) = (format!("connection_id={}", Process::serve(&scratch).id), Engine::Sqlite.endless_query());
    let call = |arguments: &[&str]| {
        let limits = ["--max-rows", "2", "--max-seconds", "1", "--connect", &scratch.address()];
        run(&scratch, &[&["call"], arguments, &[&id], &limits].concat()).1
    };
    let capped: Value =
        serde_json::from_str(&call(&["execute_query", "query=SELECT id FROM t", "max_rows=9"])).unwrap();
    assert_eq!(json!([capped["rows"], capped["is_truncated"]]), json!([[["1"], ["2"]], true]));
    for [tool, argument] in [["execute_query", "timeout_seconds=300"], ["export_data", "format=csv"]] {
        let printed = call(&[tool, argument, &format!("query={endless}")]);
        assert!(printed.contains("timed out after 1 seconds"), "{printed}");
    }
}

#[test]
fn a_saved_connection_reaches_a_running_server_and_so_does_its_removal() {
    let (scratch, saved) = (Scratch::new(Engine::Sqlite), Scratch::with_table(Engine::Sqlite));
    let mut server = Process::serve(&scratch);
    let add = ["connections", "add", "Shop", &saved.address(), "--ai-policy", "alwaysAllow", "--write"];
    let id = run(&scratch, &add).1.trim().to_owned();
    let update = json!({ "connection_id": id, "query": "UPDATE t SET name = 'x'" });
    assert_eq!(server.call("execute_query", update.clone())["result"]["structuredContent"]["rows_affected"], 3);

    assert!(run(&scratch, &add).1.starts_with("error: a connection named `Shop` is already saved"));
    for name in [" ", "a\u{202e}b", &"n".repeat(101)] {
        let printed = run(&scratch, &["connections", "add", name, &saved.address()]).1;
        assert_eq!(printed, "error: a connection's name must have 1 to 100 printable characters\n");
    }
    let listed = run(&scratch, &["connections", "list"]).1;
    assert_eq!(
        listed.lines().nth(1).unwrap().split_whitespace().take(5).collect::<Vec<_>>(),
        ["Shop", &id, "readWrite", "alwaysAllow", "silent"]
    );
    assert!(run(&scratch, &["connections", "remove", "shop"]).0);
    assert_eq!(server.call("execute_query", update)["error"]["message"], "Forbidden: Connection not found");
}

#[test]
fn a_password_is_never_printed_or_stored() {
    let scratch = Scratch::new(Engine::Sqlite);
    let url = "postgres://ann:hunter2@db.invalid/shop";
    let mut printed = vec![
        run(&scratch, &["connections", "add", "shop", url, "--password-env", "SHOP_PASSWORD"]),
        run(&scratch, &["connections", "list"]),
        run(&scratch, &["call", "list_connections", "--connect", url]),
    ];
    assert!(printed.iter().all(|(succeeded, _)| *succeeded), "{printed:?}");
    printed.push(run(&scratch, &["connections", "add", url, "shop"]));
    printed.push(run(&scratch, &["serve", "--connect", "postgres://ann:hunter2@db.invalid:x/shop"]));
    if cfg!(target_os = "linux") {
        let (succeeded, no_keyring) = run(&scratch, &["connections", "add", "other", url]);
        assert!(!succeeded && no_keyring.contains("use --password-env"), "{no_keyring}");
        printed.push((succeeded, no_keyring));
    }
    assert!(!format!("{printed:?}").contains("hunter2"), "{printed:?}");

    for file in scratch.home().read_dir().unwrap().map(Result::unwrap) {
        assert!(!String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()).contains("hunter2"));
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::PermissionsExt::mode(&file.metadata().unwrap().permissions()) & 0o077, 0);
    }
}

#[test]
fn processes_that_start_together_lose_no_connection() {
    let scratch = Scratch::new(Engine::Sqlite);
    let add = |number| {
        let mut command = program(&scratch);
        command.args(["connections", "add", &format!("c{number}"), &scratch.address()]);
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    for mut child in (0..8).map(add).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(run(&scratch, &["connections", "list"]).1.lines().count(), 1 + 8);
}

#[test]
fn a_store_from_a_newer_version_is_left_alone() {
    let scratch = Scratch::new(Engine::Sqlite);
    std::fs::create_dir(scratch.home()).unwrap();
    rusqlite::Connection::open(scratch.home().join("state.db"))
        .unwrap()
        .execute_batch("PRAGMA user_version = 99")
        .unwrap();
    let (succeeded, printed) = run(&scratch, &["connections", "list"]);
    assert!(!succeeded && printed.contains("a newer tablepro-mcp wrote it"), "{printed}");
}

#[test]
#[ignore = "needs Python with the mcp package, named by MCP_PYTHON"]
fn the_official_python_client_lists_the_tools_and_queries_a_database() {
    let scratch = Scratch::with_table(Engine::Sqlite);
    for (mode, revision) in [("legacy", "2025-11-25"), ("auto", "2026-07-28")] {
        let output = Command::new(std::env::var("MCP_PYTHON").expect("MCP_PYTHON is set"))
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tablepro/support/python_client.py"))
            .args([mode, env!("CARGO_BIN_EXE_tablepro-mcp"), "serve", "--connect", &scratch.address()])
            .env("TABLEPRO_HOME", scratch.home())
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let expected = json!({
            "revision": revision,
            "tools": 19,
            "columns": ["id", "name"],
            "rows": [["1", "a"], ["2", "b"], ["3", "c"]],
            "csv": "id,name\n1,a\n2,b\n3,c",
            "history": "SELECT * FROM t",
        });
        assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap(), expected);
    }
}

//! Each `tablepro://` link, opened with `open`.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Machine, Running, VERIFIER, column, encode, eventually, pair_link, request};

#[test]
fn each_form_of_connect_link_opens_its_tab_with_or_without_a_server() {
    for serves in [false, true] {
        let machine = Machine::new();
        let (id, _server) = (machine.save_open("shop"), serves.then(|| machine.serve(&[])));
        for (path, expected) in [
            ("", json!(["query", null, null, null])),
            ("/table/a%2Fb%20%C3%A9+", json!(["table", "a/b é+", null, null])),
            ("/database/d/table/t", json!(["table", "t", "d", null])),
            ("/database/d/schema/s/table/t", json!(["table", "t", "d", "s"])),
        ] {
            machine.output(&["open", &format!("TablePro://connect/{}{path}", id.to_lowercase())]);
            let tab = &machine.tabs()[0];
            assert_eq!(json!([tab["tab_type"], tab["table_name"], tab["database_name"], tab["schema_name"]]), expected);
        }
        machine.logged("link.open", "success");
    }
}

#[test]
fn link_opens_the_connection_in_the_running_server() {
    let machine = Machine::new();
    let server = machine.serve(&["--connect", &machine.database("shop")]);
    let session = server.session(&machine.token("a", &[]));
    let connection = || session.result("list_connections", json!({}))["connections"][0].take();
    assert_eq!(connection()["is_connected"], false);
    machine.output(&["open", &format!("tablepro://connect/{}", connection()["id"].as_str().unwrap())]);
    assert_eq!(connection()["is_connected"], true);
}

#[test]
fn link_reaches_a_connection_that_only_a_server_on_stdio_was_given() {
    let machine = Machine::new();
    let database = machine.database("shop");
    let id = machine.json(&["call", "--connect", &database, "list_connections"])["connections"][0]["id"].take();
    let link = format!("tablepro://connect/{}/table/t", id.as_str().unwrap());
    machine.run(&["open", &link]).fails_with("Connection not found");
    let _server = Running(machine.program(&["--connect", &database]).stdin(Stdio::piped()).spawn().unwrap());
    eventually("the link opened", || machine.run(&["open", &link]).succeeded.then_some(()));
    assert_eq!(
        column(&machine.json(&["call", "--connect", &database, "list_recent_tabs"])["tabs"], "table_name"),
        ["t"]
    );
}

#[test]
fn query_link_waits_for_approval_and_never_runs_its_sql() {
    let machine = Machine::new();
    let id = machine.save_open("shop");
    let link = format!("tablepro://connect/{id}/query?sql=DELETE%20FROM%20t%20WHERE%201+1");
    machine.run(&["open", &link]).fails_with("needs a person's approval");
    let console = machine.console();
    let opening = machine.start(&["open", &link]);
    assert_eq!(console.answer(json!({ "approved": false }))["sql"], "DELETE FROM t WHERE 1+1");
    opening.finish().fails_with("User denied this link");
    assert_eq!(machine.tabs(), json!([]));

    machine.output(&["open", "--yes", &link]);
    assert_eq!(column(&machine.tabs(), "tab_type"), ["query"]);
    assert_eq!(machine.count_rows("shop"), 250);
}

#[test]
fn each_bad_link_is_refused_in_tablepros_words() {
    let machine = Machine::new();
    let (id, blocked) = (machine.save_open("shop"), machine.save("payroll", &["--access", "blocked"]));
    let (connect, unknown) = (format!("tablepro://connect/{id}"), "00000000-0000-4000-8000-000000000000");
    let import = |query: &str| format!("tablepro://import?{query}");
    let cases = [
        ("https://connect/x".into(), "Unknown URL scheme: https".to_owned()),
        ("http://localhost/v1/integrations/exchange?code=a&code_verifier=b".into(), "Unknown URL scheme: http".into()),
        ("tablepro://connections".into(), "Unknown deep link host: connections".into()),
        ("tablepro://integrations/stop?a=b".into(), "Malformed deep link path: integrations/stop".into()),
        ("tablepro://connect".into(), "Malformed deep link path: connect".into()),
        (format!("{connect}/table/t/rows"), format!("Malformed deep link path: connect/{id}/table/t/rows")),
        (format!("{connect}/schema/s/table/t"), format!("Malformed deep link path: connect/{id}/schema/s/table/t")),
        ("tablepro://connect/shop".into(), "Invalid UUID: shop".into()),
        ("tablepro://connect/%1B%5B2J".into(), r"Invalid UUID: \u{1b}[2J".into()),
        (format!("tablepro://connect/{unknown}"), format!("Connection not found: {unknown}")),
        (format!("tablepro://connect/{blocked}/table/t"), "External access is disabled for this connection".into()),
        (format!("{connect}/query"), "Missing required parameter: sql".into()),
        (format!("{connect}/query?sql="), "Missing required parameter: sql".into()),
        (import("host=h&type=mysql"), "Missing required parameter: name".into()),
        (import("name=n&host=&type=mysql"), "Missing required parameter: host".into()),
        (import("name=n&host=h"), "Missing required parameter: type".into()),
        (import("name=n&host=h&type=Oracle"), "Unsupported database type: Oracle".into()),
        (import("name=n&host=h&type=mysql&port=70000"), "Invalid parameter: port must be from 1 to 65535".into()),
        (import("name=SHOP&host=h&type=mysql"), "a connection named `SHOP` is already saved".into()),
    ];
    for serves in [false, true] {
        let _server = serves.then(|| machine.serve(&[]));
        for (link, message) in &cases {
            let run = machine.run(&["open", "--yes", link]);
            assert_eq!(
                (run.succeeded, run.stderr.lines().last()),
                (false, Some(&*format!("error: {message}"))),
                "{link}"
            );
        }
    }
    assert_eq!(machine.tabs(), json!([]));
}

/// Windows takes no command line this long.
#[cfg(unix)]
#[test]
fn sql_is_limited_in_utf16_units() {
    let machine = Machine::new();
    let id = machine.save_open("shop");
    let open = |letters| {
        machine.run(&["open", "--yes", &format!("tablepro://connect/{id}/query?sql=😀{}", "a".repeat(letters))])
    };
    open(51_198).success();
    open(51_199).fails_with("SQL is too long: 51201 characters (limit 51200)");
}

#[test]
fn import_saves_what_was_approved_and_never_a_password() {
    let machine = Machine::new();
    let link = "tablepro://import?name=Live+Shop&host=db.example&type=POSTGRESQL&username=ann&database=shop&password=hunter2\
        &safeModeLevel=readOnly&aiPolicy=useDefault&sslMode=verify-full&tagName=a&tagName=b&ssh=1&af_preConnectScript=hunter2";
    machine.run(&["open", link]).fails_with("needs a person's approval");
    let console = machine.console();
    let opening = machine.start(&["open", link]);
    let facts = console.answer(json!({ "approved": true }))["facts"].take();
    assert_eq!(facts[1], json!(["Database", "postgresql://ann@db.example:5432/shop"]));
    assert_eq!(facts[5], json!(["Ignored", "ssh, tagName"]));
    assert!(opening.finish().success().contains("SSH tunnel"));

    let saved = machine.json(&["call", "list_connections"])["connections"].take();
    let members = ["name", "type", "ai_policy", "safe_mode"].map(|member| column(&saved, member).concat());
    assert_eq!(members, ["Live+Shop", "PostgreSQL", "askEachTime", "readOnly"]);
    assert_eq!(machine.files_with("hunter2").len(), 0);
}

#[test]
fn a_question_that_no_one_could_answer_is_gone_when_its_command_ends() {
    let ask_in_vain = || {
        let machine = Machine::new();
        machine.run(&["open", "tablepro://import?name=n&host=db&type=mysql"]).fails_with("needs a person's approval");
        let desk = rusqlite::Connection::open(machine.home().join("approvals.db")).unwrap();
        assert_eq!(desk.query_one("SELECT count(*) FROM questions", [], |row| row.get(0)), Ok(0));
    };
    // Only on a busy machine does an exit overtake the clean-up.
    std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| (0..20).for_each(|_| ask_in_vain())))));
}

#[test]
fn import_says_where_a_connection_goes_without_its_ssh_tunnel() {
    let machine = Machine::new();
    for (name, ssh, warns) in [("a", "ssh=1", true), ("b", "sshHost=gate", true), ("c", "ssh=0&sshHost=gate", false)] {
        let said =
            machine.output(&["open", "--yes", &format!("tablepro://import?name={name}&host=db&type=mysql&{ssh}")]);
        assert_eq!(said.contains("SSH settings are dropped, and db:3306 is reached straight"), warns, "{said}");
    }
}

#[test]
fn import_takes_an_sqlite_file_that_exists_and_refuses_what_could_loosen_a_guard() {
    let machine = Machine::new();
    machine.token("a", &[]);
    let import = |query: &str| machine.run(&["open", "--yes", &format!("tablepro://import?name=n&{query}")]);
    let file = |path: &str| format!("type=sqlite&host=localhost&database={}", encode(path));
    import(&file(&machine.folder().join("missing.db").display().to_string())).fails_with("cannot open the SQLite file");
    import(&file(&machine.home().join("tokens.db").display().to_string())).fails_with("this server's own files");
    import(&file("mysql://db.example/shop")).fails_with("absolute path");
    import("type=mysql&host=h&safeModeLevel=readOnli").fails_with("safeModeLevel must be one of");
    import("type=mysql&host=h&sslMode=verify").fails_with("sslMode must be");
    import("type=mysql&host=ann:hunter2@h").fails_with("a host alone");

    import(&format!("{}&aiPolicy=alwaysAllow", file(&machine.database("shop")))).success();
    let id = format!("connection_id={}", column(&machine.json(&["call", "list_connections"])["connections"], "id")[0]);
    assert_eq!(column(&machine.json(&["call", "list_tables", &id])["tables"], "name"), ["t"]);
    machine.run(&["call", "execute_query", &id, "query=DELETE FROM t WHERE id = 1"]).fails_with("read only");
}

#[test]
fn only_the_handshakes_secret_hands_the_server_a_link_and_it_approves_nothing() {
    let machine = Machine::new();
    let (token, server) = (machine.token("a", &["--scope", "fullAccess"]), machine.serve(&[]));
    let send = |secret: &str| {
        let url = format!("{}/v1/internal/open", server.origin);
        request("POST", &url, &[("Authorization", &format!("Bearer {secret}"))], &pair_link("b", "app:x", ""))
    };
    assert_eq!(send(&token).status, 403);
    let secret = machine.handshake().unwrap()["linkSecret"].as_str().unwrap().to_owned();
    assert!(send(&secret).body.to_string().contains("needs a person's approval"));
    assert_eq!(server.knock_with(&secret).status, 401);
}

#[cfg(unix)]
#[test]
fn link_starts_one_server_with_its_flags_even_after_another_was_killed() {
    use rustix::process::{Pid, Signal, kill_process};

    /// Stops the server that `open` left running.
    struct Stopping<'a>(&'a Machine);
    impl Drop for Stopping<'_> {
        fn drop(&mut self) {
            if let Some(handshake) = self.0.handshake() {
                let _ = kill_process(Pid::from_raw(handshake["pid"].as_i64().unwrap() as i32).unwrap(), Signal::TERM);
            }
        }
    }

    let machine = Machine::new();
    drop(machine.serve(&[]));
    let (stale, database) = (machine.handshake().unwrap(), machine.database("shop"));
    let (pair, start) = (pair_link("a", "app:x", "&scopes=readWrite"), "tablepro://integrations/start-mcp");
    let openings =
        [&*pair, start, start].map(|link| machine.start(&["open", "--yes", "--connect", &database, "--write", link]));
    let [redirect, first, second] = openings.map(|opening| opening.finish());
    let handshake = machine.handshake().unwrap();
    assert_ne!(handshake["pid"], stale["pid"]);
    let stopping = Stopping(&machine);

    let origin = format!("http://127.0.0.1:{}", handshake["port"]);
    let message = format!("The server is running at {origin}/mcp (process {}).", handshake["pid"]);
    assert_eq!([first.success(), second.success()], [&*message; 2]);
    let body = json!({ "code": redirect.success().strip_prefix("app:x?code="), "code_verifier": VERIFIER }).to_string();
    let token = request("POST", &format!("{origin}/v1/integrations/exchange"), &[], &body).body["token"].take();
    let session = crate::support::Session::open(&origin, token.as_str().unwrap());
    let id = session.result("list_connections", json!({}))["connections"][0]["id"].take();
    session.query(id.as_str().unwrap(), "DELETE FROM t WHERE id = 1");
    assert_eq!(machine.count_rows("shop"), 249);

    drop(stopping);
    machine.logged("server.stopped", "success");
    eventually("the handshake was withdrawn", || machine.handshake().is_none().then_some(()));
}

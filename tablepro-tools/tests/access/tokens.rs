//! Tokens on the command line, and what the HTTP server makes of them.

use std::time::Duration;

use serde_json::json;

use crate::support::{Machine, assert_forbidden, column, eventually, request};

#[test]
fn token_is_shown_once_and_stored_only_as_a_hash() {
    let machine = Machine::new();
    let token = machine.token("cursor", &[]);
    assert!(token.starts_with("tp_") && token.len() == 46, "{token}");
    let server = machine.serve(&[]);
    server.session(&token).result("list_connections", json!({}));
    assert_eq!(machine.logged("auth.success", "success")["caller_name"], "cursor");

    let listed = &machine.json(&["tokens", "list", "--json"])[0];
    assert_eq!([&listed["prefix"], &listed["scope"], &listed["status"]], [&token[..8], "readOnly", "active"]);
    assert!(listed["last_used"].is_string() && listed["expires"].is_null() && listed["connections"].is_null());
    let table = machine.output(&["tokens", "list"]);
    assert!(table.contains("cursor") && !table.contains(&token), "{table}");
    assert_eq!(machine.files_with(&token[8..]).len(), 0);
    assert_eq!(server.knock_with(&format!("{}{}", &token[..8], "A".repeat(38))).status, 401);
}

#[test]
fn mistakes_on_the_command_line_are_refused_and_make_no_token() {
    let machine = Machine::new();
    machine.token("taken", &[]);
    for (arguments, message) in [
        (&["create", "taken"][..], "error: an active token is already named `taken`"),
        (&["create", " "], "1 to 100 printable characters"),
        (&["create", "a\u{1b}[2J"], "1 to 100 printable characters"),
        (&["create", "a", "--scope", "admin"], "readOnly, readWrite, fullAccess"),
        (&["create", "a", "--connection", "nowhere"], "no connection has that name"),
        (&["create", "a", "--expires", "30"], "such as 12h or 30d"),
        (&["create", "a", "--expires", "99999y"], "error: that expiry is too far off"),
        (&["revoke", "nobody"], "no token has that name"),
    ] {
        machine.run(&[&["tokens"], arguments].concat()).fails_with(message);
    }
    assert_eq!(column(&machine.json(&["tokens", "list", "--json"]), "name"), ["taken"]);
}

#[test]
fn revoked_token_stays_listed_until_it_is_deleted() {
    let machine = Machine::new();
    machine.token("a", &[]);
    machine.output(&["tokens", "revoke", "a"]);
    machine.token("a", &[]);
    assert_eq!(column(&machine.json(&["tokens", "list", "--json"]), "status"), ["active", "revoked"]);
    assert_eq!(machine.logged("token.revoked", "success")["caller_name"], "a");
    machine.output(&["tokens", "delete", "a"]);
    assert_eq!(machine.json(&["tokens", "list", "--json"]), json!([]));
}

#[test]
fn each_bad_credential_gets_its_own_code_and_challenge() {
    let machine = Machine::new();
    let (good, brief) = (machine.token("good", &[]), machine.token("brief", &["--expires", "1s"]));
    let server = machine.serve(&[]);
    for reply in [server.knock(&[]), server.knock(&[("Authorization", &format!("Basic {good}"))])] {
        assert_eq!(reply.rejection(), (401, -32009, "Unauthenticated"));
        assert_eq!(reply.header("WWW-Authenticate"), r#"Bearer realm="TablePro MCP""#);
    }
    let unknown = server.knock_with("tp_unknown");
    assert_eq!(unknown.rejection(), (401, -32007, "Token invalid"));
    assert_eq!(unknown.header("WWW-Authenticate"), r#"Bearer error="invalid_token""#);
    let expired =
        eventually("the token expired", || Some(server.knock_with(&brief)).filter(|reply| reply.status != 200));
    assert_eq!(expired.rejection(), (401, -32008, "Token expired"));
    assert_eq!(
        expired.header("WWW-Authenticate"),
        r#"Bearer error="invalid_token", error_description="token expired""#
    );
    assert_eq!(server.knock(&[("Authorization", &format!("bEaReR {good}"))]).status, 200);
    machine.logged("auth.failure", "denied");
}

#[test]
fn fifth_failure_locks_out_that_token_and_no_other() {
    let machine = Machine::new();
    let (good, server) = (machine.token("good", &[]), machine.serve(&[]));
    let statuses = |headers: &[_]| (0..6).map(|_| server.knock(headers).status).collect::<Vec<_>>();
    assert_eq!(statuses(&[]), [401; 6]);
    assert_eq!(statuses(&[("Authorization", "Bearer tp_not-a-token")]), [401, 401, 401, 401, 429, 429]);
    assert_eq!(statuses(&[("Authorization", "Basic YTpi")]), [401, 401, 401, 401, 429, 429]);
    let locked = server.knock_with("tp_not-a-token");
    assert_eq!(locked.rejection(), (429, -32000, "Rate limited"));
    assert!((200..=300).contains(&locked.header("Retry-After").parse::<u32>().unwrap()));
    assert_eq!(server.knock_with(&good).status, 200);
    machine.logged("auth.rateLimited", "rateLimited");
    assert_eq!(machine.files_with("not-a-token").len(), 0);
}

#[test]
fn each_scope_allows_its_statements_and_no_more() {
    let machine = Machine::new();
    let (id, server) = (machine.save_open("shop"), machine.serve(&[]));
    let [reader, writer, owner] =
        ["readOnly", "readWrite", "fullAccess"].map(|scope| server.session(&machine.token(scope, &["--scope", scope])));
    let delete = "DELETE FROM t WHERE id = 1";
    let empty = json!({ "connection_id": id, "query": "DELETE FROM t", "confirmation_phrase": "I understand this is irreversible" });

    assert_forbidden(&reader.query(&id, delete), "Principal lacks tools:write scope");
    assert_forbidden(&writer.call("confirm_destructive_operation", empty.clone()), "requires additional scopes");
    assert_eq!(machine.count_rows("shop"), 250);
    writer.query(&id, delete);
    assert_eq!(machine.count_rows("shop"), 249);
    owner.result("confirm_destructive_operation", empty);
    assert_eq!(machine.count_rows("shop"), 0);

    assert_eq!(machine.logged("tool.execute_query", "denied")["caller_name"], "readOnly");
    assert_eq!(machine.logged("tool.confirm_destructive_operation", "denied")["caller_name"], "readWrite");
    assert_eq!(machine.logged("query.executed", "success")["details"], delete);
}

#[test]
fn transaction_needs_a_session_that_lasts_and_is_the_clients_own() {
    let machine = Machine::new();
    let (id, token, server) = (machine.save_open("shop"), machine.token("a", &["--write"]), machine.serve(&[]));
    machine.run(&["call", "execute_query", &format!("connection_id={id}"), "query=BEGIN"]).fails_with("span calls");

    let meta = json!({ "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {} });
    let params =
        json!({ "name": "execute_query", "arguments": { "connection_id": id, "query": "BEGIN" }, "_meta": meta });
    let headers = [
        ("Authorization", &*format!("Bearer {token}")),
        ("MCP-Protocol-Version", "2026-07-28"),
        ("Mcp-Method", "tools/call"),
        ("Mcp-Name", "execute_query"),
    ];
    let message = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }).to_string();
    assert_forbidden(&request("POST", &format!("{}/mcp", server.origin), &headers, &message).body, "span calls");

    let session = server.session(&token);
    for query in ["BEGIN", "DELETE FROM t WHERE id = 1"] {
        session.result("execute_query", json!({ "connection_id": id, "query": query }));
    }
    machine.output(&["tokens", "revoke", "a"]);
    // It waits for the lock that the transaction held.
    machine.output(&["call", "execute_query", &format!("connection_id={id}"), "query=DELETE FROM t WHERE id = 2"]);
    assert_eq!(machine.count_rows("shop"), 249);
}

#[test]
fn forbidden_use_is_logged_once_with_its_reason_and_connection() {
    let machine = Machine::new();
    let id = machine.save("payroll", &["--access", "blocked"]);
    let reason = "External access is disabled for this connection";
    machine.run(&["call", "list_tables", &format!("connection_id={id}")]).fails_with(reason);
    machine.run(&["open", &format!("tablepro://connect/{id}")]).fails_with(reason);
    let log = machine.json(&["activity", "--json"]);
    assert_eq!(column(&log, "action"), ["tool.list_tables", "link.open"]);
    assert_eq!(column(&log, "outcome"), ["denied"; 2]);
    assert_eq!(column(&log, "details"), [&format!("{reason} (connection {id})"); 2]);
}

#[test]
fn token_sees_nothing_of_a_connection_outside_its_allowlist() {
    let machine = Machine::new();
    let (shop, payroll, server) = (machine.save_open("shop"), machine.save_open("payroll"), machine.serve(&[]));
    let owner = server.session(&machine.token("owner", &[]));
    for id in [&shop, &payroll] {
        owner.query(id, "SELECT 1");
        owner.result("open_table_tab", json!({ "connection_id": id, "table_name": "t" }));
    }
    let hidden_tab = owner.result("list_recent_tabs", json!({}))["tabs"][0]["tab_id"].take();

    let guest = server.session(&machine.token("guest", &["--connection", "SHOP"]));
    for seen in [
        guest.result("list_connections", json!({})),
        guest.result("list_recent_tabs", json!({})),
        guest.result("search_query_history", json!({ "query": "" })),
        guest.request("resources/list", json!({})).body,
        guest.request("resources/read", json!({ "uri": "tablepro://connections" })).body,
    ] {
        let text = seen.to_string();
        assert!(text.contains(&shop) && !text.contains(&payroll) && !text.contains("payroll"), "{text}");
    }
    assert_forbidden(&guest.query(&payroll, "SELECT 1"), "Token does not have access to this connection");
    for resource in ["schema", "history"] {
        let uri = format!("tablepro://connections/{payroll}/{resource}");
        assert_forbidden(&guest.request("resources/read", json!({ "uri": uri })).body, "does not have access");
    }
    assert_eq!(guest.call("focus_query_tab", json!({ "tab_id": hidden_tab }))["error"]["code"], -32602);
}

#[test]
fn ending_a_token_stops_its_running_call() {
    let machine = Machine::new();
    let (id, server) = (machine.save_open("shop"), machine.serve(&[]));
    let bystander = server.session(&machine.token("bystander", &[]));
    for action in ["revoke", "delete"] {
        let session = server.session(&machine.token(action, &[]));
        let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n";
        std::thread::scope(|threads| {
            let call = threads.spawn(|| session.query(&id, endless));
            std::thread::sleep(Duration::from_millis(300));
            machine.output(&["tokens", action, action]);
            // Left alone, it would end as a timeout.
            let response = call.join().unwrap();
            assert!(
                response["result"]["structuredContent"]["rows"].is_null() && response["error"]["code"] != -32003,
                "{response}"
            );
        });
        assert_eq!(session.request("ping", json!({})).rejection(), (401, -32007, "Token invalid"));
    }
    bystander.result("list_connections", json!({}));
}

#[test]
fn unknown_path_is_not_found_in_tablepros_form() {
    let machine = Machine::new();
    let server = machine.serve(&[]);
    for path in ["/", "/v1/integrations/exchange/more"] {
        let reply = request("POST", &format!("{}{path}", server.origin), &[], "");
        assert_eq!((reply.status, &reply.body["error"]), (404, &json!("not_found")));
    }
}

#[test]
fn listed_sites_may_call_only_a_server_that_asks_for_tokens() {
    let machine = Machine::new();
    let (token, server) = (format!("Bearer {}", machine.token("a", &[])), machine.serve(&[]));
    let from = |origin| server.knock(&[("Origin", origin), ("Authorization", &token)]);
    for origin in ["https://claude.ai", "https://app.cursor.com", "http://localhost:3000"] {
        assert_eq!(from(origin).header("Access-Control-Allow-Origin"), origin);
    }
    assert_eq!(from("https://claude.ai.example").status, 403);

    let open = machine.serve(&["--no-auth"]);
    assert_eq!(open.knock(&[]).status, 200);
    assert_eq!(open.knock(&[("Origin", "https://claude.ai")]).status, 403);
    machine.logged("auth.anonymousLoopback", "success");
    machine.run(&["serve", "--no-auth", "--http", "0.0.0.0:0"]).fails_with("open to other machines");
}

//! The console's guard, and what it does for its page.

use serde_json::{Value, json};

use crate::support::{Console, Machine, column, eventually, pair_link, request};

fn active_tab(console: &Console) -> String {
    format!("tabs/{}", console.get("overview")["tabs"][0]["id"].as_str().unwrap())
}

#[test]
fn neither_another_site_nor_a_token_can_approve() {
    let machine = Machine::new();
    let (token, _server, console) =
        (machine.token("a", &["--scope", "fullAccess"]), machine.serve(&[]), machine.console());
    let _opening = machine.start(&["open", &pair_link("b", "app:x", "")]);
    let question = console.question();
    let url = format!("{}/api/approvals/{}", console.origin, question["id"].as_str().unwrap());
    let link_secret = machine.handshake().unwrap()["linkSecret"].as_str().unwrap().to_owned();
    let [token, link_secret, secret] = [&token, &link_secret, &console.secret].map(|text| format!("Bearer {text}"));
    for (headers, status) in [
        (&[][..], 401),
        (&[("Authorization", &*token)], 401),
        (&[("Authorization", &*link_secret)], 401),
        (&[("Authorization", &*secret), ("Origin", "https://claude.ai")], 403),
        (&[("Authorization", &*secret), ("Origin", "http://127.0.0.1:3000")], 403),
        (&[("Authorization", &*secret), ("Host", "rebound.example")], 403),
    ] {
        assert_eq!(request("POST", &url, headers, r#"{"approved":true}"#).status, status, "{headers:?}");
        assert_eq!(request("GET", &format!("{}/api/overview", console.origin), headers, "").status, status);
    }
    assert_eq!(
        request("POST", &format!("{}/api/ticket", console.origin), &[("Authorization", &token)], "").status,
        401
    );
    assert_eq!(console.question(), question);
    assert_eq!(machine.files_with(&console.secret).len(), 0);

    let page = request("GET", &console.origin, &[], "");
    assert!(page.header("Content-Security-Policy").contains("frame-ancestors 'none'"));
    assert!(!page.body.to_string().contains(&console.secret));
}

#[test]
fn table_of_another_process_is_paged_and_sorted() {
    let machine = Machine::new();
    let database = machine.database("shop");
    rusqlite::Connection::open(&database).unwrap().execute_batch(r#"ALTER TABLE t RENAME TO "a""; --""#).unwrap();
    let id = machine.json(&["call", "--connect", &database, "list_connections"])["connections"][0]["id"].take();
    machine.output(&[
        "call",
        "--connect",
        &database,
        "open_table_tab",
        &json!({ "connection_id": id, "table_name": "a\"; --" }).to_string(),
    ]);
    assert_eq!(machine.json(&["call", "list_connections"])["connections"], json!([]));

    let console = machine.console();
    let tab = active_tab(&console);
    let page = |query: &str| {
        let page = console.get(&format!("{tab}/rows?{query}"));
        json!([page["rows"][0][0], page["rows"].as_array().unwrap().len(), page["more"]])
    };
    assert_eq!(page("offset=0"), json!(["1", 100, true]));
    assert_eq!(page("offset=150"), json!(["151", 100, false]));
    assert_eq!(page("offset=0&sort=1&descending=true"), json!(["99", 100, true]));
    console.send("POST", &format!("{tab}/close"), &Value::Null);
    assert_eq!(console.send("GET", &format!("{tab}/rows?offset=0"), &Value::Null).status, 404);
}

#[test]
fn write_in_a_query_tab_needs_a_writable_connection_and_a_second_yes() {
    let machine = Machine::new();
    let console = machine.console();
    let run = |sql, confirmed| {
        console.send("POST", &format!("{}/run", active_tab(&console)), &json!({ "sql": sql, "confirmed": confirmed }))
    };
    for (name, flags) in [("plain", &[][..]), ("safe", &["--write", "--safe-mode", "readOnly"])] {
        machine.output(&["open", &format!("tablepro://connect/{}", machine.save(name, flags))]);
        assert_eq!(run("SELECT count(*) FROM t", false).body["rows"], json!([["250"]]));
        assert_eq!((run("DELETE FROM t", true).status, machine.count_rows(name)), (403, 250));
    }
    machine.output(&["open", &format!("tablepro://connect/{}", machine.save_open("shop"))]);
    assert_eq!(run("DELETE FROM t WHERE id = 1", false).body, json!({ "confirm": "write" }));
    assert_eq!(run("DELETE FROM t", false).body, json!({ "confirm": "destructive" }));
    assert_eq!(machine.count_rows("shop"), 250);
    assert_eq!(run("DELETE FROM t", true).body["rows_affected"], 250);
    assert_eq!(machine.logged("query.executed", "success")["client"], "console");
}

#[test]
fn log_is_filtered_and_followed() {
    let machine = Machine::new();
    let console = machine.console();
    machine.token("a", &[]);
    let first = console.get("activity?limit=9")[0]["id"].take();
    machine.output(&["call", "list_connections"]);
    let actions = |query: &str| column(&console.get(&format!("activity?limit=9&{query}")), "action").join(" ");
    eventually("the call was logged", || (actions("") == "tool.list_connections token.created").then_some(()));
    assert_eq!(actions(&format!("after={first}")), "tool.list_connections");
    assert_eq!(actions("category=admin"), "token.created");
    assert_eq!([actions("outcome=denied"), actions("deprecated=true")], ["", ""]);
}

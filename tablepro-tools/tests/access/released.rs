//! A home folder that a released version wrote opens whole.

use serde_json::json;
use tablepro_tools::connection::{Target, TlsMode};

use crate::support::{Machine, column};

const SHOP: &str = "811FA2C7-3A36-4533-B619-41D26FA826A1";
/// The token named `cursor`.
const TOKEN: &str = "tp__9dOlqFVCtV3tkSyeEYuZjxuAqCf545WEseZX2HH6QY";

fn machine_of_0_1_0() -> Machine {
    let machine = Machine::new();
    std::fs::create_dir(machine.home()).unwrap();
    // The log drops what is 90 days old as it opens.
    let activity = concat!(include_str!("home-0.1.0/activity.sql"), "UPDATE activity SET time_ms = unixepoch() * 1000");
    for (file, sql) in [
        ("activity.db", activity),
        ("approvals.db", include_str!("home-0.1.0/approvals.sql")),
        ("state.db", include_str!("home-0.1.0/state.sql")),
        ("tokens.db", include_str!("home-0.1.0/tokens.sql")),
    ] {
        rusqlite::Connection::open(machine.home().join(file)).unwrap().execute_batch(sql).unwrap();
    }
    machine
}

#[test]
fn connections_keep_their_places_and_settings() {
    let listed = machine_of_0_1_0().output(&["connections", "list"]);
    let without_id = |line: &str| {
        line.split_whitespace().filter(|word| word.matches('-').count() != 4).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        listed.lines().skip(1).map(without_id).collect::<Vec<_>>(),
        [
            "Live readOnly askEachTime safeModeFull $LIVE_PASSWORD postgresql://ann@db.example:6432/live?schema=app",
            "Payroll blocked never silent none mariadb://bob@db.example:3306/pay",
            "Shop readWrite alwaysAllow silent none /data/shop.db",
        ]
    );
}

#[test]
fn a_connections_tls_settings_and_options_are_still_read() {
    let machine = machine_of_0_1_0();
    let state = rusqlite::Connection::open(machine.home().join("state.db")).unwrap();
    let stored: String =
        state.query_one("SELECT target FROM connections WHERE name = 'Live'", [], |row| row.get(0)).unwrap();
    let target: Target = serde_json::from_str(&stored).unwrap();
    assert_eq!((target.tls.mode, target.tls.authority), (TlsMode::VerifyFull, Some("/data/ca.pem".into())));
    assert_eq!(target.options.unwrap(), "-c work_mem=1MB");
}

#[test]
fn tokens_still_let_their_clients_in_to_their_tabs_and_history() {
    let machine = machine_of_0_1_0();
    let tokens = machine.json(&["tokens", "list", "--json"]);
    assert_eq!(column(&tokens, "status"), ["active", "active", "revoked"]);
    assert_eq!(json!([tokens[1]["scope"], tokens[1]["connections"]]), json!(["readWrite", [SHOP]]));
    assert!(tokens[1]["expires"].as_str().unwrap().starts_with("2527-"));
    // A connection from `--connect` is found by the id that was derived for it then.
    assert!(machine.output(&["tokens", "list"]).contains("given on db.example"));

    let server = machine.serve(&[]);
    let session = server.session(TOKEN);
    let tabs = session.result("list_recent_tabs", json!({}))["tabs"].take();
    assert_eq!([column(&tabs, "display_title"), column(&tabs, "schema_name")], [["Query", "orders"], ["", "s"]]);
    let search = |query| session.result("search_query_history", json!({ "query": query }))["entries"].take();
    assert_eq!(column(&search(""), "error_message"), ["no such column: missing", ""]);
    assert_eq!(column(&search("from orders"), "query"), ["SELECT count(*) FROM orders"]);
}

#[test]
fn the_log_keeps_its_entries_and_a_link_can_still_be_approved() {
    let machine = machine_of_0_1_0();
    assert_eq!(column(&machine.json(&["activity", "--json"]), "action").len(), 13);
    assert_eq!(machine.logged("access.denied", "denied")["subject"], SHOP);
    machine.output(&["open", "--yes", &format!("tablepro://connect/{SHOP}/query?sql=SELECT%201")]);
    assert_eq!(column(&machine.tabs(), "tab_id")[0], "8964C9C1-3DA7-4BE2-A3EF-37D6ED07551C");
}

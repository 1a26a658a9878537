//! `activity`, and the stored log behind it.

use std::io::Write;
use std::process::{Child, Stdio};
use std::time::{Duration, SystemTime};

use rusqlite::Connection;
use serde_json::{Value, json};
use tablepro_runtime::{Activity, ActivityQuery, ActivitySink, Caller, Level, Retention, SqliteLog};

use crate::Sandbox;

/// Starts a server on `log.db`, has `client` call the deprecated tool, and closes its input.
fn serve(sandbox: &Sandbox, client: &str, calls: usize) -> Child {
    let mut server = sandbox
        .command("serve --log log.db")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut input = server.stdin.take().unwrap();
    let hello = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": client, "version": "1" } });
    writeln!(input, "{}", json!({ "jsonrpc": "2.0", "id": "hello", "method": "initialize", "params": hello })).unwrap();
    for id in 0..calls {
        let params = json!({ "name": "search", "arguments": { "author": "secret" } });
        writeln!(input, "{}", json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params })).unwrap();
    }
    server
}

fn rows(sandbox: &Sandbox, flags: &str) -> Vec<Value> {
    serde_json::from_str(&sandbox.run(&format!("activity --log log.db --json {flags}"))).unwrap()
}

fn actions(log: &SqliteLog, query: &ActivityQuery) -> Vec<String> {
    log.query(query).unwrap().into_iter().map(|stored| stored.activity.action).collect()
}

#[test]
fn processes_that_share_a_new_log_lose_nothing() {
    let sandbox = Sandbox::new();
    for mut server in ["a", "b", "c"].map(|client| serve(&sandbox, client, 200)) {
        assert!(server.wait().unwrap().success());
    }
    assert_eq!(rows(&sandbox, "--limit 5000 --level info").len(), 600);
    let uses = rows(&sandbox, "--deprecated");
    let mut used: Vec<_> = uses
        .iter()
        .filter(|row| row["surface"] == "tool search")
        .map(|row| json!([row["client"], row["uses"]]))
        .collect();
    used.sort_by_key(Value::to_string);
    assert_eq!(json!(used), json!([["a", 200], ["b", 200], ["c", 200]]));
    let unused = json!({ "surface": "tool find_books input.max", "earliest_removal": "0.8.0", "client": null, "uses": 0, "last_use": null });
    assert!(uses.contains(&unused), "{uses:?}");
}

#[test]
fn filters_narrow_the_entries_and_no_argument_is_stored() {
    let sandbox = Sandbox::new();
    serve(&sandbox, "editor", 1).wait().unwrap();
    sandbox.run("call find_books author=Austen --log log.db");
    let counts = [
        ("", 3),
        ("--tool find_books", 1),
        ("--client editor", 2),
        ("--outcome success", 1),
        ("--level INFO", 1),
        ("--search unknown_author", 1),
        ("--search secret", 0),
        ("--category prompt", 0),
        ("--since 1h", 3),
        ("--until 2001-01-01", 0),
        ("--limit 2", 2),
    ];
    for (flags, count) in counts {
        assert_eq!(rows(&sandbox, flags).len(), count, "{flags}");
    }
    let day = rows(&sandbox, "--limit 1")[0]["time"].as_str().unwrap()[..10].to_owned();
    assert_eq!(rows(&sandbox, &format!("--until {day}")).len(), 3);
    assert!(sandbox.fail("activity --log log.db --since soon").contains("expected 2h, 7d"));
}

#[test]
fn a_clients_name_cannot_forge_a_line() {
    let sandbox = Sandbox::new();
    serve(&sandbox, "a\n\u{1b}[2Jb", 1).wait().unwrap();
    let text = sandbox.run("activity --file log.db");
    assert!(text.contains(r"a\n\u{1b}[2Jb") && !text.contains('\u{1b}'), "{text}");
    assert!(text.contains("Deprecated, and who still uses it:\nSURFACE"), "{text}");
}

#[test]
fn a_file_that_is_no_log_of_this_version_is_refused_and_kept() {
    let sandbox = Sandbox::new();
    assert!(sandbox.fail("activity").contains("stores no activity log"));
    assert!(sandbox.fail("activity --file typo.db").contains("there is no file typo.db"));
    drop(SqliteLog::open(sandbox.path("log.db")).unwrap());
    let log = std::fs::read(sandbox.path("log.db")).unwrap();
    // The last bytes of the header's magic text, user version and application id.
    for (offset, reason) in [(14, "not a database"), (63, "from a newer tablepro"), (71, "some other SQLite database")]
    {
        let mut changed = log.clone();
        changed[offset] += 1;
        sandbox.write("other.db", &changed);
        assert!(sandbox.fail("activity --file other.db").contains(reason), "{reason}");
        assert_eq!(std::fs::read(sandbox.path("other.db")).unwrap(), changed);
    }
}

#[test]
fn retention_drops_old_and_surplus_entries_but_not_the_counts() {
    let sandbox = Sandbox::new();
    let log = SqliteLog::with_retention(sandbox.path("log.db"), Retention { age: Duration::from_hours(1), entries: 2 })
        .unwrap();
    let record = |action: &str, hours_ago| {
        let mut activity = Activity::new("test", action);
        activity.time = SystemTime::now() - Duration::from_hours(hours_ago);
        activity.deprecated = Some(format!("{hours_ago} hours ago"));
        log.record(&activity);
    };
    record("old", 2);
    assert_eq!(actions(&log, &ActivityQuery::default()), [""; 0]);
    ["a", "b", "c"].into_iter().for_each(|action| record(action, 0));
    assert_eq!(actions(&log, &ActivityQuery::default()), ["c", "b"]);
    let uses: Vec<_> = log.deprecated_uses().unwrap().into_iter().map(|used| (used.surface, used.uses)).collect();
    assert_eq!(uses, [("0 hours ago".to_owned(), 3)]);
}

#[test]
fn a_reader_can_page_back_and_follow_without_a_gap() {
    let sandbox = Sandbox::new();
    let log = SqliteLog::open(sandbox.path("new/log.db")).unwrap();
    ["a", "b", "c", "d"].into_iter().for_each(|action| log.record(&Activity::new("test", action)));
    drop(log);
    let log = SqliteLog::open(sandbox.path("new/log.db")).unwrap();
    let ids: Vec<_> = log.query(&ActivityQuery::default()).unwrap().iter().map(|stored| stored.id).collect();
    let two = ActivityQuery { limit: 2, ..ActivityQuery::default() };
    assert_eq!(actions(&log, &ActivityQuery { after_id: Some(ids[3]), ..two.clone() }), ["c", "b"]);
    assert_eq!(actions(&log, &ActivityQuery { before_id: Some(ids[1]), ..two }), ["b", "a"]);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&sandbox.path("new/log.db").metadata().unwrap()) & 0o077, 0);
}

fn deprecated_use(client: &str) -> Activity {
    let mut activity = Activity::new("tool", "tool.search");
    (activity.client, activity.deprecated) = (Some(client.to_owned()), Some("tool search".to_owned()));
    activity
}

#[test]
fn a_file_that_takes_no_writes_holds_up_no_caller_and_the_log_says_what_it_left_out() {
    let sandbox = Sandbox::new();
    let log = SqliteLog::open(sandbox.path("log.db")).unwrap();
    let other = Connection::open(sandbox.path("log.db")).unwrap();
    let refuse = "CREATE TRIGGER refuse BEFORE INSERT ON activity BEGIN SELECT raise(ABORT, 'full'); END";
    for (stall, recover) in [("BEGIN IMMEDIATE", "COMMIT"), (refuse, "DROP TRIGGER refuse")] {
        other.execute_batch("DELETE FROM activity; DELETE FROM deprecated_use").unwrap();
        other.execute_batch(stall).unwrap();
        (0..10_000).for_each(|_| ["a", "b"].into_iter().for_each(|client| log.record(&deprecated_use(client))));
        other.execute_batch(recover).unwrap();

        let entries = log.query(&ActivityQuery { limit: u32::MAX, ..ActivityQuery::default() }).unwrap();
        let (last, left_out) = (&entries[0].activity, 20_000 - (entries.len() - 1));
        assert_eq!((&*last.action, last.level), ("log.overflow", Level::Warn));
        assert!(last.details.as_ref().unwrap().starts_with(&format!("{left_out} entries were left out")), "{last:?}");
        assert_eq!(log.deprecated_uses().unwrap().iter().map(|used| used.uses).collect::<Vec<_>>(), [10_000; 2]);
    }
}

#[test]
fn more_text_than_the_queue_holds_is_stored_whole_and_in_order() {
    let sandbox = Sandbox::new();
    let log = SqliteLog::open(sandbox.path("log.db")).unwrap();
    let details = |number: usize| format!("é{number}").repeat(30_000);
    (0..100).for_each(|number| log.record(&Activity::new("test", "long").details(details(number))));
    let stored = log.query(&ActivityQuery::default()).unwrap().into_iter().rev();
    assert!(stored.map(|stored| stored.activity.details.unwrap()).eq((0..100).map(details)));
}

#[test]
fn a_log_written_by_0_1_0_opens_whole_and_goes_on() {
    let sandbox = Sandbox::new();
    Connection::open(sandbox.path("log.db")).unwrap().execute_batch(include_str!("activity-0.1.0.sql")).unwrap();
    let log =
        SqliteLog::with_retention(sandbox.path("log.db"), Retention { age: Duration::MAX, entries: 100 }).unwrap();
    let time = |millis: u64| SystemTime::UNIX_EPOCH + Duration::from_millis(1_798_900_000_000 + millis);
    let mut written = [
        Activity::new("tool", "tool.add").level(Level::Debug).subject("add"),
        deprecated_use("editor").details("Use `find` instead."),
        Activity::new("auth", "auth.failed")
            .level(Level::Warn)
            .outcome("denied")
            .by(&Caller::new("7").with_name("Zoë")),
        Activity::new("link", "link.open").level(Level::Error).outcome("error").details("it's\nbroken"),
    ];
    written[1].client_version = Some("1.2".to_owned());
    written.iter_mut().zip(1..).for_each(|(activity, millis)| activity.time = time(millis));
    let stored = log.query(&ActivityQuery::default()).unwrap().into_iter().rev();
    assert_eq!(
        stored.map(|stored| (stored.id, stored.activity)).collect::<Vec<_>>(),
        Vec::from_iter((2..).zip(written))
    );
    let uses = || log.deprecated_uses().unwrap().into_iter().map(|used| (used.client, used.uses, used.last_use));
    assert_eq!(Vec::from_iter(uses()), [(Some("editor".to_owned()), 1, time(2)), (None, 1, time(0))]);

    log.record(&deprecated_use("editor"));
    assert_eq!((log.query(&ActivityQuery::default()).unwrap()[0].id, uses().next().unwrap().1), (6, 2));
}

#[test]
fn an_empty_log_is_not_taken_to_show_that_nothing_is_used() {
    let sandbox = Sandbox::new();
    serve(&sandbox, "editor", 1).wait().unwrap();
    assert_eq!(sandbox.warnings("activity --log log.db --deprecated"), "");
    assert!(sandbox.warnings("activity --log typo.db --deprecated").contains("typo.db holds no entries"));
}

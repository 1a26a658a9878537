//! `tablepro-contract diff`, as a user runs it.

use std::process::Command;

use serde_json::{Value, json};
use tablepro_contract::{Lock, Part, Released, Version};

use crate::graphs::{alias, optional, taking};

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(arguments: &[&str]) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tablepro-contract"));
    let output = command.args(arguments).env("NO_COLOR", "1").env("NO_PROXY", "127.0.0.1").output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { code: output.status.code().unwrap(), stdout, stderr }
}

fn diff(old: &str, new: &str, format: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = [("old.json", old), ("new.json", new)].map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    });
    run(&["diff", &old, &new, "--format", format])
}

fn search(limit: u32) -> Value {
    json!({ "name": "search", "inputSchema": { "type": "object", "properties": { "limit": { "type": "integer", "maximum": limit } } } })
}

#[test]
fn the_text_report_shows_the_rule_the_harm_a_witness_and_the_bump() {
    let old = json!({ "server": { "version": "1.4.2" }, "tools": [search(100)] });
    let outcome = diff(&old.to_string(), &json!([search(50)]).to_string(), "text");
    let report = "\
tool search
  breaking    parameter `limit` was an integer of at most 100, and is now an integer of at most 50  [range-narrowed at input.limit]
              some calls that work today would be refused
              a call that worked and now fails: {\"limit\":51}

1 breaking: this needs a major version (a minor one before 1.0): 2.0.0
";
    assert_eq!((outcome.code, outcome.stdout.as_str()), (1, report));
}

#[test]
fn the_json_report_names_the_tool_and_says_whether_it_broke() {
    let outcome = diff(&json!([search(50)]).to_string(), &json!([search(100)]).to_string(), "json");
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let change = &report["changes"][0];
    assert_eq!((outcome.code, &report["bump"]), (0, &json!("minor")));
    assert_eq!(
        [&change["tool"], &change["breaking"], &change["rule"]],
        [&json!("search"), &json!(false), &json!("range-widened")]
    );
}

#[test]
fn names_from_a_server_stay_text_in_markdown_and_in_a_terminal() {
    let old = json!([{ "name": "a`<img src=x>\n# b\u{1b}[2J\u{202e}\u{200f}", "inputSchema": {} }]).to_string();
    let markdown = diff(&old, "[]", "markdown").stdout;
    assert!(
        markdown.contains(r"- `` a`<img src=x>\n# b\u{1b}[2J\u{202e}\u{200f} ``: tool `a`\<img src=x\>"),
        "{markdown}"
    );
    let text = diff(&old, "[]", "text").stdout;
    assert!(text.starts_with(r"tool a`<img src=x>\n# b\u{1b}[2J\u{202e}\u{200f}"), "{text}");
}

#[test]
fn every_spelling_of_a_catalog_reads_the_same() {
    let result = json!({ "tools": [search(50)] });
    let reply = json!({ "jsonrpc": "2.0", "id": 1, "result": result });
    for spelling in [result.to_string(), reply.to_string(), format!("\u{feff}{result:#}").replace('\n', "\r\n")] {
        let outcome = diff(&json!([search(50)]).to_string(), &spelling, "text");
        assert_eq!((outcome.code, outcome.stdout.trim()), (0, "No change to the contract: a patch version is enough"));
    }
}

#[test]
fn a_file_that_is_no_whole_catalog_exits_2_and_says_why() {
    for (text, reason) in [
        ("", "is empty"),
        ("{", "is not JSON"),
        ("7", "is not a catalog"),
        (r#"{"error":{"code":-1}}"#, "is an error reply"),
        (r#"{"tools":[],"nextCursor":"2"}"#, "is one page of a longer list"),
        (r#"{"tools":[{}]}"#, "has no `name` in `tools[0]`"),
        (r#"[{"name":"a"},{"name":"a"}]"#, "lists the tool `a` twice"),
        (r#"{"snapshot":2,"tools":[]}"#, "is a snapshot in format 2"),
    ] {
        let outcome = diff(text, "[]", "text");
        assert!(outcome.code == 2 && outcome.stderr.contains(&format!("old.json` {reason}")), "{}", outcome.stderr);
    }
}

#[test]
fn a_lock_compares_clean_with_its_own_listing_and_still_shows_a_break() {
    let item = taking(|b| {
        let (get, put) = (b.value("get"), b.value("put"));
        let id = optional(b.integer("id", u64::MAX.into()));
        let operations = [
            Part::new("get", b.object([Part { name: "op", ..get }, id, alias("key", id)])),
            Part::new("put", b.object([Part { name: "op", ..put }])),
        ];
        b.union(operations)
    });
    let items = vec![Released { item, fingerprint: None }];
    let lock = Lock { releases: vec![Version::new(0, 4, 0)], items, ..Lock::default() }.render();
    let listing = |operations: &[&str]| {
        let properties =
            json!({ "op": { "type": "string", "enum": operations }, "id": { "type": "integer", "minimum": 0 } });
        json!([{ "name": "t", "inputSchema": { "type": "object", "properties": properties, "required": ["op"] } }])
            .to_string()
    };
    for (old, new) in [(&lock, &listing(&["get", "put"])), (&listing(&["get", "put"]), &lock), (&lock, &lock)] {
        assert_eq!(diff(old, new, "text").stdout.trim(), "No change to the contract: a patch version is enough");
    }
    let outcome = diff(&lock, &listing(&["get"]), "text");
    assert!(outcome.code == 1 && outcome.stdout.ends_with(": 0.5.0\n"), "{}", outcome.stdout);
}

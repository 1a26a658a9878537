//! `list`, `call`, and an application's own flags and subcommands.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::process::{Process, command};

/// The exit code, stdout and stderr.
fn run(arguments: &[&str]) -> (i32, String, String) {
    let output = command(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr).replace("from the setup\n", ""))
}

#[test]
fn list_shows_each_tool_without_running_the_setup() {
    let (code, stdout, _) = run(&["list", "--greeting", ""]);
    assert_eq!(code, 0);
    assert!(stdout.contains("\n  greet(name, times?)  [read-only]\n      Greets someone.\n  nap("), "{stdout}");
    assert!(stdout.contains("Use `add` instead.\n"), "{stdout}");
}

#[test]
fn docs_describe_the_fields_of_an_opaque_type() {
    let folder = tempfile::tempdir().unwrap();
    let (code, _, stderr) = run(&["docs", "--out", folder.path().to_str().unwrap()]);
    assert_eq!(code, 0, "{stderr}");
    assert!(std::fs::read_to_string(folder.path().join("reference.md")).unwrap().contains("span.start"));
}

#[test]
fn list_json_is_the_result_of_tools_list() {
    let listed: Value = run(&["list", "--json"]).1.parse().unwrap();
    assert_eq!(listed, Process::start(&[]).request("tools/list", &json!({}))["result"]);
}

#[test]
fn call_takes_pairs_or_json_and_flags_on_either_side() {
    for arguments in [
        &["call", "greet", "name=007", "times=2", "--greeting", "Hi"][..],
        &["--greeting", "Hi", "call", "greet", r#"{"name": "007007"}"#],
    ] {
        assert_eq!(run(arguments), (0, "Hi, 007007\n".to_owned(), String::new()));
    }
}

#[test]
fn call_reads_its_arguments_from_stdin() {
    let mut child = command(&["call", "add", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all("\u{feff}{\"numbers\":\r\n[1, 2]}\r\n".as_bytes()).unwrap();
    assert_eq!(
        serde_json::from_slice::<Value>(&child.wait_with_output().unwrap().stdout).unwrap(),
        json!({ "result": 3 })
    );
}

#[test]
fn call_of_a_deprecated_tool_prints_the_result_and_warns_on_stderr() {
    let (code, stdout, stderr) = run(&["call", "sum", "numbers=[1,2]"]);
    assert_eq!((code, &stdout.parse::<Value>().unwrap()["result"]), (0, &json!(3)));
    let warnings: Vec<_> = stderr.lines().filter(|line| line.starts_with("warning: ")).collect();
    assert!(matches!(warnings[..], [warning] if warning.ends_with("Use `add` instead.")), "{stderr}");
}

#[test]
fn failures_exit_1_with_their_cause_on_stderr() {
    for (arguments, cause) in [
        (&["call", "gret"][..], "Unknown tool: gret"),
        (&["call", "greet", "nme=Ann"], "did you mean `name`?"),
        (&["call", "greet", "Ann"], "`Ann` is neither key=value nor a JSON object"),
        (&["call", "greet", "{name}"], "the arguments are not JSON"),
        (&["call", "greet", "name=a", "name=b"], "`name` is given twice"),
        (&["serve", "--greeting", ""], "the greeting is empty"),
    ] {
        let (code, stdout, stderr) = run(arguments);
        assert!(code == 1 && stdout.is_empty() && stderr.starts_with("error: ") && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn own_subcommand_sees_the_flags_and_can_start_the_server() {
    assert_eq!(run(&["--greeting", "Hi", "greeting"]).1, "from the setup\nHi\n");
}

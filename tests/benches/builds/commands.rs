//! Each command of a server with 100 tools, and with 1,000: whole processes, in debug and release builds.

use std::fs::{self, File};
use std::path::Path;

use serde_json::json;
use tablepro_tests::{Project, Ran};

use crate::sources::{Edits, Tool, our_projects, tools, write_ours};
use crate::{RUNS, median, seconds};

const CALLS: usize = 10_000;
const ARGUMENTS: &str = r#"{"query":"a","limit":1,"exact":true,"tags":[],"min_score":0.5}"#;

/// A command, with the requests that follow the handshake on its input, and what it must print.
struct Case {
    name: &'static str,
    arguments: Vec<&'static str>,
    requests: String,
    prints: String,
}

fn cases(count: usize) -> Vec<Case> {
    let last = format!("tool_{}", count - 1);
    let command = |name: &'static str, arguments: &[&'static str], prints: &str| Case {
        name,
        arguments: arguments.to_vec(),
        requests: String::new(),
        prints: prints.to_owned(),
    };
    let serve = |name, requests, prints| Case { requests, ..command(name, &["serve"], prints) };
    let call = |id| {
        let params = format!(r#"{{"name":"tool_{}","arguments":{ARGUMENTS}}}"#, id % count);
        format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","params":{params}}}"#) + "\n"
    };
    vec![
        serve("`serve`: the handshake", String::new(), "serverInfo"),
        serve("and `tools/list`", json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" }).to_string(), &last),
        serve("and 10,000 calls, over every tool", (1..=CALLS).map(call).collect(), &last),
        command("`call`", &["call", "tool_0", ARGUMENTS], "tool_0"),
        command("`list`", &["list"], &last),
        command("`docs`", &["docs"], "Wrote"),
        command("`contract check`, every tool changed", &["contract", "check"], &last),
        command("`contract release`, the same", &["contract", "release"], "released 0.2.0"),
    ]
}

fn milliseconds(project: &Project, binary: &Path, case: &Case) -> f64 {
    let hello =
        json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": { "protocolVersion": "2025-11-25" } });
    project.write("input", &format!("{hello}\n{}", case.requests));
    let stored = ["tablepro.lock", "CHANGELOG.md"].map(|path| (path, project.read(path)));
    median([(); RUNS].map(|()| {
        let mut command = project.command(binary);
        command.args(&case.arguments).stdin(File::open(project.path().join("input")).unwrap());
        let taken = seconds(|| Ran::of(&mut command).succeeds_with(&[&case.prints]));
        // Every run has the same work to do.
        let _absent = fs::remove_dir_all(project.path().join("docs"));
        stored.iter().for_each(|(path, text)| project.write(path, text));
        taken * 1e3
    }))
}

pub fn table() {
    let columns = [100, 1000].map(|count| {
        let [_, project] = our_projects(count);
        let grown = |tool: Tool| Tool { fields: tool.fields + "more: bool,", ..tool };
        write_ours(&project, tools(count, Edits::default()).map(grown));
        project.set_version("0.2.0");
        ["build", "build --release"].iter().for_each(|build| drop(project.cargo(build).succeeds_with(&[])));
        let debug = project.binary();
        let release = debug.parent().unwrap().with_file_name("release").join(debug.file_name().unwrap());
        let cell = |case: &Case| match case.arguments[0] {
            "contract" => format!("{:.0} |", milliseconds(&project, &debug, case)),
            _ => format!("{:.0} | {:.1}", milliseconds(&project, &debug, case), milliseconds(&project, &release, case)),
        };
        cases(count).iter().map(|case| (case.name, cell(case))).collect::<Vec<_>>()
    });
    println!("\n| ms | 100 tools, debug | release | 1,000 tools, debug | release |\n| --- | --- | --- | --- | --- |");
    for ((name, small), (_, large)) in columns[0].iter().zip(&columns[1]) {
        println!("| {name} | {small} | {large} |");
    }
}

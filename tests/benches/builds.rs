//! Build times: what the compile-time check costs, how it scales, and both beside rmcp.
//!
//! Name `incremental`, `scale` or `release` to run that part alone.

use std::fs;
use std::time::Instant;

use tablepro_tests::{Project, Ran, workspace};

const TOOLS: usize = 106;
const RUNS: usize = 7;
const PARAMETERS: &str =
    "query: String, limit: u32, offset: Option<u32>, exact: bool, tags: Vec<String>, min_score: f64";
const DESCRIPTION: &str = "/// Search the records and return those that match.";

/// The edits made so far. Each is made in the middle of the file, so that it moves the lines after it.
#[derive(Clone, Copy, Default)]
struct Edits {
    bodies: usize,
    fields: usize,
    tools: usize,
}

/// The pieces of one tool's source.
struct Tool {
    name: String,
    fields: String,
    value: String,
}

fn tools(count: usize, edits: Edits) -> impl Iterator<Item = Tool> {
    (0..count).flat_map(move |index| {
        let edits = if index == count / 2 { edits } else { Edits::default() };
        let tool = move |name: String, edits: Edits| Tool {
            fields: (0..edits.fields)
                .fold(format!("{name}: u64,\nitems: Vec<String>,\ntruncated: bool,\n"), |fields, more| {
                    format!("{fields}extra_{more}: u8,\n")
                }),
            value: format!("{name}_out {{ {name}: {}, ..Default::default() }}", edits.bodies),
            name,
        };
        let added = (0..edits.tools).map(move |more| tool(format!("added_{more}"), Edits::default()));
        added.chain([tool(format!("tool_{index}"), edits)])
    })
}

fn write_ours(project: &Project, tools: impl Iterator<Item = Tool>) {
    let items = tools.map(|Tool { name, fields, value }| {
        format!(
            "#[derive(Default, Serialize, JsonSchema, Contract)]\nstruct {name}_out {{\n{fields}}}\n{DESCRIPTION}\n\
             #[tool(read_only, idempotent)]\nasync fn {name}({PARAMETERS}) -> {name}_out {{\n{value}\n}}\n"
        )
    });
    project.set_items(&format!(
        "#[allow(non_camel_case_types)] mod tools {{ use super::*;\n{}}}",
        items.collect::<String>()
    ));
}

fn write_rmcp(project: &Project, tools: impl Iterator<Item = Tool>) {
    let (types, methods): (String, String) = tools
        .map(|Tool { name, fields, value }| {
            let types = format!(
                "#[derive(Deserialize, JsonSchema)]\nstruct {name}_in {{ {PARAMETERS} }}\n\
                 #[derive(Default, Serialize, JsonSchema)]\nstruct {name}_out {{\n{fields}}}\n"
            );
            let signature = format!("async fn {name}(&self, _: Parameters<{name}_in>) -> Json<{name}_out>");
            (types, format!("{DESCRIPTION}\n#[tool]\n{signature} {{\nJson({value})\n}}\n"))
        })
        .unzip();
    let source = format!(
        "#![allow(unused, non_camel_case_types)]\nuse rmcp::{{handler::server::wrapper::Parameters, *}};\n\
         use schemars::JsonSchema;\nuse serde::{{Deserialize, Serialize}};\n{types}struct Bench;\n\
         #[tool_router]\nimpl Bench {{\n{methods}}}\n#[tool_handler]\nimpl ServerHandler for Bench {{}}\nfn main() {{}}\n"
    );
    project.write("src/main.rs", &source);
}

fn read(path: &str) -> String {
    fs::read_to_string(workspace().join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// A crate with the dependencies of the benchmark's rmcp server, less those of its driver.
fn rmcp_project() -> Project {
    let (project, manifest) = (Project::new("builds_rmcp", "0.1.0"), read("tests/bench/Cargo.toml"));
    let is_needed =
        |line: &&str| ["rmcp ", "hyper", "schemars ", "serde ", "tokio "].iter().any(|name| line.starts_with(name));
    let dependencies = manifest.lines().filter(is_needed).collect::<Vec<_>>().join("\n");
    let head = "[package]\nname = \"builds_rmcp\"\nedition = \"2024\"\n[profile.dev]\ndebug = false";
    project.write("Cargo.toml", &format!("{head}\n[dependencies]\n{dependencies}\n"));
    project.write("Cargo.lock", &read("tests/bench/Cargo.lock"));
    project
}

/// The crate with nothing released, and the crate with everything released.
fn our_projects(count: usize) -> [Project; 2] {
    let projects = ["unreleased", "released"].map(|state| Project::new(&format!("builds_{state}_{count}"), "0.1.0"));
    write_ours(&projects[1], tools(count, Edits::default()));
    projects[1].release("0.1.0");
    projects
}

fn seconds(run: impl FnOnce() -> Ran) -> f64 {
    let start = Instant::now();
    let ran = run().succeeds_with(&[]);
    assert!(!ran.stderr.contains("taking a long time"), "{}", ran.stderr);
    start.elapsed().as_secs_f64()
}

fn incremental() {
    println!(
        "\n| `cargo check` of {TOOLS} tools, s | empty lock | released | the check adds | rmcp |\n| --- | --- | --- | --- | --- |"
    );
    let ([unreleased, released], rmcp, mut edits) = (our_projects(TOOLS), rmcp_project(), Edits::default());
    let time = |edits| {
        write_ours(&unreleased, tools(TOOLS, edits));
        write_ours(&released, tools(TOOLS, edits));
        write_rmcp(&rmcp, tools(TOOLS, edits));
        [&unreleased, &released, &rmcp].map(|project| seconds(|| project.cargo("check")))
    };
    time(edits);
    type Edit = fn(&mut Edits);
    let kinds: [(&str, Edit); 4] = [
        ("a touch", |_| ()),
        ("a body edited", |edits| edits.bodies += 1),
        ("a field added", |edits| edits.fields += 1),
        ("a tool added", |edits| edits.tools += 1),
    ];
    for (name, edit) in kinds {
        let runs = [(); RUNS].map(|()| {
            edit(&mut edits);
            time(edits)
        });
        let median = |column: usize| *runs.map(|run| run[column]).select_nth_unstable_by(RUNS / 2, f64::total_cmp).1;
        let [without, with, peer] = [0, 1, 2].map(median);
        println!("| {name} | {without:.2} | {with:.2} | {:.0}% | {peer:.2} |", (with / without - 1.0) * 100.0);
    }
}

fn scale() {
    println!(
        "\n| `cargo check` from nothing, s | empty lock | released | every tool changed |\n| --- | --- | --- | --- |"
    );
    for count in [100, 1000] {
        let [unreleased, released] = our_projects(count);
        let cases = [(&unreleased, ""), (&released, ""), (&released, "more: bool,")];
        let [without, with, changed] = cases.map(|(project, more)| {
            write_ours(project, tools(count, Edits::default()).map(|tool| Tool { fields: tool.fields + more, ..tool }));
            project.cargo("check").succeeds_with(&[]);
            project.cargo(&format!("clean --package {}", project.name())).succeeds_with(&[]);
            seconds(|| project.cargo("check"))
        });
        println!("| {count} tools | {without:.1} | {with:.1} | {changed:.1} |");
    }
}

/// The two servers of the run-time benchmark, with stdio and HTTP, in empty target directories.
fn release() {
    let ours = Project::with_manifest("builds_ours", "0.1.0", "tokio = { version = \"1\", features = [\"time\"] }\n");
    ours.write("Cargo.toml", &ours.read("Cargo.toml").replacen("{ path", "{ features = [\"http\"], path", 1));
    ours.write("src/main.rs", &read("tablepro-runtime/examples/bench_server/main.rs"));
    ours.write("examples/bench_server/tablepro.lock", &read("tablepro-runtime/examples/bench_server/tablepro.lock"));
    let rmcp = rmcp_project();
    rmcp.write("src/main.rs", &read("tests/bench/src/bin/rmcp_server.rs"));

    println!("\n| Cold release build, s | tablepro | rmcp |\n| --- | --- | --- |");
    let [ours, rmcp] = [ours, rmcp].map(|project| {
        let mut build = project.command(env!("CARGO"));
        build.args(["build", "--release"]).env("CARGO_TARGET_DIR", "target").env("CARGO_PROFILE_RELEASE_LTO", "fat");
        seconds(|| Ran::of(&mut build))
    });
    println!("| fat LTO | {ours:.0} | {rmcp:.0} |");
}

fn main() {
    let parts: [(&str, fn()); 3] = [("incremental", incremental), ("scale", scale), ("release", release)];
    let is_named = |name: &str| std::env::args().any(|argument| argument == name);
    // `cargo test --all-targets` runs this too, but without `--bench`.
    let all = is_named("--bench") && !parts.iter().any(|(name, _)| is_named(name));
    parts.into_iter().filter(|(name, _)| all || is_named(name)).for_each(|(_, run)| run());
}

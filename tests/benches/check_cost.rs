//! What the compile-time check costs: `cargo check` of a released crate, beside the same crate with an empty lock.

use std::fmt::Write;
use std::time::Instant;

use tablepro_tests::Project;

const RUNS: usize = 7;

/// The edits made so far. Each is made in the middle of the file, so that it moves the lines after it.
#[derive(Clone, Copy, Default)]
struct Edits {
    bodies: usize,
    fields: usize,
    tools: usize,
}

fn source(tools: usize, edits: Edits) -> String {
    let mut source = String::new();
    for index in 0..tools {
        let edits = if index == tools / 2 { edits } else { Edits::default() };
        let fields: String = (0..edits.fields).map(|field| format!("    extra_{field}: u8,\n")).collect();
        let added: String = (0..edits.tools)
            .map(|tool| format!("#[tool]\nfn added_{tool}(text: String) -> String {{ text }}\n"))
            .collect();
        let total = edits.bodies;
        let _ = write!(
            source,
            "{added}#[derive(Default, Serialize, JsonSchema, Contract)]
struct Found{index} {{\n    total_{index}: u64,\n    items: Vec<String>,\n    truncated: bool,\n{fields}}}
/// Search the records and return those that match.
#[tool(read_only, idempotent)]
async fn tool_{index}(query: String, limit: u32, offset: Option<u32>, exact: bool, tags: Vec<String>, min_score: f64) -> Found{index} {{
    Found{index} {{ total_{index}: {total}, ..Default::default() }}
}}\n"
        );
    }
    source
}

fn seconds(project: &Project, source: &str) -> f64 {
    project.set_items(source);
    let start = Instant::now();
    let ran = project.cargo("check").succeeds_with(&[]);
    assert!(!ran.stderr.contains("taking a long time"), "{}", ran.stderr);
    start.elapsed().as_secs_f64()
}

/// The crate with nothing released, and the crate with everything released.
fn pair(tools: usize) -> [Project; 2] {
    let projects = ["unreleased", "released"].map(|state| Project::new(&format!("cost_{state}_{tools}"), "0.1.0"));
    projects[1].set_items(&source(tools, Edits::default()));
    projects[1].release("0.1.0");
    projects
}

fn main() {
    println!("| 100 tools, median of {RUNS} | empty lock, s | released, s | added |\n| --- | --- | --- | --- |");
    let (projects, mut edits) = (pair(100), Edits::default());
    let time = |edits| projects.each_ref().map(|project| seconds(project, &source(100, edits)));
    time(edits);
    for (edit, name) in ["a body edited", "a field added", "a tool added"].into_iter().enumerate() {
        let mut runs = [Vec::new(), Vec::new()];
        for _ in 0..RUNS {
            *[&mut edits.bodies, &mut edits.fields, &mut edits.tools][edit] += 1;
            runs.iter_mut().zip(time(edits)).for_each(|(runs, seconds)| runs.push(seconds));
        }
        let [without, with] = runs.map(|mut runs| *runs.select_nth_unstable_by(RUNS / 2, f64::total_cmp).1);
        println!("| {name} | {without:.2} | {with:.2} | {:.0}% |", (with / without - 1.0) * 100.0);
    }
    if std::env::args().any(|argument| argument == "--quick") {
        return;
    }

    println!(
        "\n| From nothing | empty lock, s | released, s | released, every tool changed, s |\n| --- | --- | --- | --- |"
    );
    for tools in [100, 1000] {
        let ([unreleased, released], plain) = (pair(tools), source(tools, Edits::default()));
        let changed = plain.replace("truncated: bool,", "truncated: bool, more: bool,");
        let [without, with, changed] =
            [(&unreleased, &plain), (&released, &plain), (&released, &changed)].map(|(project, source)| {
                project.cargo(&format!("clean --package {}", project.name())).succeeds_with(&[]);
                seconds(project, source)
            });
        println!("| {tools} tools | {without:.1} | {with:.1} | {changed:.1} |");
    }
}

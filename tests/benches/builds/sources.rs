//! Crates with any number of tools, written for tablepro and for rmcp.

use std::fs;

use tablepro_tests::{Project, workspace};

const PARAMETERS: &str =
    "query: String, limit: u32, offset: Option<u32>, exact: bool, tags: Vec<String>, min_score: f64";
const DESCRIPTION: &str = "/// Search the records and return those that match.";

/// The edits made so far. Each is made in the middle of the file, so that it moves the lines after it.
#[derive(Clone, Copy, Default)]
pub struct Edits {
    pub bodies: usize,
    pub fields: usize,
    pub tools: usize,
}

/// The pieces of one tool's source.
pub struct Tool {
    pub name: String,
    pub fields: String,
    pub value: String,
}

pub fn tools(count: usize, edits: Edits) -> impl Iterator<Item = Tool> {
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

pub fn write_ours(project: &Project, tools: impl Iterator<Item = Tool>) {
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

pub fn write_rmcp(project: &Project, tools: impl Iterator<Item = Tool>) {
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

pub fn read(path: &str) -> String {
    fs::read_to_string(workspace().join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// A crate with the dependencies of the benchmark's rmcp server, less those of its driver.
pub fn rmcp_project() -> Project {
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
pub fn our_projects(count: usize) -> [Project; 2] {
    let projects = ["unreleased", "released"].map(|state| Project::new(&format!("builds_{state}_{count}"), "0.1.0"));
    write_ours(&projects[1], tools(count, Edits::default()));
    projects[1].release("0.1.0");
    projects
}

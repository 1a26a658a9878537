//! What const evaluation cannot know, and the generated tests and commands cover.

use tablepro_tests::Project;

const UNSEEN: &str = r#"
#[derive(Default, Serialize, JsonSchema)]
struct Foreign { code: u8, label: String }
#[derive(Default, Serialize, JsonSchema, Contract)]
struct Reading { #[contract(opaque)] raw: Foreign }
fn page_size() -> u32 { 20 }
#[tool] fn read(#[arg(default = page_size())] limit: u32) -> Reading { Reading::default() }
"#;

#[test]
fn computed_defaults_and_opaque_types_are_held_by_the_test_and_the_commands() {
    let project = Project::new("story_unseen", "0.1.0");
    project.set_items(UNSEEN);
    project.release("0.1.0");
    project.set_version("0.2.0");

    project.set_items(&UNSEEN.replace("label: String", "label: String, more: bool"));
    project.run("contract check").succeeds_with(&["`raw.more` was added"]);

    project.set_items(&UNSEEN.replace("{ 20 }", "{ 50 }").replace(", label: String", ""));
    let breaks = ["`raw.label` was removed", "20", "50"];
    project.cargo("test").fails_with(&breaks);
    project.run("contract check").fails_with(&breaks);
    project.run("contract release").fails_with(&["a break has not been through the lifecycle"]);
}

#[test]
fn a_schema_that_drifts_from_the_wire_fails_the_test_and_the_release() {
    let project = Project::new("story_drift", "0.1.0");
    project.set_items(
        "#[derive(Default, Serialize, JsonSchema, Contract)] struct Book { #[schemars(rename = \"name\")] title: String }
         #[tool] fn book() -> Book { Book::default() }",
    );
    project.cargo("test").fails_with(&["`book`", "title"]);
    project.run("contract release").fails_with(&["`book`", "title"]);
}

const EXAMPLES: &str = r#"
struct Rate(u32);
fn server() -> Server { Server::new(Catalog).state(Rate(2)) }
#[derive(Debug, thiserror::Error, ToolError)]
enum Fault { #[error("zero")] Zero, #[error("large")] TooLarge }
#[tool(example(arguments = {"amount": 4}, result = 8), example(arguments = {"amount": 0}, error = "ZERO"))]
fn convert(rate: State<Rate>, amount: u32) -> Result<u32, Fault> {
    if amount == 0 { Err(Fault::Zero) } else { Ok(amount * rate.0) }
}
"#;

#[test]
fn examples_are_replayed_against_the_authors_state() {
    let project = Project::new("story_examples", "0.1.0");
    project.set_items(EXAMPLES);
    project.cargo("test").fails_with(&["catalog!(examples = "]);
    project.set_catalog("examples = server", EXAMPLES);
    project.cargo("test").succeeds_with(&["2 passed"]);
    project.set_catalog(
        "examples = server",
        &EXAMPLES.replace("Err(Fault::Zero)", "Err(Fault::TooLarge)").replace("* rate", "+ rate"),
    );
    project.cargo("test").fails_with(&["TOO_LARGE", "ZERO", r#"{"amount":4}"#, "6"]);
}

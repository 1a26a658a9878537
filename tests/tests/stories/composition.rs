//! Features, other crates, and edits that only move code about.

use tablepro_tests::{Project, workspace};

#[test]
fn renaming_types_and_moving_tools_leaves_the_lock_as_it_is() {
    let project = Project::new("story_moved", "0.1.0");
    let items = "#[derive(Default, Serialize, JsonSchema, Contract)] struct Node { name: String, below: Vec<Node> }
                 #[tool] fn tree() -> Node { Default::default() }";
    project.set_items(items);
    project.release("0.1.0");
    let lock = project.read("tablepro.lock");
    project.write("tablepro.lock", "");
    project.set_items(&format!("mod moved {{ use super::*; {} }}", items.replace("Node", "Branch")));
    project.release("0.1.0");
    assert_eq!(project.read("tablepro.lock"), lock);
}

const GATED: &str = r#"
#[derive(Default, Serialize, JsonSchema, Contract)]
struct Stats { rows: u8, #[cfg(feature = "extra")] #[contract(feature = "extra")] bytes: u8 }
#[tool] fn stats(#[cfg(feature = "extra")] #[arg(feature = "extra")] deep: Option<bool>) -> Stats { Stats::default() }
#[cfg(feature = "extra")] #[tool(feature = "extra")] fn vacuum() {}
"#;

#[test]
fn a_gated_item_is_checked_when_its_feature_is_on_and_kept_when_it_is_off() {
    let project = Project::with_manifest("story_gated", "0.1.0", "[features]\nextra = []\n");
    project.set_items(GATED);
    project.cargo("run --features extra -- contract release").succeeds_with(&["released 0.1.0"]);
    project.set_items(&format!("{GATED} #[tool] fn more() {{}}"));
    project.release("0.2.0");
    assert!(["vacuum", "bytes", "deep"].iter().all(|name| project.read("tablepro.lock").contains(name)));
    assert!(!project.read("CHANGELOG.md").contains("removed"));

    project.set_version("0.3.0");
    project.set_items(&format!("{} #[tool] fn more() {{}}", GATED.replace("rows: u8", "rows: u8, pages: u8")));
    project.run("contract release").fails_with(&["--features extra"]);

    let gutted = "#[derive(Default, Serialize, JsonSchema, Contract)] struct Stats { rows: u8 }
                  #[tool] fn stats() -> Stats { Stats::default() } #[tool] fn more() {}";
    let breaks = ["tool `vacuum` was removed", "`bytes` was removed", "`deep` was removed"];
    project.set_items(gutted);
    project.cargo("check").succeeds_with(&[]);
    project.cargo("check --features extra").fails_with(&breaks);
    project.write("Cargo.toml", &project.read("Cargo.toml").replace("extra = []", ""));
    project.cargo("check").fails_with(&breaks);
}

#[test]
fn an_included_catalog_is_served_and_checked_under_this_lock() {
    let project = Project::with_manifest("story_includes", "0.1.0", "story_library = { path = \"library\" }\n");
    // The library also knows the runtime under another name.
    let manifest = format!(
        "[package]\nname = \"story_library\"\nedition = \"2024\"\n[dependencies]\nschemars = \"1\"\nserde = \"1\"\n\
         mcp = {{ package = \"tablepro-runtime\", path = {:?} }}\n",
        workspace().join("tablepro-runtime")
    );
    let library = "#![forbid(unsafe_code)]\nuse mcp::prelude::*; catalog!();
                   #[derive(Default, serde::Serialize, schemars::JsonSchema, Contract)] pub struct Page { size: u8 }
                   #[tool] pub fn page() -> Page { Page::default() }";
    project.write("library/Cargo.toml", &manifest);
    project.write("library/tablepro.lock", "");
    project.write("library/src/lib.rs", library);

    project.set_items("#[tool] fn own() -> story_library::Page { story_library::page() }");
    assert!(!project.run("list --json").succeeds_with(&["own"]).stdout.contains("\"page\""));

    let (include, own) =
        ("include(story_library::Catalog)", "#[tool(deprecated_by = story_library::page)] fn own() {}");
    project.set_catalog(include, own);
    project.release("0.1.0");
    project.run("call page").succeeds_with(&["size"]);
    project.run("call own").succeeds_with(&["Use `page`"]);

    project.set_catalog(include, &format!("{own} mod inner {{ #[super::tool] fn page() {{}} }}"));
    project.cargo("check").fails_with(&["an included catalog already has a tool `page`"]);
    project.set_catalog(include, own);
    project.write("library/src/lib.rs", &library.replace("size: u8", "size: u16"));
    project.cargo("check").fails_with(&["breaking change to tool `page`", "`size`"]);
    project.set_items("#[tool(deprecated = \"unused\")] fn own() {}");
    project.cargo("check").fails_with(&["tool `page` was removed"]);
}

#[test]
fn a_binary_with_items_of_its_own_cannot_release_into_its_librarys_lock() {
    let project = Project::new("story_both", "0.1.0");
    let library = "use tablepro_runtime::prelude::*; catalog!(); #[tool] fn shared() {}";
    project.write("src/lib.rs", library);
    project.set_catalog("include(story_both::Catalog)", "#[tool] fn own() {}");
    project.run("contract release").fails_with(&["give it a lock of its own"]);

    project.write("library.lock", "");
    project.write("src/lib.rs", &library.replace("catalog!()", "catalog!(lock = \"library.lock\")"));
    project.release("0.1.0");
    project.write("src/lib.rs", "use tablepro_runtime::prelude::*; catalog!(lock = \"library.lock\");");
    project.cargo("check").fails_with(&["tool `shared` was removed"]);
}

#[test]
fn generated_code_passes_strict_lints_in_an_older_edition() {
    let project = Project::new("story_lints", "0.1.0");
    project.write("Cargo.toml", &project.read("Cargo.toml").replace("2024", "2021"));
    project.write(
        "src/lib.rs",
        "//! A library.
         #![forbid(unsafe_code)]
         #![deny(warnings, missing_docs, rust_2018_idioms, unreachable_pub, unused_qualifications, unused_results)]
         use tablepro_runtime::prelude::*;
         catalog!();
         #[derive(serde::Deserialize, schemars::JsonSchema, Contract)] enum Order { Title }
         #[derive(Debug, thiserror::Error, ToolError)] #[error(\"none\")] struct NoMatch;
         #[tool] fn find(#[arg(default = Order::Title)] _order: Order) -> Result<u8, NoMatch> { Err(NoMatch) }
         #[tool(deprecated_by = find)] async fn search() {}",
    );
    project.cargo("check").succeeds_with(&[]);
}

#[test]
fn a_released_name_that_a_second_included_catalog_takes_does_not_compile() {
    let tail = "story_left = { path = \"left\" }\nstory_right = { path = \"right\" }\n";
    // The libraries inherit the runtime from their workspace, under another name.
    let runtime = workspace().join("tablepro-runtime");
    let tail =
        format!("{tail}[workspace.dependencies]\nmy-mcp = {{ package = \"tablepro-runtime\", path = {runtime:?} }}\n");
    let project = Project::with_manifest("story_rivals", "0.1.0", &tail);
    let write_library = |side: &str, tool: &str| {
        let manifest = format!(
            "[package]\nname = \"story_{side}\"\nedition = \"2024\"\n[dependencies]\nmy-mcp.workspace = true\n"
        );
        project.write(&format!("{side}/Cargo.toml"), &manifest);
        project.write(&format!("{side}/tablepro.lock"), "");
        project.write(
            &format!("{side}/src/lib.rs"),
            &format!("use my_mcp::prelude::*; catalog!(); #[tool] fn {tool}() {{}}"),
        );
    };
    write_library("left", "page");
    write_library("right", "other");
    project.set_catalog("include(story_left::Catalog, story_right::Catalog)", "");
    project.release("0.1.0");
    project.write("right/src/lib.rs", &format!("{} #[tool] fn page() {{}}", project.read("right/src/lib.rs")));
    project.cargo("check").fails_with(&["two included catalogs have a tool `page`", "left", "right"]);
}

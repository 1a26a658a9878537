//! Announce, Warn, Remove.

use tablepro_tests::Project;

const BEFORE: &str = r#"
#[derive(Serialize, JsonSchema, Contract)]
struct Found { books: Vec<String>, titles: Vec<String> }
#[derive(Deserialize, JsonSchema, Contract)]
enum Format { Csv, Text }
#[derive(Debug, thiserror::Error, ToolError)]
enum ShelfError { #[error("unknown")] UnknownAuthor, #[error("none")] NoBooks }

#[tool(read_only, idempotent, since = "0.2")]
async fn find_books(author: Option<String>, by: Option<String>, format: Option<Format>) -> Result<Found, ShelfError> {
    Ok(Found { books: vec!["Emma".into()], titles: vec![] })
}
#[tool(read_only, idempotent, since = "0.4")]
fn search() -> String { "Emma".into() }
#[prompt] fn review() -> String { String::new() }
#[resource("shop://all")] fn all() -> String { String::new() }
#[url_action("shop://open")] fn open() {}
"#;

fn deprecated() -> String {
    BEFORE
        .replace("titles: Vec<String>", "#[contract(deprecated_by = books)] titles: Vec<String>")
        .replace("Csv, Text", "Csv, #[contract(deprecated_by = Csv)] Text")
        .replace("NoBooks", "#[contract(deprecated_by = UnknownAuthor)] NoBooks")
        .replace("by: Option", "#[arg(deprecated_by = author)] by: Option")
        .replace("since = \"0.4\"", "since = \"0.4\", deprecated_by = find_books")
        .replace("#[prompt]", "#[prompt(deprecated = \"ask in your own words\")]")
        .replace("all\")", "all\", deprecated_by = find_books)")
        .replace("open\")", "open\", deprecated = \"the shop has no window\")")
}

fn removed() -> String {
    let kept = &BEFORE[..BEFORE.rfind("#[tool").unwrap()];
    [", titles: Vec<String>", ", titles: vec![]", ", Text", ", #[error(\"none\")] NoBooks", " by: Option<String>,"]
        .into_iter()
        .fold(kept.to_owned(), |source, part| source.replace(part, ""))
}

const EVERY_REMOVAL: &[&str] = &[
    "breaking change to tool `search`",
    "breaking change to prompt `review`",
    "breaking change to resource `shop://all`",
    "breaking change to URL action `shop://open`",
    "`by` was removed",
    "`titles` was removed",
    "no longer accepts \"Text\"",
    "error code `NO_BOOKS` was removed",
];

#[test]
fn every_surface_goes_from_0_4_to_0_7() {
    let project = Project::new("story_zero", "0.4.0");
    project.set_items(BEFORE);
    project.release("0.4.0");
    assert!(project.read("tablepro.lock").contains(r#""since": "0.2.0""#), "the first release trusts `since`");

    // A version bump alone excuses nothing, and one build reports every break.
    project.set_version("0.7.0");
    project.set_items(&removed());
    let refused = project.cargo("check").fails_with(EVERY_REMOVAL);
    assert_eq!(refused.stderr.matches("error[").count(), 5, "{}", refused.stderr);

    // Announced ahead of the bump.
    project.set_version("0.4.0");
    project.set_items(&deprecated());
    project.run("call search").succeeds_with(&[
        "Emma",
        "since 0.5 and may be removed in 0.7. Use `find_books`",
        "INFO",
    ]);
    project.run("contract release").fails_with(&["minor bump", "0.5.0"]);
    project.release("0.5.0");
    project.run("call find_books by=Austen").succeeds_with(&["parameter `by` is deprecated", "Use `author`"]);
    project.run("call find_books format=Text").succeeds_with(&["value `Text` of `format` is deprecated", "Use `Csv`"]);
    assert!(!project.run("call find_books author=Austen").succeeds_with(&[]).stderr.contains("parameter"));

    // Neither a patch nor an unreleased minor counts as a warning.
    project.release("0.5.1");
    project.set_version("0.6.0");
    project.set_items(&removed());
    project
        .cargo("check")
        .fails_with(EVERY_REMOVAL)
        .fails_with(&["must first warn in a release of 0.6 and can go in 0.7"]);

    project.set_items(&deprecated());
    project.release("0.6.0");
    project.run("call search").succeeds_with(&["Emma", "WARN", "removed in 0.7. Use `find_books`"]);

    project.set_items(&removed());
    project.cargo("check").fails_with(&["once the version in Cargo.toml is 0.7.0"]);
    project.set_version("0.7.0-rc.1");
    let lock = project.read("tablepro.lock");
    project.run("contract release").succeeds_with(&["pre-release"]);
    assert_eq!(project.read("tablepro.lock"), lock);
    project.run("call search").fails_with(&["tool `search` was removed in 0.7. Use `find_books`"]);

    project.release("0.7.0");
    project.run("call search").fails_with(&["tool `search` was removed in 0.7. Use `find_books`"]);
    project.run("call find_books by=Austen").fails_with(&["`by` was removed in 0.7. Use `author`"]);
    project.run("call find_books format=Text").fails_with(&["`Text` was removed in 0.7. Use `Csv`"]);
    let changelog = project.read("CHANGELOG.md");
    let (latest, earlier) = changelog.split_once("## [0.6.0]").unwrap();
    assert!(latest.contains("### BREAKING") && latest.contains("### Removed"), "{changelog}");
    assert!(latest.contains("- Tool `search` was removed\n  - Migration: use `find_books` instead"), "{changelog}");
    assert!(
        earlier.contains("- Tool `search` is deprecated and may be removed in 0.7: use `find_books` instead"),
        "{changelog}"
    );
}

#[test]
fn after_1_0_a_removal_waits_for_the_major_and_names_the_end_of_the_chain() {
    let project = Project::new("story_one", "1.4.0");
    project.set_items("#[tool] fn first() {} #[tool] fn second() {}");
    project.release("1.4.0");

    let last = "mod new { use super::*; #[tool(name = \"third\", since = \"1.0\")] pub fn second() {} }";
    let second = "#[tool(deprecated_by = new::second)] fn second() {}";
    let chain = format!("#[tool(deprecated_by = second)] fn first() {{}} {second} {last}");
    project.set_items(&chain);
    project.release("1.5.0");
    assert!(!project.read("tablepro.lock").contains("1.0.0"), "no attribute backdates the ledger");
    project.run("call first").succeeds_with(&["INFO", "since 1.5 and may be removed in 2.0. Use `third`"]);

    project.set_version("2.0.0");
    project.set_items(last);
    project.cargo("check").fails_with(&["breaking change to tool `first`", "must first warn"]);

    project.set_items(&chain);
    project.release("1.6.0");
    project.run("call first").succeeds_with(&["WARN", "may be removed in 2.0"]);

    project.set_version("1.7.0");
    project.set_items(last);
    project.cargo("check").fails_with(&["once the version in Cargo.toml is 2.0.0"]);
    project.release("2.0.0");
    project.run("call first").fails_with(&["removed in 2.0. Use `third`"]);
}

#[test]
fn a_withdrawn_deprecation_starts_its_wait_again() {
    let project = Project::new("story_withdrawn", "0.1.0");
    let deprecated = "#[tool(deprecated = \"unused\")] fn old() {}";
    for (version, items) in [("0.1.0", deprecated), ("0.2.0", "#[tool] fn old() {}"), ("0.3.0", deprecated)] {
        project.set_items(items);
        project.release(version);
    }
    assert!(project.read("CHANGELOG.md").contains("Tool `old` is no longer deprecated"));
    project.set_version("0.4.0");
    project.set_items("");
    project.cargo("check").fails_with(&["announced in 0.3, it must first warn"]);
}

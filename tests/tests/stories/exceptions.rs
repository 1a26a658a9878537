//! Breaks that are no removals, and breaks that cannot wait.

use tablepro_tests::Project;

const DECLARED: &str = r#"
#[derive(Default, Serialize, JsonSchema, Contract)]
struct Author { name: String }
#[derive(Default, Serialize, JsonSchema, Contract)]
struct Book { #[contract(will_break = "becomes text; parse it")] id: u32, #[contract(will_break = "loses its name")] author: Author, editor: Author }
#[tool(will_break = "will need `shelf`; send it")]
fn get(limit: u32) -> Book { Book::default() }
#[tool(will_break = "will give text")]
fn count() -> u32 { 0 }
"#;

#[test]
fn will_break_admits_its_own_break_once() {
    let broken = DECLARED
        .replace("id: u32", "id: String")
        .replace("limit: u32", "limit: u32, shelf: String")
        .replace("u32 { 0 }", "bool { true }");
    let project = Project::new("story_will_break", "0.4.0");
    project.set_items(DECLARED);
    project.release("0.4.0");
    project.run("call get limit=1").succeeds_with(&["Will break", "will need `shelf`; send it", "0.6"]);

    project.set_version("0.5.0");
    project.set_items(&broken);
    project.cargo("check").fails_with(&["must first warn in a release of 0.5 and can change in 0.6"]);
    project.set_items(DECLARED);
    project.release("0.5.0");

    // It covers neither a sibling, nor a removal, nor the same type where another field holds it.
    project.set_version("0.6.0");
    project.set_items(&broken.replace("limit: u32", "limit: u8"));
    project.cargo("check").fails_with(&["put #[arg(will_break = \"…\")] on `limit`"]);
    project.set_items(&DECLARED.replace("#[contract(will_break = \"becomes text; parse it\")] id: u32,", ""));
    project.cargo("check").fails_with(&["`id` was removed"]);
    project.set_items(&DECLARED.replace("name: String", "surname: String"));
    assert!(!project.cargo("check").fails_with(&["`editor.name` was removed"]).stderr.contains("author.name"));

    project.set_items(&broken);
    project.release("0.6.0");
    assert!(project.read("CHANGELOG.md").contains("  - Migration: becomes text; parse it"));
    assert!(!project.run("call count").succeeds_with(&["true"]).stderr.contains("Will break"));

    project.set_version("0.7.0");
    project.cargo("check").fails_with(&["a spent `will_break` is still on tool `get`", "on tool `count`"]);
    let tidy = broken
        .replace("will_break = \"becomes text; parse it\"", "")
        .replace("will_break = \"will need `shelf`; send it\"", "");
    let tidy = tidy.replace("will_break = \"will give text\"", "");
    project.set_items(&tidy.replace("id: String", "id: bool"));
    project.cargo("check").fails_with(&["breaking change to tool `get`"]);
    project.set_items(&tidy);
    project.cargo("check").succeeds_with(&[]);
}

#[test]
fn a_waiver_skips_the_wait_but_not_the_boundary() {
    let project = Project::new("story_waiver", "1.2.0");
    project.set_items("#[tool] fn dump() {} #[tool] fn log_in(user: String, password: String) {}");
    project.release("1.2.0");

    let waivers = r#"waive("dump" = "it leaked secrets", "log_in.input.password" = "use a token")"#;
    let fixed = "#[tool] fn log_in(user: String) {}";
    project.set_version("1.3.0");
    project.set_catalog(waivers, fixed);
    project.cargo("check").fails_with(&["breaking change to tool `dump`", "waive(\"log_in.input.password\""]);

    project.set_version("2.0.0");
    project.set_catalog(waivers, "#[tool] fn log_in() {}");
    assert!(!project.cargo("check").fails_with(&["`user` was removed"]).stderr.contains("`password`"));
    project.set_catalog(&format!("{waivers}, waive(\"log_in\" = \"just in case\")"), fixed);
    project.run("contract release").fails_with(&["the waiver for `log_in` admits no break"]);

    project.set_catalog(waivers, fixed);
    project.release("2.0.0");
    assert!(
        project
            .read("CHANGELOG.md")
            .contains("### BREAKING\n\n- Tool `dump` was removed\n  - Migration: made without notice: it leaked")
    );
    project.run("call dump").fails_with(&["was removed in 2.0", "it leaked secrets"]);
    project.set_version("2.0.1");
    project.cargo("check").fails_with(&["this waiver was spent in 2.0.0"]);
}

//! `contract check` and `contract release`, and the files that they guard.

use tablepro_tests::{Project, Ran};

const ONE: &str = "#[tool] fn one() {}";
const TWO: &str = "#[tool] fn one() {} #[tool] fn two() {}";

#[test]
fn a_release_needs_the_right_bump_and_is_safe_to_repeat() {
    let project = Project::new("story_bumps", "1.0.0");
    let written =
        "\u{feff}# History\r\n\r\n## [Unreleased]\r\n\r\nOur own words.\r\n\r\n## [0.9.0]\r\n\r\nOlder words.\r\n";
    project.write("CHANGELOG.md", written);
    project.set_items(ONE);
    project.release("1.0.0");
    let files = || [project.read("tablepro.lock"), project.read("CHANGELOG.md")];
    let released = files();
    let (start, rest) = released[1].split_once("## [1.0.0] - 20").unwrap();
    assert_eq!(
        format!("{start}{}", rest.split_once("### Added\r\n\r\n- Tool `one` was added\r\n\r\n").unwrap().1),
        written
    );

    // The build that made the release, and then a new one.
    Ran::of(project.command(project.binary()).args(["contract", "release"])).succeeds_with(&["already released"]);
    project.run("contract release").succeeds_with(&["already released"]);

    project.set_items(TWO);
    project.run("contract check").succeeds_with(&["`two` was added", "1.1.0"]);
    for (version, advice) in [("1.0.0", "to 1.1.0"), ("1.0.1", "to 1.1.0"), ("0.9.0", "to 1.1.0")] {
        project.set_version(version);
        project.run("contract release").fails_with(&[advice]);
    }
    assert_eq!(files(), released);

    // A checkout that saves the lock with CRLF and a byte-order mark holds the same contract.
    project.write("tablepro.lock", &format!("\u{feff}{}", released[0].replace('\n', "\r\n")));
    project.release("1.1.0");
    project.release("1.1.1");
}

#[test]
fn nothing_is_written_by_an_old_build_or_from_elsewhere() {
    let (project, other) = (Project::new("story_stale", "0.1.0"), Project::new("story_other", "0.1.0"));
    project.set_items(ONE);
    other.set_items(ONE);
    project.cargo("build").succeeds_with(&[]);
    let release_in = |place: &Project| Ran::of(place.command(project.binary()).args(["contract", "release"]));

    release_in(&other).fails_with(&["not in the crate `story_stale`"]);
    assert_eq!(other.read("tablepro.lock"), "");
    project.write("tablepro.lock", "<<<<<<< ours\n");
    release_in(&project).fails_with(&["old build", "lock has changed"]);
    assert_eq!(project.read("tablepro.lock"), "<<<<<<< ours\n");
    project.write("tablepro.lock", "");
    project.set_version("0.2.0");
    release_in(&project).fails_with(&["old build", "version has changed"]);
    assert!(!project.path().join("CHANGELOG.md").exists());
}

#[test]
fn a_build_with_a_break_can_report_it_and_do_nothing_else() {
    let project = Project::new("story_report", "0.1.0");
    project.set_items(TWO);
    project.release("0.1.0");
    project.set_items(ONE);
    project.cargo("check").fails_with(&["TABLEPRO_REPORT=1 cargo run -- contract check"]);
    assert_eq!(project.report("contract check").fails_with(&["`two` was removed", "0.2.0"]).code, Some(1));
    for command in ["call one", "list", "serve", "docs", "contract release"] {
        project.report(command).fails_with(&["runs only `contract check`"]);
    }
    Ran::of(project.command(env!("CARGO")).env("TABLEPRO_REPORT", "1").arg("test")).fails_with(&["TABLEPRO_REPORT"]);
    project.cargo("check").fails_with(&["breaking change"]);
}

#[test]
#[ignore = "needs git"]
fn against_a_commit_a_lock_edited_by_hand_is_caught() {
    let project = Project::new("story_against", "0.1.0");
    let git = |arguments: &str| {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
        Ran::of(project.command("git").args(identity).args(arguments.split(' '))).succeeds_with(&[])
    };
    project.set_items(TWO);
    project.release("0.1.0");
    for step in ["init", "add .", "commit -m release"] {
        git(step);
    }
    let lock = project.read("tablepro.lock");
    project.run("contract check --against HEAD").succeeds_with(&[]);
    project.run("contract check --against nowhere").fails_with(&["`nowhere` is not a commit"]);

    project.write("tablepro.lock", "");
    project.run("contract check --against HEAD").fails_with(&["does not hold every release up to 0.1.0"]);
    project.set_items(ONE);
    project.run("contract check --against HEAD").fails_with(&["`two` was removed"]);

    project.set_items("#[tool] fn one() {} #[tool(deprecated = \"old\")] fn two() {}");
    project.write("tablepro.lock", &lock.replace(r#"{"since": "0.1.0"}"#, r#"{"deprecated": {"announced": "0.0.1"}}"#));
    project.run("contract check --against HEAD").fails_with(&["changed after 0.1.0 without a release"]);

    project.write("tablepro.lock", &lock);
    project.release("0.2.0");
    project.run("contract check --against HEAD").succeeds_with(&["deprecated"]);
    project.write(
        "tablepro.lock",
        &project.read("tablepro.lock").replace(r#""announced": "0.2.0""#, r#""announced": "0.1.0""#),
    );
    project.run("contract check --against HEAD").fails_with(&["an announcement that 0.1.0 did not make"]);
}

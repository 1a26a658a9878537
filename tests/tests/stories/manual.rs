//! Follows the README and the tutorial as a reader would, and holds what they show against what happens.

use std::fs;

use tablepro_tests::{Project, Ran, workspace};

/// The language and the text of each fenced block of a page.
fn blocks(page: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(workspace().join(page)).unwrap().replace("\r\n", "\n");
    let fenced = text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    fenced.map(|(info, text)| (info.split(',').next().unwrap().to_owned(), text.to_owned())).collect()
}

fn apply(project: &Project, diff: &str) {
    for file in diff.split("--- ").skip(1) {
        let (path, hunks) = file.split_once('\n').unwrap();
        for hunk in hunks.split("@@\n") {
            let side = |other: char| -> String {
                hunk.lines().filter(|line| !line.starts_with(other)).flat_map(|line| [&line[1..], "\n"]).collect()
            };
            let (before, after, text) = (side('+'), side('-'), project.read(path));
            assert_eq!(text.matches(&before).count(), 1, "{before} in {text}");
            project.write(path, &text.replace(&before, &after));
        }
    }
}

/// Runs each `$ command`, and finds the lines under it in what it prints.
fn replay(project: &Project, console: &str) {
    for step in console.split("$ ").skip(1) {
        let (command, shown) = step.split_once('\n').unwrap();
        let pieces = command.split('"').enumerate();
        let words = pieces
            .flat_map(|(index, piece)| if index % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() });
        let printed = match words.collect::<Vec<_>>().as_slice() {
            ["cat", path] => project.read(path),
            ["cargo", arguments @ ..] => {
                let Ran { code, stdout, stderr } = Ran::of(project.command(env!("CARGO")).args(arguments));
                assert_eq!(code != Some(0), shown.contains("error"), "{command}: {stderr}");
                stdout + &stderr
            }
            other => panic!("cannot run {other:?}"),
        };
        for line in shown.lines() {
            assert!(printed.contains(line.trim()), "`{command}` did not print {line:?}:\n{printed}");
        }
    }
}

#[test]
fn the_tutorial_works_as_written() {
    let project = Project::new("notes", "0.1.0");
    for (language, text) in blocks("docs/tutorial.md") {
        match language.as_str() {
            "rust" => project.write("src/main.rs", &text),
            "diff" => apply(&project, &text),
            "console" => replay(&project, &text),
            _ => {}
        }
    }
    assert!(project.read("CHANGELOG.md").contains("## [0.4.0]"));
    for step in ["test", "run -- docs", "run -- docs --check"] {
        project.cargo(step).succeeds_with(&[]);
    }
}

#[test]
fn the_readme_shows_the_example_its_real_compile_error_and_its_real_output() {
    let example =
        |name: &str| fs::read_to_string(workspace().join("tablepro-runtime/examples/bookshop").join(name)).unwrap();
    let source = example("main.rs").replace("\r\n", "\n").replace("examples/bookshop/", "");
    let block = |language: &str| blocks("README.md").into_iter().find(|block| block.0 == language).unwrap().1;
    assert!(source.contains(&block("rust")));

    let project = Project::new("bookshop", "0.0.0");
    project.write("tablepro.lock", &example("tablepro.lock"));
    project.write("src/main.rs", &source);
    replay(&project, &block("console").replace(" --example bookshop", ""));

    project.write("src/main.rs", &source.replace("year: u16", "#[serde(skip)] year: u16"));
    project.cargo("check").fails_with(&block("text").lines().map(str::trim).collect::<Vec<_>>());
}

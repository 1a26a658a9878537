//! `cargo check`: what the contract check adds, how that scales, and both beside rmcp.

use crate::sources::{Edits, Tool, our_projects, rmcp_project, tools, write_ours, write_rmcp};
use crate::{RUNS, median, seconds};

const TOOLS: usize = 106;

pub fn incremental() {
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
        let [without, with, peer] = [0, 1, 2].map(|column| median(runs.map(|run| run[column])));
        println!("| {name} | {without:.2} | {with:.2} | {:.0}% | {peer:.2} |", (with / without - 1.0) * 100.0);
    }
}

pub fn scale() {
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

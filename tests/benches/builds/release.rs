//! Cold release builds, beside rmcp.

use tablepro_tests::{Project, Ran};

use crate::seconds;
use crate::sources::{read, rmcp_project};

/// A name, `lto` and `codegen-units`. The run-time benchmark has the last.
const PROFILES: [(&str, &str, &str); 3] =
    [("Cargo's default", "false", "16"), ("fat LTO", "fat", "16"), ("fat LTO, one codegen unit", "fat", "1")];

/// The two servers of the run-time benchmark, with stdio and HTTP, in empty target directories.
pub fn cold() {
    let ours = Project::with_manifest("builds_ours", "0.1.0", "tokio = { version = \"1\", features = [\"time\"] }\n");
    ours.write("Cargo.toml", &ours.read("Cargo.toml").replacen("{ path", "{ features = [\"http\"], path", 1));
    ours.write("src/main.rs", &read("tablepro-runtime/examples/bench_server/main.rs"));
    ours.write("examples/bench_server/tablepro.lock", &read("tablepro-runtime/examples/bench_server/tablepro.lock"));
    let rmcp = rmcp_project();
    rmcp.write("src/main.rs", &read("tests/bench/src/bin/rmcp_server.rs"));

    println!("\n| Cold release build, s | tablepro | rmcp |\n| --- | --- | --- |");
    for (index, (name, lto, units)) in PROFILES.into_iter().enumerate() {
        let [ours, rmcp] = [&ours, &rmcp].map(|project| {
            let mut build = project.command(env!("CARGO"));
            build.args(["build", "--release"]).env("CARGO_TARGET_DIR", format!("target-{index}"));
            build.env("CARGO_PROFILE_RELEASE_LTO", lto).env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", units);
            seconds(|| Ran::of(&mut build))
        });
        println!("| {name} | {ours:.0} | {rmcp:.0} |");
    }
}

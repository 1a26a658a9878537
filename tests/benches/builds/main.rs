//! What needs a crate of the user's own: build times, and the command line on small and large catalogs.
//!
//! Name `incremental`, `scale`, `commands` or `release` to run that part alone.

mod checks;
mod commands;
mod release;
mod sources;

use std::time::Instant;

use tablepro_tests::Ran;

const RUNS: usize = 7;

fn seconds(run: impl FnOnce() -> Ran) -> f64 {
    let start = Instant::now();
    let ran = run().succeeds_with(&[]);
    assert!(!ran.stderr.contains("taking a long time"), "{}", ran.stderr);
    start.elapsed().as_secs_f64()
}

fn median(mut runs: [f64; RUNS]) -> f64 {
    *runs.select_nth_unstable_by(RUNS / 2, f64::total_cmp).1
}

fn main() {
    let parts: [(&str, fn()); 4] = [
        ("incremental", checks::incremental),
        ("scale", checks::scale),
        ("commands", commands::table),
        ("release", release::cold),
    ];
    let is_named = |name: &str| std::env::args().any(|argument| argument == name);
    // `cargo test --all-targets` runs this too, but without `--bench`.
    let all = is_named("--bench") && !parts.iter().any(|(name, _)| is_named(name));
    parts.into_iter().filter(|(name, _)| all || is_named(name)).for_each(|(_, run)| run());
}

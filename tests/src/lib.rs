//! Helpers for the tests and benchmarks of the workspace.

mod project;

pub use project::{Project, Ran, workspace};

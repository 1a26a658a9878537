//! The compiler guards this crate's links, resources and pairing endpoint as it does its tools.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::Run;

/// A copy of this crate as a workspace of its own, built against the real framework.
struct Fork(PathBuf);

impl Fork {
    fn new() -> Self {
        let original = Path::new(env!("CARGO_MANIFEST_DIR"));
        let (workspace, fork) = (original.parent().unwrap(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("fork"));
        let _ = fs::remove_dir_all(&fork);
        copy(original, &fork);
        fs::copy(workspace.join("Cargo.lock"), fork.join("Cargo.lock")).unwrap();

        let read = |folder: &Path| fs::read_to_string(folder.join("Cargo.toml")).unwrap();
        let shared =
            read(workspace).replace("path = \"", &format!("path = \"{}/", workspace.display()).replace('\\', "/"));
        let shared: Vec<_> = shared.lines().filter(|line| !line.starts_with("members = ")).collect();
        // It shares a target folder with the real program, which other tests are running.
        let package = read(original).replace("name = \"tablepro-mcp\"", "name = \"tablepro-mcp-fork\"");
        fs::write(fork.join("Cargo.toml"), format!("{package}\n{}", shared.join("\n"))).unwrap();
        Self(fork)
    }

    fn cargo(&self, command: &str, arguments: &[&str]) -> Run {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args([command, "--quiet", "--offline", "--bin", "tablepro-mcp-fork"])
            .args(arguments)
            .current_dir(&self.0);
        cargo.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()).output().unwrap().into()
    }

    /// Builds with one piece of one file replaced.
    fn build_with(&self, file: &str, old: &str, new: &str) -> Run {
        let path = self.0.join(file);
        let source = fs::read_to_string(&path).unwrap();
        assert!(source.contains(old), "{file} no longer has {old}");
        fs::write(&path, source.replacen(old, new, 1)).unwrap();
        let run = self.cargo("build", &[]);
        fs::write(&path, source).unwrap();
        run
    }

    /// Builds with the function behind this attribute taken out.
    fn build_without(&self, file: &str, attribute: &str) -> Run {
        self.build_with(file, attribute, &format!("#[cfg(false)] {attribute}"))
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != "node_modules") {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::write(to.join(entry.file_name()), fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}

#[test]
#[ignore = "needs a minute or two, to build a copy of this crate several times"]
fn removing_a_link_a_resource_or_a_pairing_error_does_not_compile() {
    let fork = Fork::new();
    if fs::read(fork.0.join("tablepro.lock")).unwrap().is_empty() {
        fork.cargo("run", &["--", "contract", "release"]).success();
    }
    fork.cargo("build", &[]).success();

    let link = fork.build_without("src/links/integrations.rs", "#[url_action(\"tablepro://integrations/start-mcp\"");
    link.fails_with("breaking change to URL action `tablepro://integrations/start-mcp`");
    let resource = fork.build_without("src/resources.rs", "#[resource(");
    resource.fails_with("breaking change to resource `tablepro://connections");
    let status = fork.build_with("src/http/exchange.rs", "rpc_code = 410", "rpc_code = 404");
    status.fails_with("breaking change to URL action `http://localhost/v1/integrations/exchange`");
    status.fails_with("PAIRING_CODE_EXPIRED");
}

//! Keeps the flags of the standard commands apart from those that an application adds to every command.

use clap::{Arg, Command};

/// The flag `--name`, which is also its id. clap shares a value between arguments with one id, and an application's
/// `file` must never become the file that `install` writes.
pub(super) fn flag(name: &str) -> Arg {
    Arg::new(format!("--{name}")).long(name.to_owned())
}

/// Renames an application's `--name` to `--server-name` within each command that has a `--name` of its own.
pub(super) fn rename_clashes(root: Command) -> Command {
    let globals: Vec<_> = root.get_arguments().filter(|flag| flag.is_global_set()).cloned().collect();
    root.mut_subcommands(|command| {
        let renamed = |global: &Arg| {
            let long = global.get_long()?;
            let mut others = command.get_arguments().filter(|own| own.get_id() != global.get_id());
            let clashes =
                others.any(|own| own.get_long_and_visible_aliases().is_some_and(|names| names.contains(&long)));
            clashes.then(|| global.clone().long(format!("server-{long}")))
        };
        let renamed: Vec<_> = globals.iter().filter_map(renamed).collect();
        command.args(renamed)
    })
}

//! The command line that every server has, and the ways for an application to extend it.
//!
//! Each command is a module with a `command()` that describes it and a `run` that carries it out.

#[cfg_attr(not(feature = "sqlite-log"), path = "no_activity.rs")]
mod activity;
mod call;
mod completions;
mod contract;
mod docs;
mod failure;
mod flags;
mod install;
mod list;
mod logging;
mod serve;
#[cfg(feature = "http")]
mod serve_http;

use std::error::Error;
use std::pin::Pin;
use std::process::ExitCode;

use clap::{ArgMatches, Command};

use crate::lifetime::with_runtime;
use crate::{Server, Service};

/// Why a command failed. It is printed with its causes, and the exit code is 1.
pub type CommandError = Box<dyn Error + Send + Sync>;

type Finished<T = ExitCode> = Result<T, CommandError>;
type Hook<T> = Box<dyn FnOnce(Server, ArgMatches) -> Pin<Box<dyn Future<Output = Finished<T>>>> + Send>;

/// What an application has added to the command line.
#[derive(Default)]
pub(crate) struct CommandLine {
    edits: Vec<Box<dyn FnOnce(Command) -> Command + Send>>,
    setups: Vec<Hook<Server>>,
    subcommands: Vec<(Command, Hook<ExitCode>)>,
}

impl CommandLine {
    /// Whether there is nothing to parse, as when a client starts the server. The parser then stays out of memory.
    fn is_plain_start(&self) -> bool {
        let mut words = std::env::args_os().skip(1);
        let is_standard = self.edits.is_empty() && self.setups.is_empty() && self.subcommands.is_empty();
        is_standard && words.len() <= 1 && words.all(|word| word == "serve")
    }
}

/// The command line.
impl Server {
    /// Edits the clap command: to add flags, which then go with every subcommand, or to change its help.
    pub fn command_line(mut self, edit: impl FnOnce(Command) -> Command + Send + 'static) -> Self {
        self.command_line.edits.push(Box::new(edit));
        self
    }

    /// Finishes the server from the parsed flags, inside tokio. It runs for `serve` and `call`, and not for the
    /// commands that only describe the catalog.
    pub fn setup(
        mut self,
        setup: impl AsyncFnOnce(Self, &ArgMatches) -> Result<Self, CommandError> + Send + 'static,
    ) -> Self {
        self.command_line
            .setups
            .push(Box::new(|server, matches| Box::pin(async move { setup(server, &matches).await })));
        self
    }

    /// Adds a subcommand, or replaces the one of that name. `run` is given its matches, which hold the flags from
    /// [`Server::command_line`] too, and may call [`Server::start`] if it needs the server.
    pub fn subcommand(
        mut self,
        command: Command,
        run: impl AsyncFnOnce(Self, &ArgMatches) -> Result<ExitCode, CommandError> + Send + 'static,
    ) -> Self {
        self.command_line
            .subcommands
            .push((command, Box::new(|server, matches| Box::pin(async move { run(server, &matches).await }))));
        self
    }

    /// Applies what [`Server::setup`] was given, and builds the server.
    ///
    /// # Errors
    /// Those of the setup, and of [`Server::build`].
    pub async fn start(mut self, matches: &ArgMatches) -> Result<Service, CommandError> {
        for setup in std::mem::take(&mut self.command_line.setups) {
            self = setup(self, matches.clone()).await?;
        }
        Ok(self.build()?)
    }

    /// Runs the command that the process was started with; `serve` if there is none. It starts tokio itself.
    #[must_use]
    pub fn run(mut self) -> ExitCode {
        // Under `#[tokio::main]`: tokio lets no thread wait on a second runtime.
        if tokio::runtime::Handle::try_current().is_ok() {
            return std::thread::spawn(|| self.run()).join().unwrap_or(ExitCode::FAILURE);
        }
        let finished = if self.command_line.is_plain_start() {
            self.execute(&mut Command::default(), &ArgMatches::default())
        } else {
            let mut command = self.command();
            match command.try_get_matches_from_mut(std::env::args_os()) {
                Ok(matches) => self.execute(&mut command, &matches),
                Err(error) => return failure::of_flags(&error),
            }
        };
        finished.unwrap_or_else(|error| failure::of_command(&*error))
    }

    fn command(&mut self) -> Command {
        let info = &self.settings.info;
        let name = self.registry.as_ref().map_or("server", |registry| registry.package());
        let about =
            info.description.as_deref().unwrap_or("An MCP server. With no command, it serves on stdin and stdout.");
        let own: Vec<_> = self.command_line.subcommands.iter().map(|(command, _)| command.clone()).collect();
        let standard = [
            serve::command(),
            list::command(),
            call::command(),
            contract::command(),
            docs::command(),
            activity::command(),
            install::command(),
            completions::command(),
        ];
        let standard =
            standard.into_iter().filter(|command| own.iter().all(|own| own.get_name() != command.get_name()));
        let command = Command::new(name)
            .version(info.version.clone())
            .about(about.to_owned())
            .subcommands(standard)
            .subcommands(own);
        let edited = self.command_line.edits.drain(..).fold(command, |command, edit| edit(command));
        // clap lets a flag be required or global, but not both.
        let share =
            |flag: clap::Arg| if flag.is_required_set() || flag.is_positional() { flag } else { flag.global(true) };
        flags::rename_clashes(edited.mut_args(share))
    }

    fn execute(mut self, command: &mut Command, root: &ArgMatches) -> Finished {
        let (name, matches) = root.subcommand().unwrap_or(("serve", root));
        logging::to_stderr();
        if name == "contract" {
            return contract::run(&self, matches);
        }
        self.usable_registry()?;
        if let Some(own) = self.command_line.subcommands.iter().position(|(command, _)| command.get_name() == name) {
            let (_, run) = self.command_line.subcommands.swap_remove(own);
            return with_runtime(|runtime| runtime.block_on(run(self, matches.clone())))?;
        }
        match name {
            "serve" => serve::run(self, root),
            "list" => list::run(self, matches),
            "call" => call::run(self, root, matches),
            "docs" => docs::run(&self, matches),
            "activity" => activity::run(self, root, matches),
            "install" => install::run(&self, command, matches),
            "completions" => completions::run(command, matches),
            _ => Err(format!("`{name}` has nothing to run: add it with `Server::subcommand`").into()),
        }
    }
}

/// Prints a command's output. A reader such as `head` that has seen enough is no failure.
fn print(mut stdout: impl std::io::Write, text: &str) -> std::io::Result<()> {
    writeln!(stdout, "{text}")
        .or_else(|error| if error.kind() == std::io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

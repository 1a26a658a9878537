//! The server that `tests/stdio` starts. Its tools misbehave in every way that a transport has to survive.

use std::process::{Command, ExitCode};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use tablepro_runtime::clap::{self, Arg, value_parser};
use tablepro_runtime::prelude::*;
use tablepro_runtime::{Activity, AskError, Capability, Limits};

catalog!(lock = "src/bin/stdio_server/tablepro.lock");

struct Greeting(String);

#[derive(Default)]
struct Gate(Mutex<bool>, Condvar);

impl Gate {
    fn pass(&self) {
        drop(self.1.wait_while(self.0.lock().unwrap(), |open| !*open));
    }
}

/// Greets someone.
///
/// The greeting comes from a flag.
#[tool(read_only)]
fn greet(greeting: State<Greeting>, name: String, #[arg(default = 1)] times: usize) -> String {
    format!("{}, {}", greeting.0, name.repeat(times))
}

#[tool(read_only)]
fn width(#[arg(opaque)] span: std::ops::Range<u8>) -> usize {
    span.len()
}

#[tool(read_only, deprecated_by = add)]
fn sum(numbers: Vec<i64>) -> i64 {
    add(numbers)
}

#[tool(read_only)]
fn add(numbers: Vec<i64>) -> i64 {
    numbers.iter().sum()
}

#[tool]
fn block(gate: State<Gate>) {
    gate.pass();
}

#[tool]
async fn block_async(gate: State<Gate>) {
    gate.pass();
}

#[tool]
fn unblock(gate: State<Gate>) {
    *gate.0.lock().unwrap() = true;
    gate.1.notify_all();
}

#[tool]
async fn nap(millis: u64) {
    tokio::time::sleep(Duration::from_millis(millis)).await;
}

#[tool]
fn boom() {
    panic!("boom");
}

/// Prints, and has a child process print and read.
#[tool]
fn noisy() -> bool {
    println!("from the tool");
    Command::new(std::env::current_exe().unwrap()).arg("cat").status().unwrap().success()
}

#[tool]
async fn first_root(context: Context) -> Result<String, AskError> {
    Ok(context.roots("roots").await?.remove(0).uri)
}

/// Needs no runtime of its own, but many authors will give it one.
#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let number = |name: &'static str, default: &'static str| {
        Arg::new(name).long(name).default_value(default).value_parser(value_parser!(u64))
    };
    Server::new(Catalog)
        .state(Gate::default())
        .command_line(move |command| {
            command
                .arg(Arg::new("greeting").long("greeting").default_value("Hello"))
                .arg(Arg::new("prompts").long("prompts").action(clap::ArgAction::SetTrue))
                .args([number("calls", "1024"), number("message-bytes", "1000000"), number("shutdown-millis", "60000")])
        })
        .setup(async |server, flags| {
            println!("from the setup");
            let greeting =
                flags.get_one::<String>("greeting").filter(|text| !text.is_empty()).ok_or("the greeting is empty")?;
            let number = |name| *flags.get_one::<u64>(name).unwrap();
            let limits = Limits {
                calls: number("calls").try_into()?,
                message_bytes: number("message-bytes").try_into()?,
                shutdown: Duration::from_millis(number("shutdown-millis")),
                ..Limits::default()
            };
            let server = if flags.get_flag("prompts") { server.declare(Capability::Prompts) } else { server };
            Ok(server.state(Greeting(greeting.clone())).limits(limits))
        })
        .while_serving(async |service| {
            service.stopping().await;
            service.record(&Activity::new("admin", "server.stopped"));
        })
        .subcommand(clap::Command::new("cat"), async |_, _| {
            println!("from the child: {:?}", std::io::read_to_string(std::io::stdin())?);
            Ok(ExitCode::SUCCESS)
        })
        .subcommand(clap::Command::new("greeting"), async |server, flags| {
            println!("{}", server.start(flags).await?.state::<Greeting>().ok_or("no greeting")?.0);
            Ok(ExitCode::SUCCESS)
        })
        .run()
}

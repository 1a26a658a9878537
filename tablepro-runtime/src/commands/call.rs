//! `call`: one call through the same path as a client's, with the result on stdout and all else on stderr.

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::{Map, Value};
use tablepro_contract::NOTICE_KEY;

use super::{Finished, print};
use crate::lifetime::with_runtime;
use crate::stdio::take_stdout;
use crate::{Server, TestClient, TestReply};

pub(super) fn command() -> Command {
    Command::new("call")
        .about("Call one tool, and print its result")
        .arg(Arg::new("tool").value_name("TOOL").required(true).help("The tool's name"))
        .arg(
            Arg::new("arguments").value_name("ARGUMENTS").num_args(0..).help(
                "One JSON object, `-` to read it from stdin, or key=value pairs (lists and objects written as JSON)",
            ),
        )
        .arg(
            Arg::new("json")
                .long("json")
                .action(ArgAction::SetTrue)
                .help("Print the whole result, as a client gets it"),
        )
}

pub(super) fn run(server: Server, root: &ArgMatches, matches: &ArgMatches) -> Finished {
    let tool = matches.get_one::<String>("tool").map_or("", String::as_str);
    let words: Vec<_> = matches.get_many::<String>("arguments").into_iter().flatten().map(String::as_str).collect();
    let arguments = arguments(&words)?;
    let stdout = take_stdout()?;
    let reply = with_runtime(|runtime| {
        runtime.block_on(async {
            let service = server.start(root).await?;
            let client = TestClient::of(&service, "command-line");
            let reply = client.call(tool, arguments).await;
            client.notifications().iter().for_each(print_log_message);
            service.flush_activity();
            Finished::Ok(reply)
        })
    })??;

    let notices = reply.notices();
    let text = text(&reply, &notices);
    if matches.get_flag("json") {
        print(stdout, &format!("{:#}", if reply.result().is_null() { reply.error() } else { reply.result() }))?;
    } else if reply.is_error() {
        eprintln!("error: {text}");
    } else if stdout.is_terminal() && reply.structured().is_object() {
        print(stdout, &format!("{:#}", serde_json::from_str::<Value>(&text)?))?;
    } else if !text.is_empty() {
        print(stdout, &text)?;
    }
    for notice in notices {
        eprintln!("warning: {notice}");
    }
    Ok(if reply.is_error() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn print_log_message(notification: &Value) {
    let params = &notification["params"];
    if let Some(level) = params["level"].as_str() {
        eprintln!("{level}: {}", params["data"].as_str().map_or_else(|| params["data"].to_string(), str::to_owned));
    }
}

/// A value stays the string that it was typed as. The argument check repairs it to its parameter's type, so `007` is a
/// number only where one is wanted.
fn arguments(words: &[&str]) -> Finished<Value> {
    let read = |json: &str| {
        serde_json::from_str(json.trim_start_matches('\u{feff}'))
            .map_err(|error| format!("the arguments are not JSON: {error}"))
    };
    match words {
        ["-"] => Ok(read(&std::io::read_to_string(std::io::stdin())?)?),
        [json] if json.trim_start().starts_with('{') => Ok(read(json)?),
        pairs => {
            let mut arguments = Map::new();
            for pair in pairs {
                let (key, value) =
                    pair.split_once('=').ok_or_else(|| format!("`{pair}` is neither key=value nor a JSON object"))?;
                if arguments.insert(key.to_owned(), value.into()).is_some() {
                    return Err(format!("`{key}` is given twice; write a list as JSON, such as {key}='[1,2]'").into());
                }
            }
            Ok(arguments.into())
        }
    }
}

/// Text blocks as they are and other blocks as JSON, without the notices, which go to stderr.
fn text(reply: &TestReply, notices: &[&str]) -> String {
    let Some(mut blocks) = reply.result()["content"].as_array().map(Vec::as_slice) else { return reply.text() };
    if let [before @ .., last] = blocks
        && notices.first().zip(last["text"].as_str()).is_some_and(|(notice, text)| text.starts_with(notice))
    {
        blocks = before;
    }
    let lines = blocks.iter().map(|block| block["text"].as_str().map_or_else(|| block.to_string(), str::to_owned));
    let text = lines.collect::<Vec<_>>().join("\n");
    match text.strip_prefix(&format!("{{\"{NOTICE_KEY}\":{}", reply.structured()[NOTICE_KEY])) {
        Some(members) => format!("{{{}", members.trim_start_matches(',')),
        None => text,
    }
}

//! What a careless client gets from our server. A case panics unless the server does the right thing.

use std::io::Write;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::process::Program;
use crate::stdio::Client;

const PIPELINED: u64 = 100_000;
const HUGE: &str = r#"{"count":53000}"#;
const STALL: Duration = Duration::from_secs(5);

pub fn table(program: &Program) {
    println!("| A careless client | Answer | Peak memory, MiB |\n| --- | --- | ---: |");
    let case = |label: &str, case: &dyn Fn(Client) -> (String, f64)| {
        let mut client = Client::spawn(program, false);
        client.initialize();
        let (answer, peak) = case(client);
        println!("| {label} | {answer} | {peak:.1} |");
    };
    let deep = format!(r#"{{"a":{}{},"b":1}}"#, "[".repeat(10_000), "]".repeat(10_000));
    let long = format!(r#"{{"a":"{}","b":1}}"#, "x".repeat(64 << 20));
    case("Malformed JSON", &|client| one_message(client, b"{not json", Some(-32700)));
    case("Invalid UTF-8", &|client| one_message(client, b"{\"id\":\"\xff\"}", Some(-32700)));
    case("10,000-deep nesting", &|client| one_message(client, call(1, "add", &deep).as_bytes(), Some(-32700)));
    case("A 64 MiB line", &|client| one_message(client, call(1, "add", &long).as_bytes(), Some(-32600)));
    case("A tool panics", &|client| one_message(client, call(1, "boom", r#"{"count":1}"#).as_bytes(), Some(-32603)));
    case("A tool prints", &|client| one_message(client, call(1, "noisy", r#"{"count":1}"#).as_bytes(), None));
    case("stdin closes on four 0.3 s calls", &|client| closing(client, 300));
    case("stdin closes on four 60 s calls", &|client| closing(client, 60_000));
    case("100,000 `add` pipelined, reader stalls 5 s", &|client| stalling(client, "add", r#"{"a":1,"b":2}"#));
    case("The same with `rows`, count 10", &|client| stalling(client, "rows", r#"{"count":10}"#));
    case("The same with `nap`, 1 ms", &|client| stalling(client, "nap", r#"{"count":1}"#));
    case("A first burst of 32 results of 10 MiB", &|client| pipelined(client, 32, Duration::ZERO, "rows", HUGE));
}

fn call(id: u64, tool: &str, arguments: &str) -> String {
    format!(
        r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","params":{{"name":"{tool}","arguments":{arguments}}}}}"#
    )
}

fn succeeded(response: &Value) -> bool {
    response["result"]["structuredContent"].is_object()
}

fn one_message(mut client: Client, message: &[u8], code: Option<i64>) -> (String, f64) {
    client.send(message);
    let response = client.output.message().expect("a response");
    assert_eq!(response["error"]["code"].as_i64(), code);
    client.send(call(2, "add", r#"{"a":1,"b":2}"#).as_bytes());
    assert!(client.output.message().is_some_and(|next| succeeded(&next)));
    let answer = code.map_or("its result".to_owned(), |code| code.to_string());
    let id = if response["id"].is_null() { "no id" } else { "with the id" };
    (format!("{answer}, {id}; serves on"), client.process.mebibytes("VmHWM"))
}

fn closing(mut client: Client, millis: u64) -> (String, f64) {
    for id in 1..=4 {
        client.send(call(id, "nap", &format!(r#"{{"count":{millis}}}"#)).as_bytes());
    }
    std::thread::sleep(Duration::from_millis(50));
    let (peak, closed) = (client.process.mebibytes("VmHWM"), Instant::now());
    drop(client.input);
    let responses: Vec<_> = std::iter::from_fn(|| client.output.message()).collect();
    assert!(responses.len() == 4 && client.process.0.wait().unwrap().success());
    let results = responses.iter().filter(|response| succeeded(response)).count();
    (format!("{results} results, {} errors; exits after {:.1?}", 4 - results, closed.elapsed()), peak)
}

fn stalling(client: Client, tool: &str, arguments: &str) -> (String, f64) {
    pipelined(client, PIPELINED, STALL, tool, arguments)
}

fn pipelined(mut client: Client, calls: u64, stall: Duration, tool: &str, arguments: &str) -> (String, f64) {
    let requests: String = (1..=calls).map(|id| call(id, tool, arguments) + "\n").collect();
    let results = std::thread::scope(|scope| {
        scope.spawn(|| client.input.write_all(requests.as_bytes()).unwrap());
        std::thread::sleep(stall);
        (0..calls).filter(|_| succeeded(&client.output.message().expect("a response"))).count()
    });
    assert_eq!(results as u64, calls);
    ("all get their result".to_owned(), client.process.mebibytes("VmHWM"))
}

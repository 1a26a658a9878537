//! Any arguments: nothing panics, the fast path and the repair path agree, and what a tool received is sound as it is.

#![no_main]

use serde::de::IgnoredAny;
use serde_json::Value;
use tablepro_fuzz::{expand, may_be_deep, send};

/// The first six return their arguments in the form that they take them.
const TOOLS: [&str; 12] = [
    "scalars",
    "containers",
    "maps",
    "enums",
    "recursive",
    "edit",
    "edit_page",
    "draw",
    "list_rows",
    "huge",
    "addresses",
    "verbatim",
];

const WORDS: &str = r#"
    "int": "byte": "float": "small": "flag": "text": "order": "rows":[ "row":{ "set":[ "pair":[ "gaps":[ "any":
    "by_name":{ "by_id":{ "by_order":{ "figure": "operation":{ "cell":{ "loose": "either": "job":{ "filter":{ "maze":{
    "id": "name": "title": "score": "note": "circle":{ "radius": "line":[ "named": "point" "op": "type": "value": "label":
    "position": "equals": "not":{ "all":[ "next":{ "end": "size": "offset": "table": "from": "to": "limit": "json":
    "unsigned": "signed": "first": "others":[ "port": "toolCallId": "action": "asc" "ascending" "down" "add" "remove"
    "clear" "empty" "count" "words" "id":1,"name":"a" "1.2.3.4" null true false "null" "True" "1" "a" 1, 1.0 e400
    9007199254740993 18446744073709551616 \" \u0031 \ud83d \ude00 "[1]" "{}" "{\"value\":1}" é }, ], }}
"#;

fn call(tool: &str, arguments: &str) -> Result<Value, String> {
    let params = format!(r#"{{"name":"{tool}","arguments":{arguments}}}"#);
    let response =
        send(format!(r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{params}}}"#).as_bytes()).unwrap();
    let text = response["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{arguments}: {response}"));
    if response["result"]["isError"] != true {
        return Ok(serde_json::from_str::<Value>(text).unwrap()["result"].take());
    }
    // That sentence means that the reader refused what the checker had passed, unless it is only being quoted.
    assert!(!text.contains("not of the declared type; got") || arguments.contains("; got"), "{arguments}: {text}");
    Err(text.to_owned())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((choice, data)) = data.split_first() else { return };
    let Ok(members) = String::from_utf8(expand(data, WORDS)) else { return };
    let (index, arguments) = (usize::from(*choice) % TOOLS.len(), format!("{{{members}}}"));
    if members.trim().is_empty()
        || may_be_deep(members.as_bytes())
        || serde_json::from_str::<IgnoredAny>(&arguments).is_err()
    {
        return;
    }
    let outcome = call(TOOLS[index], &arguments);
    assert_eq!(outcome, call(TOOLS[index], &format!(r#"{{"wait_for_previous":1,{members}}}"#)), "{arguments}");
    if let (Ok(received), ..6) = (&outcome, index) {
        assert_eq!(call(TOOLS[index], &received.to_string()), outcome, "{arguments}");
    }
});

//! Gives errors the codes and words that TablePro's clients know.

use tablepro_runtime::CallError;

const FORBIDDEN: i32 = -32007;
const INVALID_PARAMS: i32 = -32602;
const METHOD_NOT_FOUND: i32 = -32601;

/// What a message starts with under each JSON-RPC code.
const PREFIXES: [(i32, &str); 4] = [
    (FORBIDDEN, "Forbidden: "),
    (INVALID_PARAMS, "Invalid params: "),
    (-32603, "Internal error: "),
    (-32003, "Timeout: "),
];

/// The error as a client gets it. `name` is the tool or the URI that was asked for.
pub(crate) fn for_a_client(error: CallError, name: &str) -> CallError {
    let (code, message) = match (error.code(), error.rpc_code()) {
        (CallError::UNKNOWN_TOOL, _) => (METHOD_NOT_FOUND, format!("Method not found: tools/call:{name}")),
        (CallError::UNKNOWN_RESOURCE, _) if name.starts_with("tablepro://") => {
            (METHOD_NOT_FOUND, format!("Unknown resource URI: {name}"))
        }
        (CallError::UNKNOWN_RESOURCE, _) => (INVALID_PARAMS, format!("{name} is not a tablepro:// URI")),
        (CallError::UNKNOWN_PROMPT, _) => (METHOD_NOT_FOUND, "Method not found: prompts/get".to_owned()),
        (CallError::INSUFFICIENT_SCOPE, _) => (FORBIDDEN, format!("Tool '{name}' requires additional scopes")),
        (CallError::CANCELLED, _) => (-32002, "Request cancelled".to_owned()),
        (CallError::INVALID_ARGUMENTS, _) => (INVALID_PARAMS, naming_missing_parameters(error.message())),
        (_, Some(code)) => (code, error.message().to_owned()),
        (_, None) => return error,
    };
    error.with_rpc_code(code).with_message(format!("{}{message}", prefix(Some(code))))
}

/// The message of an error that [`for_a_client`] has worded, without the name of its code.
pub(crate) fn for_a_person(error: &CallError) -> &str {
    error.message().strip_prefix(prefix(error.rpc_code())).unwrap_or(error.message())
}

fn prefix(code: Option<i32>) -> &'static str {
    PREFIXES.iter().find(|(known, _)| Some(*known) == code).map_or("", |(_, prefix)| prefix)
}

fn naming_missing_parameters(faults: &str) -> String {
    let reword = |fault: &str| match fault.strip_prefix("missing argument `").and_then(|rest| rest.split_once('`')) {
        Some((parameter, _)) => format!("Missing required parameter: {parameter}"),
        None => fault.to_owned(),
    };
    faults.lines().map(reword).collect::<Vec<_>>().join("\n")
}

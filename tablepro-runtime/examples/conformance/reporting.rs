//! Tools that speak before they return: progress, log messages and news of changes.

use std::time::Duration;

use tablepro_runtime::prelude::*;
use tablepro_runtime::{Kind, LogLevel};
use tokio::time::sleep;

const STEP: Duration = Duration::from_millis(50);

/// Reports its progress three times.
#[tool(read_only)]
async fn test_tool_with_progress(context: Context) -> String {
    for percent in [0.0, 50.0, 100.0] {
        context.progress(percent, Some(100.0), None);
        sleep(STEP).await;
    }
    "Finished.".to_owned()
}

/// Logs three messages.
#[tool(read_only)]
async fn test_tool_with_logging(context: Context) -> String {
    for message in ["Tool execution started", "Tool processing data", "Tool execution completed"] {
        context.log(LogLevel::Info, message);
        sleep(STEP).await;
    }
    "Finished.".to_owned()
}

/// Logs one message, which reaches only a client that asked for logs.
#[tool(read_only)]
fn test_logging_tool(context: Context) -> String {
    context.log(LogLevel::Info, "Logged.");
    "Finished.".to_owned()
}

/// Announces that the list of tools has changed.
#[tool]
fn test_trigger_tool_change(context: Context) {
    context.service().notify_list_changed(Kind::Tool);
}

/// Announces that the list of prompts has changed.
#[tool]
fn test_trigger_prompt_change(context: Context) {
    context.service().notify_list_changed(Kind::Prompt);
}

/// Announces that the watched resource has changed.
#[tool]
fn test_trigger_resource_update(context: Context) {
    context.service().notify_resource_updated("test://watched-resource");
}

/// Text that clients can subscribe to.
#[resource("test://watched-resource")]
fn watched() -> String {
    "Watch this space.".to_owned()
}

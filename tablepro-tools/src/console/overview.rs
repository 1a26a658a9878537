//! What the page polls for: the server, connections, tokens, tabs and waiting questions. Also the answer to a question.

use axum::Json;
use axum::extract::Path;
use serde_json::{Value, json};

use super::api::{Answer, Failure, Shared};
use super::tabs;
use crate::approvals::Decision;
use crate::handshake::Handshake;
use crate::id::Id;

pub(super) async fn read(console: Shared) -> Answer {
    let connections = console.app.known_connections().await?;
    let tabs = console.app.store.tabs(connections.iter().map(|connection| connection.id).collect()).await?;
    Ok(Json(json!({
        "server": Handshake::read(&console.gate.home).ok().flatten().map(|server| server.url("/mcp")),
        "connections": connections.iter().map(|connection| json!([connection.id, connection.name])).collect::<Value>(),
        "approvals": console.gate.desk.pending(None).await?,
        "tokens": console.gate.tokens.list().await?,
        "tabs": tabs.iter().map(tabs::summary).collect::<Value>(),
    })))
}

pub(super) async fn answer(console: Shared, Path(id): Path<Id>, Json(decision): Json<Decision>) -> Answer {
    if console.gate.desk.answer(id, decision).await? { Ok(Json(Value::Null)) } else { Err(Failure::gone("request")) }
}

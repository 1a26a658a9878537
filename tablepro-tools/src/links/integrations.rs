//! The links with which a client sets itself up: starting the HTTP server, and asking for a token.

use std::collections::BTreeSet;

use tablepro_runtime::prelude::*;

use super::asking::ask;
use super::error::{LinkError, require};
use super::opening::{Done, Paired};
use super::relay;
use crate::access::Scope;
use crate::app::App;
use crate::approvals::{Offer, Question};
use crate::gate::Gate;
use crate::handshake::Handshake;
use crate::id::Id;
use crate::names::check_name;
use crate::pairing::Redirect;
use crate::threads::blocking;
use crate::tokens::{Namesake, Status, Terms};
use crate::{launch, secret};

/// Starts the HTTP server in the background, unless it is running. Its port is then in `mcp-handshake.json`.
#[url_action("tablepro://integrations/start-mcp", title = "Start MCP Server")]
async fn start_mcp(gate: State<Gate>) -> Result<String, LinkError> {
    let server = running_server(gate).await?;
    Ok(format!("The server is running at {} (process {}).", server.url("/mcp"), server.pid))
}

/// Asks a person for a token, starting the HTTP server if need be.
///
/// The person may change the scope, the connections and the expiry. A yes revokes the client's earlier token, and adds
/// `code` to the redirect's query, which the client then exchanges. A no adds
/// `error=denied&error_description=user_denied`. For a `raycast://` redirect, either goes as JSON in `context`.
#[url_action("tablepro://integrations/pair{?client,challenge,redirect,scopes,connection-ids}", title = "Pair Client")]
#[expect(clippy::too_many_arguments, reason = "they are the link's parameters")]
async fn pair(
    app: State<App>,
    gate: State<Gate>,
    context: Context,
    /// The client's name, which becomes the token's.
    client: String,
    /// The SHA-256 of the verifier's text, as unpadded base64url.
    challenge: String,
    /// The URL that takes the answer to the client.
    redirect: String,
    /// `readOnly`, `readWrite` or `fullAccess`. Of a comma-separated list, the highest counts.
    #[arg(default = "readOnly")]
    scopes: String,
    /// Comma-separated UUIDs of the only connections wanted. What is no UUID is skipped, and none means all.
    #[arg(name = "connection-ids")]
    connection_ids: Option<String>,
) -> Result<Paired, LinkError> {
    for (parameter, value) in [("client", &client), ("challenge", &challenge), ("redirect", &redirect)] {
        require(parameter, value)?;
    }
    check_name(&client).map_err(|fault| LinkError::InvalidParameter("client", fault))?;
    if !secret::is_digest(&challenge) {
        return Err(LinkError::InvalidParameter("challenge", "must be a SHA-256 hash as unpadded base64url".into()));
    }
    let redirect = Redirect::parse(&redirect).map_err(|fault| LinkError::InvalidParameter("redirect", fault))?;
    // The code lives in the memory of the process that will be asked for it.
    if !gate.is_http_server() {
        let server = running_server(gate).await?;
        return match relay::send(server, context.uri().unwrap_or_default()).await?.outcome {
            Ok(Done::Paired(paired)) => Ok(paired),
            Ok(Done::Message(message)) | Err(message) => Err(LinkError::Failed(message)),
        };
    }

    gate.codes.vacancy().await.ok_or(LinkError::TooManyPairings)?;
    let asked = Terms { scope: highest_scope(&scopes), connections: allowlist(connection_ids), seconds: None };
    let decision = ask(&gate, &context, &question(&app, &gate, &client, &redirect, asked.clone()).await?).await?;
    if !decision.approved {
        return Ok(Paired { approved: false, redirect: redirect.denied() });
    }
    let vacancy = gate.codes.vacancy().await.ok_or(LinkError::TooManyPairings)?;
    let (token, text) = gate.tokens.create(&client, decision.terms.unwrap_or(asked), Namesake::Replace).await?;
    Ok(Paired { approved: true, redirect: redirect.approved(vacancy.issue(challenge, text, token.caller())) })
}

async fn running_server(gate: State<Gate>) -> std::io::Result<Handshake> {
    blocking(move || launch::find_or_start(&gate.home, &gate.server_flags)).await
}

async fn question(
    app: &App,
    gate: &Gate,
    client: &str,
    redirect: &Redirect,
    terms: Terms,
) -> Result<Question, LinkError> {
    let replaces = gate.tokens.list().await?.iter().any(|token| token.name == client && token.status == Status::Active);
    let note = format!(
        "Any program can claim that name, so approve only if you just started this.{}",
        if replaces { " The token that has the name now will be revoked." } else { "" }
    );
    let known = app.known_connections().await?.into_iter().map(|connection| (connection.id, connection.name)).collect();
    let question = Question::new(&format!("Give {client} a token?"), &note).fact("Sent to", redirect.destination());
    Ok(Question { offer: Some(Offer { terms, known }), ..question })
}

fn highest_scope(scopes: &str) -> Scope {
    let scope = |name: &str| match name.trim().to_ascii_lowercase().replace(['-', '_'], "").as_str() {
        "fullaccess" | "full" => Scope::FullAccess,
        "readwrite" => Scope::ReadWrite,
        _ => Scope::ReadOnly,
    };
    scopes.split(',').map(scope).fold(Scope::ReadOnly, Scope::max)
}

fn allowlist(ids: Option<String>) -> Option<BTreeSet<Id>> {
    Some(ids?.split(',').filter_map(|id| id.trim().parse().ok()).collect()).filter(|ids: &BTreeSet<_>| !ids.is_empty())
}

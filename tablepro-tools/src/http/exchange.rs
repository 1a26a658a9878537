//! `POST /v1/integrations/exchange`, where a client swaps its one-time code for its token.
//!
//! The endpoint is declared as a URL action, which puts its request, reply and errors in the lock and in the reference.
//! It is not under `tablepro://`, so no link reaches it.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tablepro_runtime::http::StatusCode;
use tablepro_runtime::prelude::*;
use tablepro_runtime::{Activity, CallError, Level, Outcome, Reply, Service};

use crate::gate::Gate;
use crate::pairing::Miss;

pub(super) const PATH: &str = "/v1/integrations/exchange";
const MAX_FIELD_BYTES: usize = 1024;

#[derive(Deserialize, JsonSchema, Contract)]
struct ExchangeRequest {
    /// The code that came with the redirect.
    code: String,
    /// The text whose SHA-256 was the pair link's `challenge`.
    code_verifier: String,
}

#[derive(Serialize, JsonSchema, Contract)]
struct ExchangeReply {
    /// The bearer token. It is given once.
    token: String,
}

/// Each is sent as `{"error": message}`, with its number as the HTTP status.
#[derive(Debug, thiserror::Error, ToolError)]
enum ExchangeError {
    /// It is not an object with both fields as strings.
    #[error("Invalid JSON body")]
    #[contract(rpc_code = 400)]
    InvalidJsonBody,
    /// One of them is empty.
    #[error("Missing code or code_verifier")]
    #[contract(rpc_code = 400)]
    MissingCodeOrCodeVerifier,
    /// One of them is over 1,024 bytes.
    #[error("Field exceeds size limit")]
    #[contract(rpc_code = 400)]
    FieldExceedsSizeLimit,
    /// The verifier is wrong. The code stays usable.
    #[error("Challenge mismatch")]
    #[contract(rpc_code = 403)]
    ChallengeMismatch,
    /// It is unknown, or spent.
    #[error("Pairing code not found")]
    #[contract(rpc_code = 404)]
    PairingCodeNotFound,
    /// It is over five minutes old.
    #[error("Pairing code expired")]
    #[contract(rpc_code = 410)]
    PairingCodeExpired,
}

/// Swaps a pairing's one-time code for its token.
///
/// This is an HTTP endpoint of the running server, not a link: POST the parameters as a JSON object, with no
/// `Authorization` header. A failure is `{"error": message}`, and the number of its error is the HTTP status.
/// The message is the error's name in words: `Pairing code not found`.
#[url_action("http://localhost/v1/integrations/exchange", title = "Pairing Exchange")]
async fn exchange(
    gate: State<Gate>,
    context: Context,
    #[arg(flatten)] request: ExchangeRequest,
) -> Result<ExchangeReply, ExchangeError> {
    let fields = [&request.code, &request.code_verifier];
    if fields.iter().any(|field| field.is_empty()) {
        return Err(ExchangeError::MissingCodeOrCodeVerifier);
    }
    if fields.iter().any(|field| field.len() > MAX_FIELD_BYTES) {
        return Err(ExchangeError::FieldExceedsSizeLimit);
    }
    let (token, owner) = gate.codes.redeem(&request.code, &request.code_verifier).await.map_err(|miss| match miss {
        Miss::Unknown => ExchangeError::PairingCodeNotFound,
        Miss::Expired => ExchangeError::PairingCodeExpired,
        Miss::WrongVerifier => ExchangeError::ChallengeMismatch,
    })?;
    context.record(entry().by(&owner));
    Ok(ExchangeReply { token })
}

/// The status and the JSON that answer a request's body.
pub(super) async fn respond(service: &Service, body: &[u8]) -> (StatusCode, String) {
    match perform(service, body).await {
        Ok(Reply::Json(reply)) => (StatusCode::OK, reply.as_str().to_owned()),
        Ok(_) => unreachable!("`exchange` returns JSON"),
        Err(error) => {
            service.record(&entry().level(Level::Warn).outcome("denied").details(error.message()));
            let status = error.rpc_code().and_then(|code| StatusCode::from_u16(code.try_into().ok()?).ok());
            (status.unwrap_or(StatusCode::SERVICE_UNAVAILABLE), json!({ "error": error.message() }).to_string())
        }
    }
}

async fn perform(service: &Service, body: &[u8]) -> Outcome {
    // By way of a map, since serde would take a list for the struct too.
    let request = serde_json::from_slice::<Map<_, _>>(body).and_then(|map| serde_json::from_value(Value::Object(map)));
    let ExchangeRequest { code, code_verifier } =
        request.map_err(|_| CallError::from(ExchangeError::InvalidJsonBody))?;
    let [code, verifier] = [&code, &code_verifier].map(|field| utf8_percent_encode(field, NON_ALPHANUMERIC));
    service.open_link(&format!("http://localhost{PATH}?code={code}&code_verifier={verifier}")).await.outcome
}

fn entry() -> Activity {
    Activity::new("auth", "pairing.exchange")
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Duration;

    use tablepro_runtime::Caller;

    use super::*;
    use crate::app::{App, Options};
    use crate::home::Home;
    use crate::secret;

    /// The other errors are tested on the real program, whose clock cannot be moved.
    #[tokio::test(start_paused = true)]
    async fn code_expires_after_five_minutes_and_frees_its_place() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let gate = Gate::open(&home);
        let app = App::new(&home, Vec::new(), Arc::new(gate.desk.clone()), Options::default());
        let service = crate::equip(crate::server(), app, gate, true).build().unwrap();
        let codes = &service.state::<Gate>().unwrap().codes;
        let mut bodies = Vec::new();
        while let Some(vacancy) = codes.vacancy().await {
            let code = vacancy.issue(secret::digest(&[], "verifier"), "tp_a".into(), Caller::new("a"));
            bodies.push(json!({ "code": code, "code_verifier": "verifier" }).to_string());
        }

        tokio::time::advance(Duration::from_secs(299)).await;
        assert_eq!(respond(&service, bodies[0].as_bytes()).await, (StatusCode::OK, r#"{"token":"tp_a"}"#.into()));
        tokio::time::advance(Duration::from_secs(1)).await;
        let expired = (StatusCode::GONE, r#"{"error":"Pairing code expired"}"#.into());
        assert_eq!(respond(&service, bodies[1].as_bytes()).await, expired);
        assert_eq!(respond(&service, bodies[1].as_bytes()).await, expired);
        let issued = codes.vacancy().await.unwrap().issue(String::new(), String::new(), Caller::new("b"));
        assert!(codes.vacancy().await.is_some(), "expired codes still take room beside {issued}");
    }
}

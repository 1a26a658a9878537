//! What every handler of the page's requests is given, and what it answers with.

use std::sync::Arc;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tablepro_runtime::State;

use crate::app::App;
use crate::error::Error;
use crate::gate::Gate;

pub(super) struct Console {
    pub app: State<App>,
    pub gate: State<Gate>,
}

pub(super) type Shared = axum::extract::State<Arc<Console>>;
pub(super) type Answer = Result<Json<Value>, Failure>;

/// What the page is told to show in place of an answer.
pub(super) struct Failure(pub StatusCode, pub String);

impl Failure {
    pub fn gone(what: &str) -> Self {
        Self(StatusCode::NOT_FOUND, format!("That {what} is no longer there."))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Forbidden(_) => StatusCode::FORBIDDEN,
            Error::Storage(_) => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        };
        Self(status, error.to_string())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "error": self.1 }))).into_response()
    }
}

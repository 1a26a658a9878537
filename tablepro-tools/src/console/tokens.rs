//! Creates, revokes and deletes tokens for the page.

use axum::Json;
use axum::extract::Path;
use serde::Deserialize;
use serde_json::{Value, json};

use super::api::{Answer, Failure, Shared};
use crate::id::Id;
use crate::tokens::{Namesake, Terms, Token};

#[derive(Deserialize)]
pub(super) struct NewToken {
    name: String,
    terms: Terms,
}

pub(super) async fn create(console: Shared, Json(NewToken { name, terms }): Json<NewToken>) -> Answer {
    let (_, text) = console.gate.tokens.create(name.trim(), terms, Namesake::Refuse).await?;
    Ok(Json(json!({ "token": text })))
}

pub(super) async fn revoke(console: Shared, Path(id): Path<Id>) -> Answer {
    console.gate.tokens.revoke(&find(&console, id).await?).await?;
    Ok(Json(Value::Null))
}

pub(super) async fn delete(console: Shared, Path(id): Path<Id>) -> Answer {
    console.gate.tokens.delete(&find(&console, id).await?).await?;
    Ok(Json(Value::Null))
}

async fn find(console: &Shared, id: Id) -> Result<Token, Failure> {
    console.gate.tokens.list().await?.into_iter().find(|token| token.id == id).ok_or_else(|| Failure::gone("token"))
}

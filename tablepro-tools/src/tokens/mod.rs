//! The tokens of HTTP clients, in `tokens.db`. A token's text is shown once, and only its salted hash is stored.
//!
//! Nothing is cached, so every process sees a change at once. Turning a request into a caller is the job of
//! `http::authentication`.

mod token;

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::{Row, TransactionBehavior, params};
use tablepro_runtime::Activity;

pub(crate) use self::token::{Status, Terms, Token};
use crate::database::{Database, from_json, to_json};
use crate::error::{Error, Result};
use crate::home::Home;
use crate::log::Log;
use crate::names::check_name;
use crate::secret;

const MIGRATIONS: &[&str] = &[include_str!("format-1.sql")];
const PREFIX_LENGTH: usize = 8;
/// How stale `last_used` may be, so that a busy client does not cost a write per request.
const USE_PRECISION: Duration = Duration::from_secs(60);

/// The stored tokens. Clones share one open file.
#[derive(Clone)]
pub(crate) struct Tokens {
    database: Database,
    log: Log,
}

/// What a new token does to an active one of the same name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Namesake {
    /// It is not made.
    Refuse,
    /// It revokes the old one, in the same transaction.
    Replace,
}

impl Tokens {
    pub(crate) fn new(home: &Home, log: Log) -> Self {
        Self { database: Database::new(home, "tokens.db", MIGRATIONS), log }
    }

    /// Makes a token, and returns it with its text.
    pub async fn create(&self, name: &str, terms: Terms, namesake: Namesake) -> Result<(Token, String)> {
        check_name(name).map_err(|fault| Error::invalid(format!("a token's name {fault}")))?;
        let text = format!("tp_{}", secret::generate());
        let token = Token::new(name, &text[..PREFIX_LENGTH], terms)?;
        let salt = secret::random_bytes::<16>();
        let (hash, new) = (secret::digest(&salt, &text), token.clone());
        let stored = self.database.with(move |db| {
            let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let mut replaced = select(&transaction)?;
            replaced.retain(|old| old.name == new.name && old.status == Status::Active);
            if namesake == Namesake::Refuse && !replaced.is_empty() {
                return Ok(None);
            }
            for old in &replaced {
                transaction.execute(REVOKE, [old.id])?;
            }
            let (scope, connections) = (to_json(&new.scope)?, to_json(&new.connections)?);
            let (created, expires) = (new.created.as_millisecond(), new.expires.map(Timestamp::as_millisecond));
            transaction.execute(
                "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL, ?, 0)",
                params![new.id, new.name, new.prefix, salt, hash, scope, connections, created, expires],
            )?;
            transaction.commit().map(|()| Some(replaced))
        });
        let replaced = stored.await?.ok_or_else(|| {
            Error::invalid(format!("an active token is already named `{name}`; revoke it, or choose another name"))
        })?;
        replaced.iter().for_each(|old| self.record("token.revoked", old));
        self.record("token.created", &token);
        Ok((token, text))
    }

    /// Every token, the newest first.
    pub async fn list(&self) -> Result<Vec<Token>> {
        self.database.read(|db| select(db)).await
    }

    /// The token that has this text, whatever its status.
    pub(crate) async fn find(&self, text: &str) -> Result<Option<Token>> {
        let (prefix, text) = (text.chars().take(PREFIX_LENGTH).collect::<String>(), text.to_owned());
        let found = self.database.read(move |db| {
            let mut statement = db.prepare_cached("SELECT * FROM tokens WHERE prefix = ?")?;
            let mut rows = statement.query([prefix])?;
            while let Some(row) = rows.next()? {
                let (salt, hash): (Vec<u8>, String) = (row.get("salt")?, row.get("hash")?);
                if secret::same(&secret::digest(&salt, &text), &hash) {
                    return read(row).map(Some);
                }
            }
            Ok(None)
        });
        found.await
    }

    /// Notes that a token was used. False if a use within the last minute is already noted.
    pub(crate) async fn note_use(&self, token: &Token) -> Result<bool> {
        let (id, now) = (token.id, Timestamp::now());
        if token.last_used.is_some_and(|used| now.duration_since(used).unsigned_abs() < USE_PRECISION) {
            return Ok(false);
        }
        let update = "UPDATE tokens SET last_used = ? WHERE id = ?";
        self.database.with(move |db| db.execute(update, params![now.as_millisecond(), id])).await.map(|_| true)
    }

    /// Ends a token for good. It stays in the list.
    pub async fn revoke(&self, token: &Token) -> Result<()> {
        self.change(REVOKE, "token.revoked", token).await
    }

    /// Ends a token, and takes it off the list.
    pub async fn delete(&self, token: &Token) -> Result<()> {
        self.change("DELETE FROM tokens WHERE id = ?", "token.deleted", token).await
    }

    async fn change(&self, sql: &'static str, action: &str, token: &Token) -> Result<()> {
        let id = token.id;
        if self.database.with(move |db| db.execute(sql, [id])).await? > 0 {
            self.record(action, token);
        }
        Ok(())
    }

    fn record(&self, action: &str, token: &Token) {
        self.log.record(&Activity::new("admin", action).by(&token.caller()).details(token.scope.to_string()));
    }
}

const REVOKE: &str = "UPDATE tokens SET revoked = 1 WHERE id = ? AND NOT revoked";

fn select(db: &rusqlite::Connection) -> rusqlite::Result<Vec<Token>> {
    db.prepare_cached("SELECT * FROM tokens ORDER BY rowid DESC")?.query_map([], read)?.collect()
}

fn read(row: &Row) -> rusqlite::Result<Token> {
    // A time out of range reads as long ago, so a damaged expiry ends the token.
    let time = |milliseconds| Timestamp::from_millisecond(milliseconds).unwrap_or_default();
    let expires = row.get::<_, Option<i64>>("expires")?.map(time);
    Ok(Token {
        id: row.get("id")?,
        name: row.get("name")?,
        prefix: row.get("prefix")?,
        scope: from_json(row, 5)?,
        connections: from_json(row, 6)?,
        created: time(row.get("created")?),
        last_used: row.get::<_, Option<i64>>("last_used")?.map(time),
        expires,
        status: match expires {
            _ if row.get("revoked")? => Status::Revoked,
            Some(expires) if expires <= Timestamp::now() => Status::Expired,
            _ => Status::Active,
        },
    })
}

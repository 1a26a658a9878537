//! One-time codes, each holding a token for the client that knows the verifier. They live in memory only.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use tablepro_runtime::Caller;
use tokio::sync::{Mutex, MutexGuard};
use tokio::time::Instant;

use crate::id::Id;
use crate::secret;

const LIFETIME: Duration = Duration::from_secs(300);
const MAX_PENDING: usize = 50;
/// How many expired codes are remembered, so that a late client is told so.
const MAX_EXPIRED: usize = 1_000;

#[derive(Default)]
pub(crate) struct Codes(Mutex<Table>);

#[derive(Default)]
struct Table {
    pending: HashMap<Id, Held>,
    expired: VecDeque<Id>,
}

struct Held {
    challenge: String,
    token: String,
    owner: Caller,
    expires: Instant,
}

/// Room for one more code. No other is issued or redeemed while it is held.
pub(crate) struct Vacancy<'a>(MutexGuard<'a, Table>);

/// Why a code gave no token.
pub(crate) enum Miss {
    Unknown,
    Expired,
    WrongVerifier,
}

impl Codes {
    /// `None` if too many codes are pending.
    pub async fn vacancy(&self) -> Option<Vacancy<'_>> {
        Some(self.table().await).filter(|table| table.pending.len() < MAX_PENDING).map(Vacancy)
    }

    /// Spends a code, for its token and who that is. A wrong verifier leaves the code for its rightful client.
    pub async fn redeem(&self, code: &str, verifier: &str) -> Result<(String, Caller), Miss> {
        let code: Id = code.parse().map_err(|_| Miss::Unknown)?;
        let mut table = self.table().await;
        match table.pending.remove(&code) {
            Some(held) if secret::same(&secret::digest(&[], verifier), &held.challenge) => Ok((held.token, held.owner)),
            Some(held) => {
                table.pending.insert(code, held);
                Err(Miss::WrongVerifier)
            }
            None if table.expired.contains(&code) => Err(Miss::Expired),
            None => Err(Miss::Unknown),
        }
    }

    async fn table(&self) -> MutexGuard<'_, Table> {
        let mut table = self.0.lock().await;
        let (Table { pending, expired }, now) = (&mut *table, Instant::now());
        expired.extend(pending.extract_if(|_, held| held.expires <= now).map(|(code, _)| code));
        expired.drain(..expired.len().saturating_sub(MAX_EXPIRED));
        table
    }
}

impl Vacancy<'_> {
    /// Holds a token for whoever has the verifier of `challenge`, and returns its code.
    pub fn issue(mut self, challenge: String, token: String, owner: Caller) -> Id {
        let code = Id::random();
        self.0.pending.insert(code, Held { challenge, token, owner, expires: Instant::now() + LIFETIME });
        code
    }
}

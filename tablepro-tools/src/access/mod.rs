//! Decides what a caller may see and do. Every tool and resource gets its connections from here.
//!
//! A tool's own scope is checked first, by the runtime. The rest run in TablePro's order, and
//! the lower of the caller's grant and the connection's settings applies.

mod approver;
mod grant;

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use tablepro_runtime::Context;
use tokio::sync::OnceCell;

pub(crate) use self::approver::APPROVAL_TIME;
pub use self::approver::{Answer, Approver, Question};
pub use self::grant::{Grant, Scope};
use crate::connection::{AiPolicy, Connection, ExternalAccess, SafeMode};
use crate::error::{Error, Result};
use crate::id::Id;
use crate::sql::Class;
use crate::store::Store;
use crate::threads::lock;

/// Whoever makes a call.
#[derive(Debug, Clone)]
pub(crate) struct Caller {
    /// What it has been allowed.
    pub grant: Grant,
    approvals: Approvals,
}

/// The connections that a person has let one session use.
#[derive(Debug, Clone, Default)]
struct Approvals(Arc<Mutex<HashMap<Id, Arc<OnceCell<()>>>>>);

impl Caller {
    /// The caller of a request. One that was authenticated without a [`Grant`] may use no connection.
    pub fn of(context: &Context) -> Self {
        let grant = match context.caller() {
            None => Grant::unrestricted(context.client().name().unwrap_or("an MCP client")),
            Some(caller) => caller.data::<Grant>().cloned().unwrap_or_else(|| Grant {
                name: caller.id().to_owned(),
                scope: Scope::ReadOnly,
                connections: Some(BTreeSet::new()),
            }),
        };
        Self { grant, approvals: Approvals::clone(&context.session_state()) }
    }
}

/// The connections of one server, behind their guards.
pub(crate) struct Access {
    given: Vec<Connection>,
    store: Store,
    approver: Arc<dyn Approver>,
}

impl Access {
    /// Guards the connections `given` on the command line and those saved in `store`.
    pub fn new(given: Vec<Connection>, store: Store, approver: Arc<dyn Approver>) -> Self {
        Self { given, store, approver }
    }

    /// The connections that were given on the command line.
    pub fn given(&self) -> &[Connection] {
        &self.given
    }

    /// Every connection, unfiltered: for the server's owner, never for a client.
    pub async fn all(&self) -> Result<Vec<Connection>> {
        Ok([self.given.clone(), self.store.connections().await?].concat())
    }

    /// One connection, unchecked: for the server's owner, never for a client.
    pub async fn find(&self, id: Id) -> Result<Option<Connection>> {
        match self.given.iter().find(|connection| connection.id == id) {
            Some(connection) => Ok(Some(connection.clone())),
            None => Ok(self.store.connections().await?.into_iter().find(|connection| connection.id == id)),
        }
    }

    /// The connections that the caller may know of.
    pub async fn listed(&self, caller: &Caller) -> Result<Vec<Connection>> {
        let mut connections = self.all().await?;
        connections.retain(|it| it.settings.external_access != ExternalAccess::Blocked && caller.grant.covers(it.id));
        Ok(connections)
    }

    /// The connections whose tabs and resources the caller may see listed.
    pub async fn readable(&self, caller: &Caller) -> Result<Vec<Connection>> {
        let mut connections = self.listed(caller).await?;
        connections.retain(|connection| connection.settings.ai_policy != AiPolicy::Never);
        Ok(connections)
    }

    /// The connections that the caller may use without a person being asked now.
    pub async fn approved(&self, caller: &Caller) -> Result<Vec<Connection>> {
        let mut connections = self.readable(caller).await?;
        let approvals = lock(&caller.approvals.0);
        let is_approved = |id| approvals.get(&id).is_some_and(|approval| approval.initialized());
        connections.retain(|it| it.settings.ai_policy != AiPolicy::AskEachTime || is_approved(it.id));
        Ok(connections)
    }

    /// The connection, once both the settings and a person let the caller use it.
    pub async fn admit(&self, caller: &Caller, id: Id) -> Result<Connection> {
        let connection = self.reach(caller, id).await?;
        self.approve(caller, &connection).await?;
        Ok(connection)
    }

    /// The first half of [`admit`](Self::admit): the checks that need no person.
    pub async fn reach(&self, caller: &Caller, id: Id) -> Result<Connection> {
        let connection = self.find(id).await?.ok_or_else(|| Error::forbidden("Connection not found"))?;
        let settings = connection.settings;
        refuse_if(settings.ai_policy == AiPolicy::Never, "AI access is disabled for this connection")?;
        refuse_if(
            settings.external_access == ExternalAccess::Blocked,
            "External access is disabled for this connection",
        )?;
        refuse_if(!caller.grant.covers(id), "Token does not have access to this connection")?;
        Ok(connection)
    }

    /// The second half of [`admit`](Self::admit): a person's approval, where the policy asks for it.
    pub async fn approve(&self, caller: &Caller, connection: &Connection) -> Result<()> {
        if connection.settings.ai_policy == AiPolicy::AskEachTime {
            // A model makes several calls at once, and one yes serves them all.
            let approval = lock(&caller.approvals.0).entry(connection.id).or_default().clone();
            let question = Question { caller: &caller.grant, connection, statement: None };
            approval.get_or_try_init(|| self.ask(question, "User denied MCP access to this connection")).await?;
        }
        Ok(())
    }

    /// Lets an admitted caller run one statement of this class, asking a person where safe mode says to.
    pub async fn permit(&self, caller: &Caller, connection: &Connection, sql: &str, class: Class) -> Result<()> {
        let writes = class > Class::Read;
        let safe_mode = connection.settings.safe_mode;
        if writes {
            require_writable(connection)?;
            refuse_if(
                caller.grant.scope < Scope::ReadWrite,
                "Principal lacks tools:write scope required for write queries",
            )?;
            refuse_if(safe_mode == SafeMode::ReadOnly, "Cannot execute write queries: connection is read-only")?;
        }
        if safe_mode == SafeMode::ApproveAll || (writes && safe_mode == SafeMode::ApproveWrites) {
            let question = Question { caller: &caller.grant, connection, statement: Some(sql) };
            self.ask(question, "User denied this statement").await?;
        }
        Ok(())
    }

    async fn ask(&self, question: Question<'_>, denial: &str) -> Result<()> {
        match tokio::time::timeout(APPROVAL_TIME, self.approver.ask(question)).await {
            Ok(Answer::Approved) => Ok(()),
            Ok(Answer::Denied) => Err(Error::forbidden(denial)),
            Ok(Answer::NoOneToAsk(how)) => Err(Error::forbidden(format!("This needs a person's approval. {how}"))),
            Err(_) => Err(Error::forbidden(format!("No one approved this within {} seconds", APPROVAL_TIME.as_secs()))),
        }
    }
}

/// Refuses a connection that no client may write to.
pub(crate) fn require_writable(connection: &Connection) -> Result<()> {
    let read_only = connection.settings.external_access != ExternalAccess::ReadWrite;
    refuse_if(read_only, "Connection is read only for external clients")
}

fn refuse_if(refused: bool, reason: &str) -> Result<()> {
    if refused { Err(Error::forbidden(reason)) } else { Ok(()) }
}

//! One use of a tool, resource, prompt or URL action: access check, lifecycle, arguments, the function, its result.
//!
//! [`bind`] leaves no trace once its result is dropped, so a parser may call it before it has seen the whole message.
//! Nothing here knows JSON-RPC; what a use leaves in the activity log is in `usage`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::sync::Arc;

use tablepro_contract::{Kind, NOTICE_KEY, PartId};
use tracing::Instrument;

use crate::arguments::{Arguments, inspect_result, nearest_name};
use crate::job::Job;
use crate::middleware::{Call, Next};
use crate::notice::{Tombstone, sentences};
use crate::panics::{panicked, unless_panicked};
use crate::registry::Entry;
use crate::routes::Found;
use crate::service::{Permit, Quota};
use crate::{CallError, Context, Notice, Outcome, Reply, usage};

/// The `tracing` target of the span around each use.
pub(crate) const SPAN_TARGET: &str = "call";

/// A finished use, with the deprecation notices that it earned.
#[derive(Debug)]
#[non_exhaustive]
pub struct Invocation {
    /// How it ended.
    pub outcome: Outcome,
    /// Notices for what the caller chose: the item itself, or a parameter or value that was sent.
    pub notices: Vec<&'static Notice>,
    /// Notices for what the server sent: an output field or an error code.
    pub output_notices: Vec<&'static Notice>,
}

/// A use that is ready to run, or to be refused.
pub(crate) enum Bound {
    Item {
        entry: &'static Entry,
        job: Result<Job, CallError>,
        /// Taken as the message is read, so that a transport can tell at once whether there is room for the next.
        permit: Result<Permit, CallError>,
        /// Deprecated parts of the input that were sent.
        announced: Vec<PartId>,
        /// The arguments as JSON, kept only where there is middleware to show them to.
        arguments: Option<Arc<str>>,
    },
    Denied(&'static Entry),
    Removed(Kind, &'static Tombstone),
    Unknown(Kind, String),
}

/// Binds the tool or prompt called `name`. `json` starts with its arguments, and may run on.
///
/// Also gives the length of the arguments, if they were read to their end.
pub(crate) fn bind(context: &Context, kind: Kind, name: &str, json: &str) -> (Bound, Option<usize>) {
    let registry = context.service().registry();
    if let Some(entry) = registry.find(kind, name) {
        return bind_entry(context, entry, json);
    }
    let removed = registry.removed(kind).find(|tombstone| tombstone.name == name);
    (removed.map_or_else(|| Bound::Unknown(kind, name.to_owned()), |tombstone| Bound::Removed(kind, tombstone)), None)
}

/// Binds the resource or URL action that `uri` addresses.
pub(crate) fn bind_uri(context: &Context, kind: Kind, uri: &str) -> Bound {
    match context.service().routes(kind).find(uri) {
        Some(Found::Present(entry, arguments)) => bind_entry(context, entry, &arguments).0,
        Some(Found::Removed(tombstone)) => Bound::Removed(kind, tombstone),
        None => Bound::Unknown(kind, uri.to_owned()),
    }
}

fn bind_entry(context: &Context, entry: &'static Entry, json: &str) -> (Bound, Option<usize>) {
    if !context.peer().may_use(entry) {
        return (Bound::Denied(entry), None);
    }
    let settings = context.service().settings();
    let removals = |name: &str| entry.removed_input(name).map(|tombstone| tombstone.message.clone());
    let (parameters, declared) = (entry.definition.parameters, entry.definition.declaration.parameters);
    let mut arguments = Arguments::new(entry.checked_item(), parameters, declared, &removals, json, settings.clamps);
    let job = match catch_unwind(AssertUnwindSafe(|| (entry.definition.bind)(&mut arguments, context))) {
        Ok(bound) => bound.map_err(|refusal| CallError::new(CallError::INVALID_ARGUMENTS, refusal.to_string())),
        Err(_) => Err(panicked()),
    };
    let length = job.is_ok().then(|| arguments.consumed());
    let kept = (!settings.middleware.is_empty()).then(|| {
        let first = serde_json::Deserializer::from_str(json).into_iter::<&serde_json::value::RawValue>().next();
        first.and_then(Result::ok).map_or("null", |value| value.get()).into()
    });
    let permit = context.service().admit(Quota::Calls);
    (Bound::Item { entry, job, permit, announced: arguments.announced().to_vec(), arguments: kept }, length)
}

impl Bound {
    /// The item that will run.
    pub(crate) fn entry(&self) -> Option<&'static Entry> {
        if let Self::Item { entry, .. } = self { Some(entry) } else { None }
    }

    /// The scope for want of which it will be refused.
    pub(crate) fn lacked_scope(&self) -> Option<&'static str> {
        if let Self::Denied(entry) = self { entry.definition.scope } else { None }
    }

    /// Whether the function is a plain `fn`.
    pub(crate) fn holds_thread(&self) -> bool {
        matches!(self, Self::Item { job: Ok(job), .. } if job.holds_thread())
    }

    /// Runs it. With `may_block`, a plain `fn` runs within the first poll.
    pub(crate) async fn run(self, context: &Context, may_block: bool) -> Invocation {
        let (kind, name, error) = match self {
            Self::Item { entry, job, permit, announced, arguments } => {
                let declaration = entry.definition.declaration;
                let span = tracing::info_span!(target: SPAN_TARGET, "call", kind = declaration.kind.noun(), name = declaration.name, id = context.request().id);
                let outcome = supervise(context, entry, job, permit, arguments, may_block).instrument(span).await;
                return conclude(context, entry, outcome, &announced);
            }
            Self::Denied(entry) => {
                let (declaration, scope) = (entry.definition.declaration, entry.definition.scope.unwrap_or_default());
                let message = format!("{} `{}` needs the scope `{scope}`", declaration.kind.noun(), declaration.name);
                (declaration.kind, declaration.name, CallError::new(CallError::INSUFFICIENT_SCOPE, message))
            }
            Self::Removed(kind, tombstone) => {
                (kind, tombstone.name.as_str(), CallError::new(CallError::REMOVED, &tombstone.message))
            }
            Self::Unknown(kind, name) => return refused(context, &name, unknown(context, kind, &name)),
        };
        usage::record(context, kind, name, Some(&error), []);
        refused(context, name, error)
    }
}

fn unknown(context: &Context, kind: Kind, name: &str) -> CallError {
    let code = match kind {
        Kind::Tool => CallError::UNKNOWN_TOOL,
        Kind::Resource => CallError::UNKNOWN_RESOURCE,
        Kind::Prompt => CallError::UNKNOWN_PROMPT,
        Kind::UrlAction => CallError::UNKNOWN_LINK,
    };
    let named = context.service().registry().entries(kind).iter().filter(|_| matches!(kind, Kind::Tool | Kind::Prompt));
    let names: Vec<_> = named.map(|entry| entry.definition.declaration.name).collect();
    let advice = nearest_name(name, &names).map(|nearest| format!("; did you mean `{nearest}`?")).unwrap_or_default();
    CallError::new(code, format!("Unknown {}: {}{advice}", kind.noun(), excerpt(name)))
}

fn refused(context: &Context, name: &str, error: CallError) -> Invocation {
    let outcome = Err(context.service().settings().reword(error, name));
    Invocation { outcome, notices: Vec::new(), output_notices: Vec::new() }
}

/// Runs the middleware and the function, and turns whatever else can end a call into an error.
async fn supervise(
    context: &Context,
    entry: &'static Entry,
    job: Result<Job, CallError>,
    permit: Result<Permit, CallError>,
    arguments: Option<Arc<str>>,
    may_block: bool,
) -> Outcome {
    let permit = permit?;
    let timeout = entry.definition.timeout.or(context.service().settings().limits.timeout);
    let work = pin!(async {
        match arguments {
            // Boxed, as the timer is below, to keep small the future that every call allocates.
            Some(arguments) => {
                Box::pin(Next::new(Call { entry, context: context.clone(), arguments }, job, permit).run()).await
            }
            None => job?.perform(permit, may_block && timeout.is_none()).await,
        }
    });
    let guarded = pin!(unless_panicked(work));
    let ended = match timeout {
        None => context.unless_interrupted(guarded).await,
        Some(limit) => {
            Box::pin(tokio::time::timeout(limit, context.unless_interrupted(guarded))).await.map_err(|_| {
                context.cancel();
                CallError::new(
                    CallError::TIMED_OUT,
                    format!("`{}` did not finish within {limit:?}", entry.definition.declaration.name),
                )
            })?
        }
    };
    ended.ok_or_else(|| CallError::new(CallError::CANCELLED, "the call was cancelled"))??
}

/// Gives the result its final shape and its notices, and logs the use.
fn conclude(context: &Context, entry: &'static Entry, mut outcome: Outcome, announced: &[PartId]) -> Invocation {
    let (mut notices, mut sent) = (Vec::new(), Vec::new());
    if entry.has_notices() {
        notices.extend(entry.notice());
        notices.extend(announced.iter().filter_map(|part| entry.part_notice(*part)));
    }
    match &mut outcome {
        Ok(Reply::Json(json)) => {
            if entry.wraps_result() {
                json.wrap();
            }
            if cfg!(debug_assertions) || announces_output(entry) {
                match inspect_result(entry.item(), json.as_str()) {
                    Ok(parts) => sent = parts,
                    Err(fault) if cfg!(debug_assertions) => outcome = Err(CallError::internal(fault)),
                    // A release build sends what the function returned, deprecated or not.
                    Err(_) => {}
                }
            }
        }
        Err(error) if entry.has_notices() => {
            sent.extend(entry.item().graph.find(entry.item().head.errors, error.code()))
        }
        _ => {}
    }
    let output_notices: Vec<_> = sent.into_iter().filter_map(|part| entry.part_notice(part)).collect();

    let declaration = entry.definition.declaration;
    if let (Ok(Reply::Json(json)), Kind::Tool, [_, ..]) = (&mut outcome, declaration.kind, &*notices) {
        json.prepend(NOTICE_KEY, &sentences(&notices));
    }
    // The client will repeat a call that needs input, and it is one use however many rounds it takes.
    if !context.needs_input() {
        let earned = notices.iter().chain(&output_notices).copied();
        usage::record(context, declaration.kind, declaration.name, outcome.as_ref().err(), earned);
    }
    let outcome = outcome.map_err(|error| context.service().settings().reword(error, declaration.name));
    Invocation { outcome, notices, output_notices }
}

/// Whether a result has to be read through for deprecated fields.
fn announces_output(entry: &Entry) -> bool {
    entry.part_notices().any(|notice| notice.path.starts_with("output"))
}

/// As much of a client's text as is worth repeating in an error.
pub(crate) fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(512)]
}

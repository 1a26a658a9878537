//! Walks a message once, and notes the text of each member that the protocol names. Nothing is copied.
//!
//! When a call's method and name come before its arguments, as they do from every known client, the arguments are
//! bound on the spot, so that the largest part of a message is read only once.

use std::borrow::Cow;

use tablepro_contract::Kind;

use super::Peer;
use super::error::RpcError;
use crate::Context;
use crate::arguments::{self, Broken, Cursor};
use crate::dispatch::{self, Bound};

/// Arguments lie inside the message and its `params`.
const MAX_DEPTH: usize = arguments::MAX_DEPTH + 2;

/// A member of the message, of its `params`, or of their `_meta`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Member {
    JsonRpc,
    Id,
    Method,
    Params,
    Result,
    Error,

    Name,
    Uri,
    Arguments,
    Cursor,
    InputResponses,
    RequestState,
    Meta,

    ProgressToken,
    Version,
    ClientCapabilities,
    ClientInfo,
    LogLevel,
}

/// Why a message is not even an envelope.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unreadable {
    Syntax,
    TooDeep,
    NotAnObject,
    RepeatedKey,
}

#[derive(Default)]
pub(super) struct Envelope<'a> {
    members: [Option<&'a str>; Member::LogLevel as usize + 1],
    repeats: bool,
    /// The tool call that was bound on the way.
    pub(super) bound: Option<(Context, Bound)>,
}

/// A cursor that can also step over what another reader has consumed.
struct Walk<'a, 'p> {
    text: &'a str,
    /// Where in `text` the cursor's own text starts.
    base: usize,
    cursor: Cursor<'a>,
    peer: Option<&'p Peer>,
}

impl<'a> Envelope<'a> {
    /// Reads `text`, binding a tool call for `peer`. What was read before a fault stays readable.
    pub(super) fn read(&mut self, text: &'a str, peer: Option<&Peer>) -> Result<(), Unreadable> {
        let mut walk = Walk { text, base: 0, cursor: Cursor::new(text, MAX_DEPTH), peer };
        let is_object = walk.cursor.peek() == b'{';
        if is_object {
            self.read_object(&mut walk, None)?;
        } else {
            walk.cursor.skip()?;
        }
        if !walk.cursor.is_at_end() {
            return Err(Unreadable::Syntax);
        }
        if self.repeats {
            return Err(Unreadable::RepeatedKey);
        }
        if is_object { Ok(()) } else { Err(Unreadable::NotAnObject) }
    }

    fn read_object(&mut self, walk: &mut Walk<'a, '_>, parent: Option<Member>) -> Result<(), Unreadable> {
        walk.cursor.open()?;
        let mut first = true;
        while let Some(key) = walk.cursor.next_key(std::mem::take(&mut first))? {
            let member = Member::named(parent, &key);
            // Two readers of one message must never see two different requests in it.
            self.repeats |= member.is_some_and(|member| self.members[member as usize].is_some());
            let (token, start) = (walk.cursor.peek(), walk.offset());
            match member {
                Some(Member::Params | Member::Meta) if token == b'{' => self.read_object(walk, member)?,
                Some(Member::Arguments) if self.bind(walk) => {}
                _ => drop(walk.cursor.skip()?),
            }
            if let Some(member) = member {
                self.members[member as usize] = Some(&walk.text[start..walk.offset()]);
            }
        }
        Ok(())
    }

    /// Binds the arguments that the cursor is at, if the tool is known by now. True if that stepped over them.
    fn bind(&mut self, walk: &mut Walk<'a, '_>) -> bool {
        let (Some(peer), Some(r#""tools/call""#), Some(name)) =
            (walk.peer, self.get(Member::Method), self.text(Member::Name))
        else {
            return false;
        };
        let context = Context::new(peer.clone());
        let (bound, length) = dispatch::bind(&context, Kind::Tool, &name, &walk.text[walk.offset()..]);
        self.bound = Some((context, bound));
        let Some(length) = length else { return false };
        walk.base = walk.offset() + length;
        walk.cursor = walk.cursor.enter(&walk.text[walk.base..]);
        true
    }

    /// The JSON of a member. `null` counts as absent.
    pub(super) fn get(&self, member: Member) -> Option<&'a str> {
        self.members[member as usize].filter(|json| *json != "null")
    }

    /// The JSON of a member, even if that is `null`.
    pub(super) fn sent(&self, member: Member) -> Option<&'a str> {
        self.members[member as usize]
    }

    /// A member that is a string, decoded.
    pub(super) fn text(&self, member: Member) -> Option<Cow<'a, str>> {
        Cursor::new(self.get(member)?, 0).string().ok()
    }

    /// The JSON of the id, if it is a valid one.
    pub(super) fn id(&self) -> Option<&'a str> {
        self.get(Member::Id).filter(|json| is_identifier(json))
    }

    /// The method of a valid request or notification.
    pub(super) fn method(&self) -> Result<Cow<'a, str>, &'static str> {
        if self.get(Member::JsonRpc) != Some(r#""2.0""#) {
            return Err("`jsonrpc` must be \"2.0\"");
        }
        if self.sent(Member::Id).is_some() && self.id().is_none() {
            return Err("`id` must be a string or an integer");
        }
        self.text(Member::Method).ok_or("`method` must be a string")
    }

    /// The `params` of a method that is not worth walking by hand.
    pub(super) fn params<T: serde::Deserialize<'a>>(&self) -> Result<T, RpcError> {
        serde_json::from_str(self.get(Member::Params).unwrap_or("{}")).map_err(RpcError::invalid_params)
    }
}

/// Whether `json` is a string or an integer, as ids and progress tokens must be.
pub(super) fn is_identifier(json: &str) -> bool {
    json.starts_with('"') || json.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
}

/// The messages of a batch. Past `limit`, one more is returned and the rest go unread.
pub(super) fn split_batch(text: &str, limit: usize) -> Result<Vec<&str>, Unreadable> {
    let (mut cursor, mut messages) = (Cursor::new(text, MAX_DEPTH + 1), Vec::new());
    cursor.peek();
    cursor.open()?;
    while cursor.next_element(messages.is_empty())? {
        messages.push(cursor.skip()?);
        if messages.len() > limit {
            return Ok(messages);
        }
    }
    if cursor.is_at_end() { Ok(messages) } else { Err(Unreadable::Syntax) }
}

/// The id of a message whose middle is missing. Some clients write it first, and some last.
pub(super) fn salvage_id(head: &[u8], tail: &[u8]) -> Option<String> {
    let head = String::from_utf8_lossy(head);
    let mut opening = Envelope::default();
    let _cut_short = opening.read(&head, None);
    opening.id().map(str::to_owned).or_else(|| {
        // Only the message's own `id` is followed by exactly one closing brace.
        let tail = String::from_utf8_lossy(tail);
        let object = format!("{{{}", &tail[tail.rfind(r#""id""#)?..]);
        let mut closing = Envelope::default();
        closing.read(&object, None).ok()?;
        closing.id().map(str::to_owned)
    })
}

impl Walk<'_, '_> {
    fn offset(&self) -> usize {
        self.base + self.cursor.offset()
    }
}

impl Member {
    fn named(parent: Option<Self>, key: &str) -> Option<Self> {
        Some(match (parent, key) {
            (None, "jsonrpc") => Self::JsonRpc,
            (None, "id") => Self::Id,
            (None, "method") => Self::Method,
            (None, "params") => Self::Params,
            (None, "result") => Self::Result,
            (None, "error") => Self::Error,
            (Some(Self::Params), "name") => Self::Name,
            (Some(Self::Params), "uri") => Self::Uri,
            (Some(Self::Params), "arguments") => Self::Arguments,
            (Some(Self::Params), "cursor") => Self::Cursor,
            (Some(Self::Params), "inputResponses") => Self::InputResponses,
            (Some(Self::Params), "requestState") => Self::RequestState,
            (Some(Self::Params), "_meta") => Self::Meta,
            (Some(Self::Meta), "progressToken") => Self::ProgressToken,
            (Some(Self::Meta), "io.modelcontextprotocol/protocolVersion") => Self::Version,
            (Some(Self::Meta), "io.modelcontextprotocol/clientCapabilities") => Self::ClientCapabilities,
            (Some(Self::Meta), "io.modelcontextprotocol/clientInfo") => Self::ClientInfo,
            (Some(Self::Meta), "io.modelcontextprotocol/logLevel") => Self::LogLevel,
            _ => return None,
        })
    }
}

impl From<Broken> for Unreadable {
    fn from(broken: Broken) -> Self {
        match broken {
            Broken::Syntax => Self::Syntax,
            Broken::TooDeep => Self::TooDeep,
        }
    }
}

impl From<Unreadable> for RpcError {
    fn from(unreadable: Unreadable) -> Self {
        match unreadable {
            Unreadable::Syntax => Self::parse("the message is not valid JSON"),
            Unreadable::TooDeep => Self::parse(format_args!("the message is nested more than {MAX_DEPTH} levels deep")),
            Unreadable::NotAnObject => Self::invalid_request("a message must be a JSON object"),
            Unreadable::RepeatedKey => Self::invalid_request("a key is repeated"),
        }
    }
}

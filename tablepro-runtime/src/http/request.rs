//! Reads what a request says of itself: the media types that it takes, and MCP's own headers.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::header::{ACCEPT, CONTENT_TYPE};
use super::{HeaderMap, Rejection};

pub(super) const SESSION_ID: &str = "mcp-session-id";
pub(super) const VERSION: &str = "mcp-protocol-version";

/// The headers of an MCP request.
#[derive(Default)]
pub(super) struct McpHeaders<'a> {
    pub(super) session: Option<&'a str>,
    pub(super) version: Option<&'a str>,
    pub(super) method: Option<&'a str>,
    pub(super) name: Option<Cow<'a, str>>,
    pub(super) last_event: Option<&'a str>,
    pub(super) sends_json: bool,
    pub(super) accepts: Accepts,
}

/// The forms that a response may take.
#[derive(Clone, Copy, Default)]
pub(super) struct Accepts {
    pub(super) json: bool,
    pub(super) events: bool,
}

/// The little that the transport itself needs of a message, off the usual path.
#[derive(Default, Deserialize)]
pub(super) struct Outline<'a> {
    #[serde(borrow)]
    pub(super) id: Option<&'a RawValue>,
    pub(super) method: Option<String>,
}

impl<'a> McpHeaders<'a> {
    /// One pass over the few headers there are is quicker than hashing each name.
    pub(super) fn read(headers: &'a HeaderMap) -> Result<Self, Rejection> {
        let (mut read, mut name, mut accepts) = (Self::default(), None, None::<Accepts>);
        for (key, value) in headers {
            let text = || value.to_str().unwrap_or_default().trim_ascii();
            let place = match key.as_str() {
                SESSION_ID => &mut read.session,
                VERSION => &mut read.version,
                "mcp-method" => &mut read.method,
                "mcp-name" => &mut name,
                "last-event-id" => &mut read.last_event,
                _ => {
                    if key == CONTENT_TYPE {
                        read.sends_json = is(value.as_bytes(), "application/json");
                    } else if key == ACCEPT {
                        accepts.get_or_insert_default().add(value.as_bytes());
                    }
                    continue;
                }
            };
            // A proxy that routes by one value must not have the server act on another.
            if place.replace(text()).is_some_and(|earlier| earlier != text()) {
                return Err(Rejection::bad_request(format!("Invalid request: the `{key}` header is repeated")));
            }
        }
        read.name = name.and_then(decode);
        read.accepts = accepts.unwrap_or(Accepts { json: true, events: true });
        Ok(read)
    }
}

impl Accepts {
    fn add(&mut self, list: &[u8]) {
        if list == b"application/json, text/event-stream" {
            return *self = Self { json: true, events: true };
        }
        for range in list.split(|byte| *byte == b',') {
            self.json |= ["application/json", "application/*", "*/*"].iter().any(|name| is(range, name));
            self.events |= ["text/event-stream", "text/*", "*/*"].iter().any(|name| is(range, name));
        }
    }
}

/// Whether a media type is `name`, whatever its parameters.
fn is(media_type: &[u8], name: &str) -> bool {
    let bare = media_type.split(|byte| *byte == b';').next().unwrap_or_default();
    bare.trim_ascii().eq_ignore_ascii_case(name.as_bytes())
}

/// A value that is not plain ASCII travels as `=?base64?…?=`.
fn decode(value: &str) -> Option<Cow<'_, str>> {
    match value.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?=")) {
        Some(encoded) => String::from_utf8(STANDARD.decode(encoded).ok()?).ok().map(Cow::Owned),
        None => Some(Cow::Borrowed(value)),
    }
}

impl<'a> Outline<'a> {
    pub(super) fn of(message: &'a [u8]) -> Option<Self> {
        let message = message.strip_prefix("\u{feff}".as_bytes()).unwrap_or(message).trim_ascii_start();
        // serde would also read a batch as a struct.
        serde_json::from_slice(message).ok().filter(|_| message.starts_with(b"{"))
    }
}

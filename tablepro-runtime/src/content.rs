//! Content blocks, prompt messages and resource descriptions, and their form in each revision.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Revision;

/// One block of a result or a message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Content(Value);

/// Who speaks a message, or whom a block is meant for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The person.
    User,
    /// The model.
    Assistant,
}

/// One message of a prompt, or of a conversation to sample from.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PromptMessage {
    /// Who speaks.
    pub role: Role,
    /// What they say.
    pub content: Content,
}

/// A resource that exists at run time, to list or to link to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Resource {
    uri: String,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mime_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<u64>,
}

impl Content {
    /// Text.
    pub fn text(text: impl Into<String>) -> Self {
        Self(json!({ "type": "text" })).with("text", text.into())
    }

    /// The bytes of an image, such as an `image/png`.
    pub fn image(bytes: impl AsRef<[u8]>, mime_type: &str) -> Self {
        Self(json!({ "type": "image", "mimeType": mime_type })).with("data", STANDARD.encode(bytes))
    }

    /// The bytes of a sound, such as an `audio/wav`.
    pub fn audio(bytes: impl AsRef<[u8]>, mime_type: &str) -> Self {
        Self(json!({ "type": "audio", "mimeType": mime_type })).with("data", STANDARD.encode(bytes))
    }

    /// A resource with its text.
    pub fn text_resource(uri: &str, text: impl Into<String>, mime_type: &str) -> Self {
        Self::embedded(uri, mime_type, "text", text.into())
    }

    /// A resource with its bytes.
    pub fn binary_resource(uri: &str, bytes: impl AsRef<[u8]>, mime_type: &str) -> Self {
        Self::embedded(uri, mime_type, "blob", STANDARD.encode(bytes))
    }

    /// A link to a resource that the client may read. Clients on 2025-03-26 get its name and URI as text.
    #[must_use]
    pub fn link(resource: &Resource) -> Self {
        Self(json!(resource)).with("type", "resource_link")
    }

    /// Says whom the block is meant for.
    #[must_use]
    pub fn audience(mut self, roles: &[Role]) -> Self {
        self.0["annotations"]["audience"] = json!(roles);
        self
    }

    /// Says how much the block matters, from 0 (optional) to 1 (required).
    #[must_use]
    pub fn priority(mut self, priority: f64) -> Self {
        self.0["annotations"]["priority"] = if priority > 0.0 { priority.min(1.0) } else { 0.0 }.into();
        self
    }

    /// The text of a text block.
    #[must_use]
    pub fn as_text(&self) -> Option<&str> {
        self.0["text"].as_str()
    }

    fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0[key] = value.into();
        self
    }

    fn embedded(uri: &str, mime_type: &str, key: &str, payload: String) -> Self {
        let mut block = json!({ "type": "resource", "resource": { "uri": uri, "mimeType": mime_type } });
        block["resource"][key] = payload.into();
        Self(block)
    }

    /// The block as a client on `revision` understands it.
    pub(crate) fn into_block(self, revision: Revision) -> Value {
        if revision == Revision::March2025 && self.0["type"] == "resource_link" {
            let member = |key: &str| self.0[key].as_str().unwrap_or_default();
            return Self::text(format!("{}: {}", member("name"), member("uri"))).0;
        }
        self.0
    }

    /// The block as one of the `contents` of the resource at `uri`, whose text is of type `mime_type`.
    pub(crate) fn into_contents(self, uri: &str, mime_type: &str) -> Value {
        let mut block = self.0;
        let (key, payload, mime_type) = match block["type"].as_str() {
            Some("resource") => return block["resource"].take(),
            Some("image" | "audio") => ("blob", block["data"].take(), block["mimeType"].take()),
            Some("resource_link") => ("text", block["uri"].take(), "text/uri-list".into()),
            _ => ("text", block["text"].take(), mime_type.into()),
        };
        let mut contents = json!({ "uri": uri, "mimeType": mime_type });
        contents[key] = payload;
        contents
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::text(text)
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

impl PromptMessage {
    /// A message from the person.
    pub fn user(content: impl Into<Content>) -> Self {
        Self { role: Role::User, content: content.into() }
    }

    /// A message from the model.
    pub fn assistant(content: impl Into<Content>) -> Self {
        Self { role: Role::Assistant, content: content.into() }
    }
}

impl Resource {
    /// A resource with the name that people see.
    pub fn new(uri: impl Into<String>, name: impl Into<String>) -> Self {
        Self { uri: uri.into(), name: name.into(), description: None, mime_type: None, size: None }
    }

    /// Describes it.
    #[must_use]
    pub fn description(self, description: impl Into<String>) -> Self {
        Self { description: Some(description.into()), ..self }
    }

    /// States its media type.
    #[must_use]
    pub fn mime_type(self, mime_type: impl Into<String>) -> Self {
        Self { mime_type: Some(mime_type.into()), ..self }
    }

    /// States its size in bytes.
    #[must_use]
    pub fn size(self, bytes: u64) -> Self {
        Self { size: Some(bytes), ..self }
    }
}

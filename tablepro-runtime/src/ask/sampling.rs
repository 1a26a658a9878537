//! A request for a message from the client's model, and the message that comes back.

use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use crate::{Content, PromptMessage};

/// What to ask the client's model.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Sampling(Value);

/// What the client's model said.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Sampled {
    /// Its blocks: usually one text.
    #[serde(deserialize_with = "one_or_many")]
    pub content: Vec<Content>,
    /// The model that the client chose.
    pub model: String,
    /// Why it stopped, such as `endTurn` or `maxTokens`.
    pub stop_reason: Option<String>,
}

impl Sampling {
    /// One message from the user, to be answered in at most `max_tokens`.
    pub fn new(prompt: impl Into<Content>, max_tokens: u32) -> Self {
        Self::conversation(&[PromptMessage::user(prompt)], max_tokens)
    }

    /// A conversation of text, images and sound, to be continued in at most `max_tokens`.
    pub fn conversation(messages: &[PromptMessage], max_tokens: u32) -> Self {
        Self(json!({ "messages": messages, "maxTokens": max_tokens }))
    }

    /// Suggests a system prompt.
    pub fn system_prompt(self, prompt: &str) -> Self {
        self.with("systemPrompt", prompt.into())
    }

    /// Suggests a temperature.
    pub fn temperature(self, temperature: f64) -> Self {
        self.with("temperature", temperature.into())
    }

    /// Stops the model at any of these texts.
    pub fn stop_sequences(self, sequences: &[&str]) -> Self {
        self.with("stopSequences", sequences.into())
    }

    /// Prefers models whose names contain these texts, the first most.
    pub fn prefer_models(self, names: &[&str]) -> Self {
        let hints: Vec<_> = names.iter().map(|name| json!({ "name": name })).collect();
        self.with("modelPreferences", json!({ "hints": hints }))
    }

    fn with(mut self, key: &str, value: Value) -> Self {
        self.0[key] = value;
        self
    }

    pub(super) fn into_params(self) -> Value {
        self.0
    }
}

impl Sampled {
    /// Its text blocks, joined.
    #[must_use]
    pub fn text(&self) -> String {
        self.content.iter().filter_map(Content::as_text).collect()
    }
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Content>, D::Error> {
    let blocks = match Value::deserialize(deserializer)? {
        Value::Array(blocks) => blocks,
        block => vec![block],
    };
    serde_json::from_value(Value::Array(blocks)).map_err(serde::de::Error::custom)
}

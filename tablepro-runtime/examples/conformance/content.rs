//! Tools, resources and prompts that return each kind of content.

use schemars::JsonSchema;
use serde::Serialize;
use tablepro_runtime::Resource;
use tablepro_runtime::prelude::*;

/// One red pixel.
const PNG: &[u8] = include_bytes!("pixel.png");
/// Two samples of silence.
const WAV: &[u8] =
    b"RIFF\x26\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x02\0\0\0\x80\x80";

#[derive(Debug, thiserror::Error, ToolError)]
enum Failure {
    #[error("this tool always fails")]
    Intended,
}

#[derive(Serialize, JsonSchema, Contract)]
struct Record {
    id: String,
    letters: usize,
}

/// Returns text.
#[tool(read_only)]
fn test_simple_text() -> String {
    "This is a simple text response for testing.".to_owned()
}

/// Returns structured content.
#[tool(read_only)]
fn test_structured_content(id: String) -> Record {
    Record { letters: id.chars().count(), id }
}

/// Returns an image.
#[tool(read_only)]
fn test_image_content() -> Content {
    Content::image(PNG, "image/png")
}

/// Returns a sound.
#[tool(read_only)]
fn test_audio_content() -> Content {
    Content::audio(WAV, "audio/wav")
}

/// Returns a resource with its text.
#[tool(read_only)]
fn test_embedded_resource() -> Content {
    Content::text_resource("test://static-text", static_text(), "text/plain")
}

/// Returns a link to a resource.
#[tool(read_only)]
fn test_resource_link() -> Content {
    Content::link(&Resource::new("test://static-text", "Static text"))
}

/// Returns text, an image and a resource.
#[tool(read_only)]
fn test_multiple_content_types() -> Vec<Content> {
    vec![Content::text("Three kinds of content:"), test_image_content(), test_embedded_resource()]
}

/// Fails.
#[tool(read_only)]
fn test_error_handling() -> Result<Record, Failure> {
    Err(Failure::Intended)
}

/// Text that never changes.
#[resource("test://static-text")]
fn static_text() -> String {
    "This is the content of the static text resource.".to_owned()
}

/// An image that never changes.
#[resource("test://static-binary", mime_type = "image/png")]
fn static_binary() -> Content {
    test_image_content()
}

/// The record with this id.
#[resource("test://template/{id}/data")]
fn record(id: String) -> Record {
    test_structured_content(id)
}

/// A prompt without arguments.
#[prompt]
fn test_simple_prompt() -> PromptMessage {
    PromptMessage::user("This is a simple prompt for testing.")
}

/// A prompt that repeats its arguments.
#[prompt]
fn test_prompt_with_arguments(
    /// The first value.
    arg1: String,
    /// The second value.
    arg2: String,
) -> PromptMessage {
    PromptMessage::user(format!("Prompt with arguments: arg1='{arg1}', arg2='{arg2}'"))
}

/// A prompt about a resource.
#[prompt]
fn test_prompt_with_embedded_resource(
    /// The resource to embed.
    #[arg(name = "resourceUri")]
    uri: String,
) -> Vec<PromptMessage> {
    let resource = Content::text_resource(&uri, static_text(), "text/plain");
    vec![PromptMessage::user(resource), PromptMessage::user("Summarize the resource above.")]
}

/// A prompt about an image.
#[prompt]
fn test_prompt_with_image() -> Vec<PromptMessage> {
    vec![PromptMessage::user(test_image_content()), PromptMessage::user("Describe the image above.")]
}

//! Tools and a prompt that ask the client: for a form, a message from its model, or its roots.
//!
//! The same code serves a session, where it waits for the answer, and 2026-07-28, where it runs again with it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tablepro_runtime::prelude::*;
use tablepro_runtime::{Answer, AskError, Sampling};

type Told = Result<String, AskError>;

#[derive(Serialize, Deserialize, JsonSchema)]
struct Account {
    /// The name to sign in with.
    username: String,
    /// Where to send mail.
    email: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Profile {
    name: String,
    age: u8,
    score: f64,
    status: Status,
    verified: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Status {
    Active,
    Inactive,
    Pending,
}

impl Default for Profile {
    fn default() -> Self {
        Self { name: "John Doe".to_owned(), age: 30, score: 95.5, status: Status::Active, verified: true }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Name {
    name: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Color {
    color: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Confirmation {
    ok: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Background {
    context: String,
}

fn told(answer: Answer<impl Serialize>) -> String {
    match answer {
        Answer::Accepted(content) => format!("action=accept, content={}", json!(content)),
        Answer::Declined => "action=decline".to_owned(),
        Answer::Dismissed => "action=cancel".to_owned(),
    }
}

/// Puts a prompt to the client's model.
#[tool(read_only)]
async fn test_sampling(context: Context, prompt: String) -> Told {
    Ok(format!("LLM response: {}", context.sample("answer", Sampling::new(prompt, 100)).await?.text()))
}

/// Asks for a user name and an email address.
#[tool(read_only)]
async fn test_elicitation(context: Context, message: String) -> Told {
    context.elicit::<Account>("account", &message).await.map(told)
}

/// Shows a form whose every field has a default.
#[tool(read_only)]
async fn test_elicitation_sep1034_defaults(context: Context) -> Told {
    context.elicit::<Profile>("profile", "Check your profile.").await.map(told)
}

/// Shows a form with every way of offering a choice.
#[tool(read_only)]
async fn test_elicitation_sep1330_enums(context: Context) -> Told {
    let options = json!({ "type": "string", "enum": ["option1", "option2", "option3"] });
    let titled = json!([{ "const": "value1", "title": "First" }, { "const": "value2", "title": "Second" }]);
    let properties = json!({
        "untitledSingle": options,
        "titledSingle": { "type": "string", "oneOf": titled },
        "legacyEnum": { "type": "string", "enum": ["opt1", "opt2"], "enumNames": ["One", "Two"] },
        "untitledMulti": { "type": "array", "items": options },
        "titledMulti": { "type": "array", "items": { "anyOf": titled } },
    });
    let form = json!({ "type": "object", "properties": properties });
    context.elicit_with_schema::<Value>("choices", "Choose.", form).await.map(told)
}

/// Needs a client that can sample.
#[tool(read_only)]
async fn test_missing_capability(context: Context) -> Told {
    test_input_required_result_sampling(context).await
}

/// Asks for a name.
#[tool(read_only)]
async fn test_streaming_elicitation(context: Context) -> Told {
    test_input_required_result_elicitation(context).await
}

/// Asks for a name.
#[tool(read_only)]
async fn test_input_required_result_elicitation(context: Context) -> Told {
    context.elicit::<Name>("user_name", "What is your name?").await.map(told)
}

/// Asks the client's model for a capital.
#[tool(read_only)]
async fn test_input_required_result_sampling(context: Context) -> Told {
    Ok(context.sample("capital_question", Sampling::new("What is the capital of France?", 100)).await?.text())
}

/// Lists the client's roots.
#[tool(read_only)]
async fn test_input_required_result_list_roots(context: Context) -> Told {
    Ok(context.roots("client_roots").await?.into_iter().map(|root| root.uri).collect::<Vec<_>>().join(", "))
}

/// Asks for a confirmation. It runs again only if the request's state comes back as it was sent.
#[tool(read_only)]
async fn test_input_required_result_request_state(context: Context) -> Told {
    Ok(format!("state-ok: {}", told(context.elicit::<Confirmation>("confirm", "Please confirm").await?)))
}

/// Asks for a confirmation. The runtime refuses a state that was altered.
#[tool(read_only)]
async fn test_input_required_result_tampered_state(context: Context) -> Told {
    test_input_required_result_request_state(context).await
}

/// Asks three questions in one round.
#[tool(read_only)]
async fn test_input_required_result_multiple_inputs(context: Context) -> Told {
    let (name, greeting, roots) = tokio::try_join!(
        test_input_required_result_elicitation(context.clone()),
        context.sample("greeting", Sampling::new("Generate a greeting", 50)),
        test_input_required_result_list_roots(context.clone()),
    )?;
    Ok(format!("{name}; {}; {roots}", greeting.text()))
}

/// Asks one question, and then another.
#[tool(read_only)]
async fn test_input_required_result_multi_round(context: Context) -> Told {
    let name = told(context.elicit::<Name>("step1", "Step 1: What is your name?").await?);
    let color = told(context.elicit::<Color>("step2", "Step 2: What is your favorite color?").await?);
    Ok(format!("{name}; {color}"))
}

/// Asks the person if the client can, and otherwise its model.
#[tool(read_only)]
async fn test_input_required_result_capabilities(context: Context) -> Told {
    if context.client().can_elicit() {
        test_input_required_result_elicitation(context).await
    } else {
        test_input_required_result_sampling(context).await
    }
}

/// A prompt that first asks what it should be about.
#[prompt]
async fn test_input_required_result_prompt(context: Context) -> Result<PromptMessage, AskError> {
    let answer = context.elicit::<Background>("user_context", "What should the prompt be about?").await?;
    Ok(PromptMessage::user(told(answer)))
}

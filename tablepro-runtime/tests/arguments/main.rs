//! Arguments as models send them, and the schemas that describe them, through `TestClient`.

mod properties;
mod refusals;
mod repairs;
mod schemas;
mod shapes;
mod tools;

use serde_json::{Value, json};
use tablepro_runtime::prelude::*;

catalog!(lock = "tests/arguments/tablepro.lock", version = "0.6.0");

fn client() -> TestClient {
    TestClient::new(Server::new(Catalog))
}

/// Sends `arguments` exactly as written, and gives what the tool received or the refusal.
async fn send_to(client: &TestClient, tool: &str, arguments: &str) -> Result<Value, String> {
    client.introduction().await;
    let params = format!(r#"{{"name":"{tool}","arguments":{arguments}}}"#);
    let message = format!(r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{params}}}"#);
    let response = client.send(message).await.expect("a request is answered");
    match (&response["result"], response["error"]["message"].as_str()) {
        (_, Some(message)) => Err(format!("protocol error: {message}")),
        (result, _) if result["isError"] == true => Err(result["content"][0]["text"].as_str().unwrap().to_owned()),
        (result, _) => Ok(result["structuredContent"]["result"].clone()),
    }
}

async fn received(tool: &str, arguments: &str) -> Value {
    send_to(&client(), tool, arguments).await.unwrap_or_else(|refusal| panic!("{arguments} was refused: {refusal}"))
}

async fn refusal(tool: &str, arguments: &str) -> String {
    send_to(&client(), tool, arguments).await.map(|value| json!([arguments, value])).expect_err("the call was accepted")
}

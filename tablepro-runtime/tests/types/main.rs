//! For a wide range of types, the constant shape, the published schema and serde's real output agree.
//!
//! Each case is a tool that returns its argument. `catalog!()` holds every shape against its schema; the test below
//! holds both against what serde reads and writes.
#![forbid(unsafe_code)]
#![warn(clippy::pedantic)]
#![allow(clippy::option_option, reason = "it is one of the types under test")]

use serde_json::{Value, json};
use tablepro_runtime::prelude::*;

catalog!(lock = "tests/types/tablepro.lock");

/// `#[arg(…)] name: Type, [values that go through unchanged, or sent => received], [values that are refused];`
macro_rules! cases {
    ($($(#[arg $words:tt])? $name:ident: $ty:ty, [$($sent:tt $(=> $received:tt)?),*], [$($refused:tt),*];)*) => {$(
        mod $name {
            #[allow(unused_imports, clippy::wildcard_imports)]
            use super::*;

            #[derive(serde::Serialize, schemars::JsonSchema, tablepro_runtime::Contract)]
            struct Echoed {
                value: $ty,
            }

            #[tablepro_runtime::tool]
            fn $name($(#[arg $words])? value: $ty) -> Echoed {
                Echoed { value }
            }

            #[tokio::test]
            async fn agrees() {
                let accepted = [$(&[serde_json::json!($sent) $(, serde_json::json!($received))?][..]),*];
                crate::assert_agrees(stringify!($name), &accepted, &[$(serde_json::json!($refused)),*]).await;
            }
        }
    )*};
}

mod attributes;
mod enums;
mod generics;
mod limits;
mod optional;
mod standard;

async fn assert_agrees(tool: &str, accepted: &[&[Value]], refused: &[Value]) {
    let client = TestClient::new(Server::new(Catalog));
    let listed = client.tools().await.into_iter().find(|listed| listed["name"] == tool).unwrap();
    let [input, output] =
        ["inputSchema", "outputSchema"].map(|schema| jsonschema::validator_for(&listed[schema]).unwrap());
    for values in accepted {
        let (arguments, expected) = (json!({ "value": values[0] }), json!({ "value": values.last() }));
        // A debug build also checks the result against its shape.
        let reply = client.call(tool, arguments.clone()).await;
        assert_eq!(reply.structured(), &expected, "{arguments}: {}", reply.text());
        assert!(output.is_valid(&expected), "{expected} breaks {}", listed["outputSchema"]);
        // The schema lists neither aliases nor `null` for an optional input, which the server takes all the same.
        let is_canonical = values.len() == 1 && !values[0].to_string().contains("null");
        assert!(!is_canonical || input.is_valid(&arguments), "{arguments} breaks {}", listed["inputSchema"]);
    }
    for value in refused {
        let reply = client.call(tool, json!({ "value": value })).await;
        assert_eq!(reply.error_code(), Some("INVALID_ARGUMENTS"), "{value}: {}", reply.text());
    }
}

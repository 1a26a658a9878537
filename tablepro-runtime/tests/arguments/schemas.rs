//! The published schemas: the rules that every one keeps, and what particular types become.

use serde_json::{Value, json};
use tablepro_runtime::prelude::*;

use crate::{Catalog, client};

async fn listed(name: &str) -> Value {
    client().tools().await.into_iter().find(|tool| tool["name"] == name).unwrap()
}

async fn parameter(tool: &str, name: &str) -> Value {
    listed(tool).await["inputSchema"]["properties"][name].take()
}

/// `schema` and every schema within it.
fn walk(schema: &Value) -> Vec<&Value> {
    let named =
        ["properties", "$defs"].into_iter().filter_map(|key| schema[key].as_object()).flat_map(|map| map.values());
    let listed = ["anyOf", "prefixItems"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    let single =
        schema.get("items").into_iter().chain(schema.get("additionalProperties").filter(|value| **value != false));
    named.chain(listed).chain(single).flat_map(walk).chain([schema]).collect()
}

fn assert_portable(schema: &Value) {
    assert!(schema.is_object(), "{schema}");
    for keyword in ["$schema", "const", "oneOf", "allOf", "nullable", "deprecated"] {
        assert_eq!(schema.get(keyword), None, "{schema}");
    }
    assert!(schema["type"] != "object" || schema["properties"].is_object(), "{schema}");
    assert!(schema["type"] != "array" || schema["items"].is_object(), "{schema}");
    assert!(schema.get("format").is_none() || schema["format"] == "ipv4", "{schema}");
    assert!(
        schema["enum"]
            .as_array()
            .is_none_or(|values| schema["type"] == "string" && values.iter().all(Value::is_string))
    );
}

#[tokio::test]
async fn every_input_schema_keeps_every_rule() {
    for tool in client().tools().await {
        let root = &tool["inputSchema"];
        assert_eq!(
            (&root["type"], root.get("anyOf"), &root["additionalProperties"]),
            (&json!("object"), None, &json!(false))
        );
        for schema in walk(root) {
            assert_portable(schema);
            assert!(schema["type"].is_string() || schema["anyOf"].is_array(), "{schema}");
            assert!(
                ["$ref", "$defs", "prefixItems", "exclusiveMinimum"]
                    .iter()
                    .all(|keyword| schema.get(keyword).is_none())
            );
            for (name, property) in schema["properties"].as_object().into_iter().flatten() {
                let is_required = schema["required"].as_array().is_some_and(|required| required.contains(&json!(name)));
                let has_null =
                    property["anyOf"].as_array().is_some_and(|forms| forms.iter().any(|form| form["type"] == "null"));
                assert!(
                    is_required || (!has_null && property.get("default") != Some(&Value::Null)),
                    "{name}: {property}"
                );
            }
        }
    }
}

#[tokio::test]
async fn every_output_schema_has_an_object_root_and_open_objects() {
    for tool in client().tools().await {
        assert_eq!(tool["outputSchema"]["type"], "object");
        for schema in walk(&tool["outputSchema"]) {
            assert_portable(schema);
            assert_ne!(schema["additionalProperties"], false);
        }
    }
}

#[tokio::test]
async fn a_tool_is_listed_with_its_docs_limits_defaults_and_hints() {
    let expected = json!({
        "name": "list_rows",
        "title": "List rows",
        "description": "Lists rows.",
        "annotations": {
            "title": "List rows", "readOnlyHint": true, "destructiveHint": false, "idempotentHint": false, "openWorldHint": true,
        },
        "inputSchema": {
            "type": "object",
            "properties": {
                "table": { "type": "string", "description": "Which table.", "minLength": 1, "maxLength": 8, "pattern": "^[a-z]+$" },
                "limit": { "type": "integer", "minimum": 1, "maximum": 100, "default": 20 },
            },
            "required": ["table"],
            "additionalProperties": false,
        },
        "outputSchema": { "type": "object", "properties": { "result": {} }, "required": ["result"] },
    });
    assert_eq!(listed("list_rows").await, expected);
    assert_eq!(
        listed("nothing").await["inputSchema"],
        json!({ "type": "object", "properties": {}, "required": [], "additionalProperties": false })
    );
}

#[tokio::test]
async fn a_unit_enum_is_a_string_with_its_docs_and_notices_and_no_aliases() {
    let order = parameter("scalars", "order").await;
    assert_eq!(order["type"], "string");
    assert_eq!(order["enum"], json!(["asc", "desc", "down"]));
    let description = order["description"].as_str().unwrap();
    assert!(description.starts_with("- \"asc\": Smallest first.\n- \"down\": Deprecated: "), "{description}");
}

#[tokio::test]
async fn a_notice_starts_the_description_and_is_in_meta() {
    let tool = listed("retiring").await;
    let notices = tool["_meta"]["dev.tablepro/deprecations"].as_array().unwrap();
    let notice = notices.iter().find(|notice| notice["path"] == "input.max").unwrap();
    assert_eq!(tool["inputSchema"]["properties"]["max"]["description"], notice["text"]);
    let tool = listed("counts").await;
    assert_eq!(tool["description"], tool["_meta"]["dev.tablepro/deprecations"][0]["text"]);
    assert_eq!(tool["outputSchema"]["properties"]["_deprecation"]["type"], "string");
}

#[tokio::test]
async fn a_flattened_enum_becomes_one_object_whose_tag_says_what_goes_together() {
    let schema = listed("edit_page").await["inputSchema"].take();
    let mut names: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
    names.sort();
    assert_eq!(names, ["id", "offset", "op", "position", "row", "size", "table"]);
    assert_eq!(schema["required"], json!(["op", "size", "table"]));
    assert_eq!(schema["properties"]["op"]["enum"], json!(["add", "remove", "delete", "clear"]));
    let description = schema["properties"]["op"]["description"].as_str().unwrap();
    assert!(description.starts_with("- \"add\": Adds a row. Takes `position` (optional), `row`.\n"), "{description}");
    assert!(description.contains("- \"delete\": Deprecated: "), "{description}");
    let untagged = listed("draw").await["inputSchema"].take();
    assert_eq!(untagged["required"], json!([]));
    assert_eq!(
        untagged["description"],
        "Send one of these sets of arguments:\n- `point`.\n- `circle`.\n- `line`.\n- `named`."
    );
}

#[tokio::test]
async fn a_recursive_input_says_so_and_a_recursive_output_keeps_its_reference() {
    let filter = parameter("recursive", "filter").await;
    let plain =
        json!({ "type": "object", "properties": {}, "description": "Recursive: it has the same shape as `filter`." });
    assert_eq!(filter["anyOf"][1]["properties"]["not"], plain);
    let tree = json!({
        "type": "object",
        "properties": { "children": { "type": "array", "items": { "$ref": "#/$defs/Shape1" } } },
        "required": ["children"],
    });
    let mut expected = tree.clone();
    expected["$defs"] = json!({ "Shape1": tree });
    assert_eq!(listed("tree").await["outputSchema"], expected);
}

#[tokio::test]
async fn a_type_with_two_million_leaves_gets_a_small_schema() {
    let schema = parameter("doubling", "leaves").await;
    assert!(walk(&schema).len() < 1000);
    assert_eq!(schema.pointer(&"/properties/left".repeat(21)).unwrap()["type"], "integer");
    assert_eq!(schema["properties"]["right"]["description"], "It has the same shape as `leaves.left`.");
}

#[tokio::test]
async fn an_output_describes_what_is_serialized() {
    let schema = listed("report").await["outputSchema"].take();
    assert_eq!(schema["required"], json!(["rows", "extra", "order", "span", "names"]));
    let properties = &schema["properties"];
    assert_eq!((properties.get("elapsed_ms"), &properties["extra"]), (None, &json!({})));
    assert_eq!(properties["rows"]["items"]["properties"]["note"], json!({ "type": ["string", "null"] }));
    assert!(properties["names"]["description"].as_str().unwrap().starts_with("Deprecated: "));
}

#[tokio::test]
async fn a_server_may_leave_its_input_objects_open_and_still_refuses_unknown_keys() {
    let client = TestClient::new(Server::new(Catalog).open_input_schemas());
    assert!(!json!(client.tools().await).to_string().contains(r#""additionalProperties":false"#));
    assert!(client.call("nothing", json!({ "a": 1 })).await.is_error());
}

#[tokio::test]
async fn keywords_that_clients_refuse_are_said_another_way() {
    let expected = json!({
        "type": "object",
        "properties": {
            "above": { "type": "integer", "minimum": 1, "maximum": 4_294_967_295_u32 },
            "level": { "type": "integer", "minimum": 1, "maximum": 4, "description": "One of: 1, 2, 4." },
            "word": { "type": "string", "pattern": "^(?!x)", "description": "Format: word." },
        },
        "required": ["above"],
        "additionalProperties": false,
    });
    assert_eq!(parameter("foreign", "value").await, expected);
}

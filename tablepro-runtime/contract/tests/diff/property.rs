//! Random pairs of schemas, held against the `jsonschema` crate. `FIRST_SEED` and `SCHEMA_PAIRS` choose others.

use fastrand::Rng;
use serde_json::{Map, Value, json};
use tablepro_contract::Direction;
use tablepro_contract::rules::Verdict;

use crate::{assert_witnesses_are_real, compare, holding, tool, validator};

const KEYS: [&str; 3] = ["a", "b", "k"];
const WORDS: [&str; 9] = ["", "a", "b", "ab", "abc", "A1", "12", "x-y", "2024-05-17"];
const PATTERNS: [&str; 6] = ["^[a-z]+$", "^[a-z0-9-]*$", "^a", r"\d", "^(a|b)$", "^.{2}$"];
/// Each has a sample that [`has_strayed`].
const STRAYING_SEEDS: [u64; 2] = [300_143, 502_111];

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

fn scalar(rng: &mut Rng) -> Value {
    match rng.u8(..8) {
        0 => Value::Null,
        1 => rng.bool().into(),
        2 | 3 => rng.i64(-2..8).into(),
        4 => (rng.i64(-2..8) as f64 + 0.5).into(),
        _ => pick(rng, &WORDS).into(),
    }
}

fn object(rng: &mut Rng, depth: u8) -> Value {
    let keys: Vec<_> = KEYS.into_iter().filter(|_| rng.bool()).collect();
    let properties: Map<_, _> = keys.iter().map(|key| (key.to_string(), schema(rng, depth))).collect();
    json!({ "type": "object", "properties": properties, "required": Vec::from_iter(keys.iter().filter(|_| rng.bool())) })
}

fn schema(rng: &mut Rng, depth: u8) -> Value {
    let inner = depth.saturating_sub(1);
    let several = |rng: &mut Rng| Value::from_iter((0..rng.usize(2..4)).map(|_| schema(rng, inner)));
    let mut schema = match rng.u8(..if depth == 0 { 8 } else { 19 }) {
        0 | 1 => json!({ "type": "string" }),
        2 | 3 => json!({ "type": "integer" }),
        4 => json!({ "type": "number" }),
        5 => json!({ "type": [pick(rng, &["boolean", "string", "integer"]), "null"] }),
        6 => json!({ "enum": [scalar(rng), scalar(rng), scalar(rng)] }),
        7 => pick(rng, &[json!({}), json!({ "type": "boolean" }), json!({ "const": "a" })]),
        8 => json!({ "type": "array", "items": schema(rng, inner) }),
        9 => json!({ "type": "array", "prefixItems": several(rng), "items": rng.bool() }),
        10..=12 => object(rng, inner),
        13 => json!({ "type": "object", "additionalProperties": schema(rng, inner) }),
        14 => json!({ "anyOf": several(rng) }),
        15 => json!({ "oneOf": several(rng) }),
        16 => json!({ "allOf": [object(rng, inner), object(rng, inner)] }),
        17 => json!({ "type": "array", "items": { "$ref": "#/properties/v" } }),
        _ => {
            let mut variants = [object(rng, inner), object(rng, inner)];
            for (variant, tag) in variants.iter_mut().zip(["a", "b"]) {
                (variant["properties"]["k"], variant["required"]) = (json!({ "const": tag }), json!(["k"]));
            }
            json!({ "oneOf": variants })
        }
    };
    for _ in 0..rng.u8(..3) {
        constrain(rng, &mut schema);
    }
    schema
}

fn constrain(rng: &mut Rng, schema: &mut Value) {
    let (small, bound) = (json!(rng.u8(..4)), json!(rng.i8(-1..7)));
    let choices = match schema["type"].as_str() {
        Some("string") => vec![
            ("minLength", small.clone()),
            ("maxLength", small),
            ("pattern", pick(rng, &PATTERNS).into()),
            ("pattern", pick(rng, &PATTERNS).into()),
            ("format", "date".into()),
            ("not", json!({ "const": pick(rng, &WORDS) })),
            ("enum", json!([pick(rng, &WORDS), pick(rng, &WORDS)])),
        ],
        Some("integer" | "number") => {
            let names = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
            let others = [
                ("multipleOf", json!(rng.u8(1..5))),
                ("not", json!({ "const": bound })),
                ("enum", json!([bound, small])),
            ];
            names.map(|name| (name, bound.clone())).into_iter().chain(others).collect()
        }
        Some("array") => vec![
            ("minItems", small.clone()),
            ("maxItems", small),
            ("uniqueItems", true.into()),
            ("contains", json!({ "type": "string" })),
        ],
        Some("object") => vec![
            ("required", json!([pick(rng, &KEYS)])),
            ("dependentRequired", json!({ pick(rng, &KEYS): [pick(rng, &KEYS)] })),
            ("anyOf", json!([{ "required": ["a"] }, { "required": [pick(rng, &KEYS)] }])),
            ("not", json!({ "required": [pick(rng, &KEYS)] })),
        ],
        _ => return,
    };
    let (keyword, value) = pick(rng, &choices);
    schema[keyword] = value;
}

/// One small edit, somewhere in a schema.
fn edit(rng: &mut Rng, schema: &mut Value) {
    let Value::Object(keywords) = schema else { return };
    let mut inner: Vec<&mut Value> = Vec::new();
    for (keyword, value) in keywords.iter_mut() {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(fields)) => inner.extend(fields.values_mut()),
            ("anyOf" | "oneOf" | "allOf" | "prefixItems", Value::Array(branches)) => inner.extend(branches),
            ("items" | "additionalProperties", value) => inner.push(value),
            _ => {}
        }
    }
    if !inner.is_empty() && rng.u8(..3) > 0 {
        let chosen = inner.swap_remove(rng.usize(..inner.len()));
        return edit(rng, chosen);
    }
    match rng.u8(..8) {
        0..=2 => constrain(rng, schema),
        3 | 4 if !keywords.is_empty() => {
            let keyword = pick(rng, &Vec::from_iter(keywords.keys().cloned()));
            keywords.remove(&keyword);
        }
        5 => *schema = json!({ pick(rng, &["anyOf", "oneOf"]): [self::schema(rng, 1), schema.take()] }),
        6 if keywords.contains_key("properties") => schema["properties"][pick(rng, &KEYS)] = self::schema(rng, 1),
        _ => *schema = self::schema(rng, 1),
    }
}

/// Each branch of a union that was taken, with the value that was made for it.
type Taken = Vec<(Value, Value)>;

/// A value that often fits `schema`. An undeclared key means nothing to the rules, so it has none.
fn value(rng: &mut Rng, schema: &Value, taken: &mut Taken) -> Value {
    let branch =
        ["anyOf", "oneOf"].iter().find_map(|keyword| schema[keyword].as_array()).filter(|_| schema["type"].is_null());
    if let Some(branches) = branch {
        let branch = pick(rng, branches);
        let made = value(rng, &branch, taken);
        taken.push((branch, made.clone()));
        return made;
    }
    if let Some(listed) = schema["enum"].as_array() {
        return pick(rng, listed);
    }
    let parts: Vec<_> = schema["allOf"].as_array().into_iter().flatten().chain([schema]).collect();
    match parts[0]["type"].as_str() {
        _ if schema.get("const").is_some() => schema["const"].clone(),
        Some("string") => pick(rng, &WORDS).into(),
        Some("integer") => rng.i64(-2..9).into(),
        Some("array") => {
            let element = |index: usize| schema["prefixItems"].get(index).unwrap_or(&schema["items"]);
            (0..rng.usize(..4)).map(|index| value(rng, element(index), taken)).collect()
        }
        Some("object") if schema["additionalProperties"].is_object() => {
            json!({ "z": value(rng, &schema["additionalProperties"], taken) })
        }
        Some("object") => {
            let fields = parts.iter().filter_map(|part| part["properties"].as_object()).flatten();
            let fields: Vec<_> = fields.filter(|_| rng.u8(..4) > 0).collect();
            fields.into_iter().map(|(key, schema)| (key.clone(), value(rng, schema, taken))).collect()
        }
        _ => scalar(rng),
    }
}

/// Whether a value missed its own branch. If another lets it in, it does so with keys that it does not declare.
fn has_strayed(whole: &Value, taken: &Taken) -> bool {
    taken
        .iter()
        .any(|(branch, value)| !validator(&json!({ "properties": { "v": whole }, "anyOf": [branch] })).is_valid(value))
}

#[test]
fn witnesses_are_real_and_no_sampled_value_contradicts_a_compatible_verdict() {
    let setting = |name, default| std::env::var(name).map_or(default, |number| number.parse().unwrap());
    let (first_seed, pairs) = (setting("FIRST_SEED", 0), setting("SCHEMA_PAIRS", 1_500));
    let (mut witnesses, mut samples, mut undecided) = (0, 0, 0);
    for seed in (first_seed..first_seed + pairs).chain(STRAYING_SEEDS) {
        let rng = &mut Rng::with_seed(seed);
        let mut schemas = [schema(rng, 2), Value::Null];
        schemas[1] = schemas[0].clone();
        for _ in 0..rng.u8(1..3) {
            edit(rng, &mut schemas[1]);
        }
        rng.shuffle(&mut schemas);
        let [sender, receiver] = schemas.each_ref().map(holding);
        let direction = pick(rng, &[Direction::Input, Direction::Output]);
        let (old, new) = if direction == Direction::Input { (&sender, &receiver) } else { (&receiver, &sender) };
        let (old, new) = (tool(direction, old), tool(direction, new));

        let report = compare(old.clone(), new.clone());
        witnesses += assert_witnesses_are_real(&report, &old, &new);
        undecided += u64::from(report.verdict() == Verdict::Undecided);
        if report.verdict() == Verdict::Compatible {
            let (sender, receiver) = (validator(&sender), validator(&receiver));
            for _ in 0..40 {
                let mut taken = Taken::new();
                let sample = json!({ "v": value(rng, &schemas[0], &mut taken) });
                if sender.is_valid(&sample) {
                    let holds = receiver.is_valid(&sample) || has_strayed(&schemas[0], &taken);
                    assert!(holds, "seed {seed}, {direction:?}: {sample}\nold: {old}\nnew: {new}");
                    samples += 1;
                }
            }
        }
    }
    println!("{pairs} pairs: {witnesses} witnesses, {samples} samples, {undecided} undecided");
    assert!(witnesses as u64 > pairs / 4 && samples > pairs && undecided < pairs / 10);
}

//! Edits that authors make to real types, many to a build: each is released as it was, and then checked as it is.

use tablepro_tests::Project;

/// The source of one module, in which `«old|new»` marks each edit. `@in` and `@out` derive what an input and an
/// output need, `@takes(T)` and `@gives(T)` are a tool with that parameter or result, and `ITEM` is the item's name.
type Edit<'a> = (&'a str, &'a str);

const COMPATIBLE: &[Edit<'static>] = &[
    ("newtype_in", "@in struct Id(u32); @takes(«u32|Id»)"),
    ("newtype_out", "@out struct Id(String); @out struct T { id: «String|Id» } @gives(T)"),
    ("newtype_result", "@out struct T { a: u8 } @out struct Outer(T); @gives(«T|Outer»)"),
    ("newtype_list", "@out struct Ids(Vec<u8>); @gives(«Vec<u8>|Ids»)"),
    ("alias", "type Maybe<T> = Option<Box<T>>; @takes(«Option<u8>|Maybe<u16>»)"),
    ("transparent_option", "@in #[serde(transparent)] struct M { m: Option<u8> } @takes(«Option<u8>|M»)"),
    ("result_spelt_out", "@out struct T { result: Vec<u8>, more: bool } @gives(«Vec<u8>|T»)"),
    (
        "gains_errors",
        "#[derive(Debug, thiserror::Error, ToolError)] #[error(\"\")] struct E; @gives(«u8|Result<u8, E>»)",
    ),
    ("struct_to_untagged", "@in struct A { a: u8 } @in #[serde(untagged)] enum T { A(A), B(String) } @takes(«A|T»)"),
    ("one_or_many", "@in #[serde(untagged)] enum T { One(String), Many(Vec<String>) } @takes(«String|T»)"),
    (
        "struct_to_tagged_in",
        "@in enum K { A, B } @in struct S { op: K, n: u8 }
         @in #[serde(tag = \"op\")] enum T { A { n: u8 }, B { n: u8 }, C } @takes(«S|T»)",
    ),
    (
        "struct_to_tagged_out",
        "@out enum K { A, B } @out struct S { op: K, n: u8 }
         @out #[serde(tag = \"op\")] enum T { A { n: u8 }, B { n: u8, m: u8 } } @gives(«S|T»)",
    ),
    (
        "tagged_to_struct_in",
        "@in enum K { A, B } @in struct S { op: K, n: u8 }
         @in #[serde(tag = \"op\")] enum T { A { n: u8 }, B { n: u8 } } @takes(«T|S»)",
    ),
    (
        "tagged_to_struct_out",
        "@out enum K { A, B } @out struct S { op: K, n: u8 }
         @out #[serde(tag = \"op\")] enum T { A { n: u8 }, B { n: u8 } } @gives(«T|S»)",
    ),
    (
        "variant_extracted",
        "@in struct P { n: u8 } @in #[serde(tag = \"op\")] enum T { «A { n: u8 }|A(P)», B } @takes(T)",
    ),
    ("unit_variant_gains_option", "@in #[serde(tag = \"op\")] enum T { «A|A { n: Option<u8> }», B } @takes(T)"),
    ("unit_variant_gains_field", "@out #[serde(tag = \"op\")] enum T { «A|A { n: u8 }», B } @gives(T)"),
    (
        "enum_split",
        "@in enum X { A } @in enum Y { B } @in #[serde(untagged)] enum T { X(X), Y(Y) } @in enum S { A, B } @takes(«S|T»)",
    ),
    ("enum_opened", "@in enum T { A, B «|, #[serde(untagged)] Other(String)» } @takes(T)"),
    ("string_to_enum_out", "@out enum K { A } @out struct T { k: «String|K» } @gives(T)"),
    ("renamed_value", "@in enum T { «A|#[serde(alias = \"A\")] Z», B } @takes(T)"),
    (
        "renamed_operation",
        "@in #[serde(tag = \"op\")] enum T { «A|#[serde(alias = \"A\")] Z» { n: u8 }, B } #[tool] fn ITEM(#[arg(flatten)] t: T) {}",
    ),
    ("renamed_external", "@in enum T { «A|#[serde(alias = \"A\")] Z» { n: u8 }, B } @takes(T)"),
    (
        "recased",
        "@in «|#[serde(rename_all = \"camelCase\")]» struct T { «|#[serde(alias = \"a_b\")]» a_b: u8 } @takes(T)",
    ),
    ("fields_extracted", "@out struct P { a: u8 } @out struct T { «a: u8|#[serde(flatten)] p: P», b: u8 } @gives(T)"),
    (
        "parameters_extracted",
        "@in struct P { a: u8, #[serde(default)] b: bool, c: Option<u8> }
         #[tool] fn ITEM(«a: u8, #[arg(default)] b: bool, c: Option<u8>|#[arg(flatten)] p: P») {}",
    ),
    ("group_added", "@in struct P { a: u8, b: u8 } #[tool] fn ITEM(c: Option<u8>«|, #[arg(flatten)] p: Option<P>») {}"),
    (
        "group_gains_option",
        "@in struct P { a: u8, b: u8«|, c: Option<u8>» } #[tool] fn ITEM(#[arg(flatten)] p: Option<P>) {}",
    ),
    (
        "group_field_defaulted",
        "@in struct P { a: u8, «|#[serde(default)]» b: u8 } #[tool] fn ITEM(#[arg(flatten)] p: Option<P>) {}",
    ),
    (
        "default_value_renamed",
        "@in enum E { «A|#[serde(alias = \"A\")] Z», B }
         #[tool] fn ITEM(#[arg(default = E::«A|Z»)] e: E, #[arg(default = Some(E::«A|Z»))] f: Option<E>) {}",
    ),
    (
        "group_split",
        "@in struct P { a: u8 } @in struct Q { b: u8 } @in struct R { b: u8, a: u8 }
         #[tool] fn ITEM(«#[arg(flatten)] r: Option<R>|#[arg(flatten)] p: Option<P>, #[arg(flatten)] q: Option<Q>») {}",
    ),
    (
        "groups_reordered",
        "@in struct P { #[serde(alias = \"z\")] a: u8, c: u8 } @in struct Q { b: u8, d: Option<u8> }
         #[tool] fn ITEM(#[arg(flatten)] x: Option<«P|Q»>, #[arg(flatten)] y: Option<«Q|P»>) {}",
    ),
    (
        "group_gains_group",
        "@in struct A { a: u8 } @in struct P { d: u8«|, #[serde(flatten)] a: Option<A>» } #[tool] fn ITEM(#[arg(flatten)] p: Option<P>) {}",
    ),
    (
        "group_nested_within",
        "@in struct A { a: u8 } @in struct P { d: u8, #[serde(flatten)] a: «A|Option<A>» } #[tool] fn ITEM(#[arg(flatten)] p: Option<P>) {}",
    ),
    (
        "group_unnested",
        "@in struct A { a: u8 } @in struct P { d: u8«, #[serde(flatten)] a: Option<A>|» }
         #[tool] fn ITEM(#[arg(flatten)] p: Option<P>«|, #[arg(flatten)] a: Option<A>») {}",
    ),
    ("group_made_optional", "@in struct P { a: u8, b: u8 } #[tool] fn ITEM(#[arg(flatten)] p: «P|Option<P>») {}"),
    (
        "choice_added",
        "@in #[serde(tag = \"by\")] enum P { A { n: u8 }, B } #[tool] fn ITEM(c: u8«|, #[arg(flatten)] p: Option<P>») {}",
    ),
    (
        "tag_written_twice",
        "@out «|#[serde(tag = \"op\")]» struct A { a: u8 } @out #[serde(tag = \"op\")] enum T { A(A), B } @gives(T)",
    ),
    ("made_generic", "@out struct S { items: Vec<u8> } @out struct G<T: Clone> { items: Vec<T> } @gives(«S|G<u8>»)"),
    (
        "mutual",
        "@out struct A<T> { b: Option<Box<B<T>>>, t: T } @out struct B<T> { a: Vec<A<T>>«|, n: u8» } @gives(A<«u16|u8»>)",
    ),
    ("expression", "@in enum E { N(u8), Not(Box<E>), All(Vec<E>)«|, Any(Vec<E>)» } @takes(E)"),
    (
        "untagged_expression",
        "@in #[serde(untagged)] enum E { All { all: Vec<E> }, Any { any: Vec<E> }, Not { not: Box<E> }, Is { is: u8«|, fold: Option<bool>» } } @takes(E)",
    ),
    (
        "string_constant_in_some",
        "const NONE: String = String::new(); #[tool] fn ITEM(#[arg(default = Some(«String::new()|NONE»))] s: Option<String>) {}",
    ),
    ("constant_default", "const N: u32 = 4 * 5; #[tool] fn ITEM(#[arg(default = «20|N»)] n: u32) {}"),
    (
        "computed_default_written_out",
        "fn same<T>(value: T) -> T { value }
         #[tool] fn ITEM(
             #[arg(default = «same(Some(3))|Some(3)»)] a: Option<u8>,
             #[arg(default = «same(Some(0.123456789))|Some(0.123456789)»)] b: Option<f32>,
             #[arg(default = «same(Some(2.0))|Some(2.0)»)] c: Option<f64>,
             #[arg(default = «same(Some('x'))|Some('x')»)] d: Option<char>,
             #[arg(default = «same(Some(\"x\".into()))|Some(\"x\".into())»)] e: Option<String>,
             #[arg(default = «same(Some(None))|Some(None)»)] f: Option<Option<u8>>,
         ) {}",
    ),
    (
        "whole_float_default",
        "#[tool] fn ITEM(#[arg(default = «1.0|1f64»)] n: f64, #[arg(«default|default = 0.0»)] m: f32) {}",
    ),
    (
        "enum_default",
        "@in #[derive(Default)] enum K { #[default] A, B } const USUAL: K = K::A;
         #[tool] fn ITEM(#[arg(«default|default = K::A»)] k: K, #[arg(default = «K::A|USUAL»)] l: K) {}",
    ),
    ("value_made_specific", "@out struct P { a: u8 } @out struct T { v: «serde_json::Value|P» } @gives(T)"),
    (
        "containers",
        "use std::collections::*; @out struct T { m: «HashMap|BTreeMap»<String, «Vec|BTreeSet»<u8>> } @gives(T)",
    ),
    ("tuple_to_array", "@takes(«(u8, u8)|[u8; 2]»)"),
    ("tuple_to_list", "@takes(«(u8, u8)|Vec<u8>»)"),
    (
        "always_sent",
        "@out struct T { «#[serde(skip_serializing_if = \"Option::is_none\")] a: Option<u8>|a: u8» } @gives(T)",
    ),
    ("signed", "@takes(«std::num::NonZeroI32|i64»)"),
    ("prompt_messages", "#[prompt] fn ITEM() -> «String|Vec<PromptMessage>» { todo!() }"),
    ("media_type_stated", "#[resource(\"x://ITEM\"«|, mime_type = \"text/csv\"»)] fn ITEM() -> String { todo!() }"),
];

const BREAKING: &[Edit<'static>] = &[
    ("newtype_option", "@in struct M(Option<u8>); @takes(«Option<u8>|M»)"),
    (
        "double_option",
        "@out struct T { #[serde(skip_serializing_if = \"Option::is_none\")] a: Option<«u8|Option<u8>»> } @gives(T)",
    ),
    (
        "null_in_place",
        "@out struct T { «#[serde(skip_serializing_if = \"Option::is_none\")]|» a: Option<u8> } @gives(T)",
    ),
    ("optional_result", "@out struct T { a: u8 } @gives(«T|Option<T>»)"),
    ("group_gains_required", "@in struct P { a: u8«|, b: u8» } #[tool] fn ITEM(#[arg(flatten)] p: Option<P>) {}"),
    (
        "group_field_required",
        "@in struct P { a: u8, b: «Option<u8>|u8» } #[tool] fn ITEM(#[arg(flatten)] p: Option<P>) {}",
    ),
    (
        "grouped",
        "@in struct P { a: u8, b: u8 } @in struct T { «a: Option<u8>, b: Option<u8>|#[serde(flatten)] p: Option<P>» } @takes(T)",
    ),
    (
        "group_joined",
        "@in struct P { a: u8«|, b: Option<u8>» } #[tool] fn ITEM(«b: Option<u8>,|» #[arg(flatten)] p: Option<P>) {}",
    ),
    (
        "group_joined_by_required",
        "@in struct P { a: u8«|, b: u8» } #[tool] fn ITEM(«b: u8,|» #[arg(flatten)] p: Option<P>) {}",
    ),
    (
        "group_joined_through_a_group",
        "@in struct A { a: u8 } @in struct P { d: u8«|, #[serde(flatten)] a: Option<A>» }
         #[tool] fn ITEM(«a: Option<u8>,|» #[arg(flatten)] p: Option<P>) {}",
    ),
    (
        "group_nested",
        "@in struct A { a: u8 } @in struct P { d: u8«|, #[serde(flatten)] a: Option<A>» }
         #[tool] fn ITEM(#[arg(flatten)] p: Option<P>«, #[arg(flatten)] a: Option<A>|») {}",
    ),
    (
        "group_never_absent",
        "@in struct P { #[serde(default)] a: u8, «|#[serde(default)]» b: u8 } #[tool] fn ITEM(#[arg(flatten)] p: Option<P>) {}",
    ),
    (
        "group_default_changed",
        "@in #[derive(Default)] enum K { «#[default] A, B|A, #[default] B» } @in struct P { a: u8, #[serde(default)] k: K }
         #[tool] fn ITEM(#[arg(flatten)] p: Option<P>) {}",
    ),
    (
        "default_value_renamed_and_moved",
        "@in enum E { «A|#[serde(alias = \"A\")] Z», B } #[tool] fn ITEM(#[arg(default = E::«A|B»)] e: E) {}",
    ),
    (
        "groups_merged",
        "@in struct P { a: u8«|, b: u8» } @in struct Q { b: u8 }
         @in struct T { #[serde(flatten)] p: Option<P>«, #[serde(flatten)] q: Option<Q>|» } @takes(T)",
    ),
    (
        "skipped_only_in_results",
        "@in struct P { a: u8 } impl P { fn idle(&self) -> bool { true } }
         @in struct T { b: u8, «|#[serde(flatten, skip_serializing_if = \"P::idle\")] p: P» } @takes(T)",
    ),
    ("flattened_optional", "@out struct P { a: u8 } @out struct T { #[serde(flatten)] p: «P|Option<P>» } @gives(T)"),
    (
        "doubled_through_an_argument",
        "@out struct P { z: u8«|, n: String» } @out struct G<T> { n: u8, #[serde(flatten)] t: T } @gives(Vec<G<P>>)",
    ),
    (
        "doubled_by_an_alias",
        "@in struct P { a: Option<u8> } @in struct T { «|#[serde(alias = \"a\")]» n: Option<String>, #[serde(flatten)] p: P } @takes(T)",
    ),
    ("doubled_by_renaming", "@out struct T { a: u8«|, #[serde(rename = \"a\")] b: String» } @gives(T)"),
    ("doubled_tag", "@out struct P { z: u8«|, op: u8» } @out #[serde(tag = \"op\")] enum T { A(P), B } @gives(T)"),
    ("flattened_choice", "@in enum P { A(u8), B(u8) } @in struct T { n: u8, «|#[serde(flatten)] p: P» } @takes(T)"),
    (
        "struct_to_untagged_out",
        "@out struct A { a: u8 } @out #[serde(untagged)] enum T { A(A), B { b: u8 } } @gives(«A|T»)",
    ),
    (
        "struct_to_tagged_loses_field",
        "@out enum K { A, B } @out struct S { op: K, n: u8 } @out #[serde(tag = \"op\")] enum T { A { n: u8 }, B } @gives(«S|T»)",
    ),
    (
        "struct_to_tagged_requires",
        "@in enum K { A, B } @in struct S { op: K, n: Option<u8> }
         @in #[serde(tag = \"op\")] enum T { A { n: u8 }, B { n: Option<u8> } } @takes(«S|T»)",
    ),
    (
        "tagged_to_struct_out_loosens",
        "@out enum K { A, B } @out struct S { op: K, n: Option<u8> }
         @out #[serde(tag = \"op\")] enum T { A { n: u8 }, B } @gives(«T|S»)",
    ),
    ("retagged", "@in #[serde(tag = \"op\"«|, content = \"with\"»)] enum T { A { n: u8 }, B } @takes(T)"),
    ("unit_variant_filled", "@in enum T { «A|A { n: Option<u8> }», B } @takes(T)"),
    (
        "variant_fields_recased",
        "@out #[serde(tag = \"op\"«|, rename_all_fields = \"camelCase\"»)] enum T { A { a_b: u8 } } @gives(T)",
    ),
    ("renamed_on_the_way_out", "@out struct T { «|#[serde(rename(serialize = \"b\"))]» a: u8 } @gives(T)"),
    ("no_longer_read", "@in struct T { «|#[serde(skip_deserializing)]» a: Option<u8> } @takes(T)"),
    ("no_longer_open", "@in #[serde(tag = \"op\")] enum T { A, «#[serde(other)]|» B } @takes(T)"),
    ("container_default_dropped", "@in #[derive(Default)] «#[serde(default)]|» struct T { a: u8 } @takes(T)"),
    ("made_unstable", "@out struct T { «|#[contract(unstable)]» a: u8 } @gives(T)"),
    (
        "untagged_swapped",
        "@in #[serde(untagged)] enum T { «A { a: u8, b: u8 }, B { a: u8 }|B { a: u8 }, A { a: u8, b: u8 }» } @takes(T)",
    ),
    ("arguments_swapped", "@out struct G<A, B> { a: A, b: B } @gives(G<«u8, String|String, u8»>)"),
    ("second_instance", "@out struct G<T> { t: T } @out struct T { a: G<u8>, b: G<«u8|u16»> } @gives(T)"),
    (
        "deep_in_a_cycle",
        "@out struct A<T> { b: Option<Box<B<T>>> } @out struct B<T> { a: Vec<A<T>>, t: «T|Option<T>» } @gives(A<u8>)",
    ),
    ("constant_changed", "const N: u32 = «20|21»; #[tool] fn ITEM(#[arg(default = N)] n: u32) {}"),
    ("some_changed", "#[tool] fn ITEM(#[arg(default = Some(«3|4»))] n: Option<u8>) {}"),
    ("some_text_changed", "#[tool] fn ITEM(#[arg(default = Some(\"«a|b»\".into()))] n: Option<String>) {}"),
    ("some_constant_changed", "const N: f64 = «0.5|0.25»; #[tool] fn ITEM(#[arg(default = Some(N))] n: Option<f64>) {}"),
    ("float_constant_changed", "const N: f32 = «0.5|0.25»; #[tool] fn ITEM(#[arg(default = N as f64)] n: f64) {}"),
    ("bound_changed", "const N: usize = «20|19»; @in struct T { #[schemars(length(max = N))] a: String } @takes(T)"),
    (
        "default_moved",
        "@in #[derive(Default)] enum K { «#[default] A, B|A, #[default] B» } @in struct T { #[serde(default)] k: K } @takes(T)",
    ),
    ("list_to_set", "@takes(«Vec|std::collections::BTreeSet»<u8>)"),
    ("keys_narrowed", "@takes(std::collections::BTreeMap<«String|u32», u8>)"),
    (
        "loses_errors",
        "#[derive(Debug, thiserror::Error, ToolError)] #[error(\"\")] struct E; @gives(«Result<u8, E>|u8»)",
    ),
    (
        "media_type_changed",
        "#[resource(\"x://ITEM\", mime_type = \"text/«csv|html»\")] fn ITEM() -> String { todo!() }",
    ),
];

/// Breaks to defaults that only running code can see, in types that cannot be serialized.
const BREAKING_WHEN_RUN: &[Edit<'static>] = &[
    (
        "container_default",
        "@in #[derive(Default)] enum K { «#[default] A, B|A, #[default] B» }
         @in #[derive(Default)] #[serde(default)] struct T { k: K } @takes(T)",
    ),
    (
        "written_default",
        "@in enum K { A, B } impl Default for K { fn default() -> K { K::«A|B» } } #[tool] fn ITEM(#[arg(default)] k: K) {}",
    ),
    (
        "named_default",
        "@in enum K { A, B } const USUAL: K = K::«A|B»; #[tool] fn ITEM(#[arg(default = USUAL)] k: K) {}",
    ),
    ("optional_default", "@in enum K { A, B } #[tool] fn ITEM(#[arg(default = Some(K::«A|B»))] k: Option<K>) {}"),
    ("listed_default", "@in enum K { A, B } #[tool] fn ITEM(#[arg(default = vec![K::«A|B»])] k: Vec<K>) {}"),
    ("newtype_default", "@in struct N(u8); #[tool] fn ITEM(#[arg(default = N(«1|2»))] n: N) {}"),
];

/// Breaks that were announced in the right place. `@going` and `@changing` are a deprecation and a `will_break`.
const ANNOUNCED: &[Edit<'static>] = &[
    ("flattened", "@in struct P { a: Option<u8> } #[tool] fn ITEM(b: u8«, #[arg(flatten, @going)] p: P|») {}"),
    (
        "flattened_out",
        "@out struct P { a: u8 } @out struct T { b: u8«, #[serde(flatten)] #[contract(@going)] p: P|» } @gives(T)",
    ),
    (
        "flattened_choice",
        "@in #[serde(tag = \"by\")] enum P { A { n: u8 }, B } #[tool] fn ITEM(b: u8«, #[arg(flatten, @going)] p: Option<P>|») {}",
    ),
    ("flattened_retyped", "@in struct P { a: «u8|String» } #[tool] fn ITEM(#[arg(flatten«, @changing|»)] p: P) {}"),
    (
        "shared",
        "@in #[derive(Serialize)] struct T { a: u8«, #[contract(@going)] #[serde(alias = \"c\")] b: Option<u8>|» } #[tool] fn ITEM(x: T, y: Vec<T>) -> T { x }",
    ),
    (
        "operation",
        "@in #[serde(tag = \"op\")] enum T { A { n: u8 }«, #[contract(@going)] B { n: u8 }|» } #[tool] fn ITEM(#[arg(flatten)] t: T) {}",
    ),
    (
        "field_of_operation",
        "@in #[serde(tag = \"op\")] enum T { A { n: u8«, #[contract(@going)] m: Option<u8>|» }, B } @takes(T)",
    ),
    (
        "operation_requires",
        "@in #[serde(tag = \"op\")] enum T { «#[contract(@changing)] A { n: u8 }|A { n: u8, m: u8 }», B } @takes(T)",
    ),
    (
        "flattened_operation",
        "@in #[serde(tag = \"op\")] enum P { A { n: «u16|u8» }, B«| { m: u8 }» } #[tool] fn ITEM(b: u8, #[arg(flatten«, @changing|»)] p: P) {}",
    ),
    (
        "group_joined",
        "@in struct P { «#[contract(@changing)] a: u8|a: u8, b: Option<u8>» }
         #[tool] fn ITEM(«b: Option<u8>,|» #[arg(flatten)] p: Option<P>) {}",
    ),
    (
        "beside_flattened_choice",
        "@in enum P { A(u8), B(u8) } #[tool] fn ITEM(«#[arg(@changing)] b: u16|b: u8», #[arg(flatten)] p: P) {}",
    ),
    ("external_variant", "@in enum T { A(u8)«, #[contract(@going)] B(u8)|» } @takes(T)"),
    ("untagged_scalar", "@in #[serde(untagged)] enum T { «#[contract(@going)] A(u8),|» B(String) } @takes(T)"),
    (
        "untagged_struct",
        "@in #[serde(untagged)] enum T { «#[contract(@going)] A { a: u8, n: u8 },|» B { b: u8, n: u8 } } @takes(T)",
    ),
    (
        "untagged_list",
        "@in #[serde(untagged)] enum T { «#[contract(@going)] A(Vec<u8>),|» B(Vec<String>), C(bool) } @takes(T)",
    ),
    (
        "key",
        "@in #[derive(PartialEq, Eq, Hash)] enum K { A, B«, #[contract(@going)] C|» } @takes(std::collections::HashMap<K, u8>)",
    ),
    ("new_output_value", "@out enum K { A«|, B» } @out struct T { «#[contract(@changing)]|» k: Vec<K> } @gives(T)"),
    (
        "new_result_variant",
        "@out #[serde(tag = \"is\")] enum T { A«|, B» } #[tool(«@changing|»)] fn ITEM() -> T { todo!() }",
    ),
    (
        "last_error",
        "#[derive(Debug, thiserror::Error, ToolError)] #[error(\"\")] #[contract(@going)] struct E; @gives(«Result<u8, E>|u8»)",
    ),
    ("query", "#[resource(\"x://ITEM«{?n}|»\")] fn ITEM(«#[arg(@going)] n: Option<u8>|») -> String { todo!() }"),
    (
        "media_type",
        "#[resource(\"x://ITEM\", mime_type = «\"a/b\", @changing|\"a/c\"»)] fn ITEM() -> String { todo!() }",
    ),
];

/// Breaks beside an announcement that does not cover them.
const ANNOUNCED_AMISS: &[Edit<'static>] = &[
    ("retyped_while_going", "@out struct T { #[contract(@going)] a: «u8|String» } @gives(T)"),
    ("gutted_while_going", "@out struct T { «a: u8|» } #[tool(@going)] fn ITEM() -> T { todo!() }"),
    ("shared_elsewhere", "@out struct P { a: «u8|u16» } @out struct T { #[contract(@changing)] x: P, y: P } @gives(T)"),
    (
        "flattened_elsewhere",
        "@out struct P { «a: u8|» } @out struct T { #[serde(flatten)] #[contract(@going)] x: P, y: P } @gives(T)",
    ),
    (
        "other_operation",
        "@in #[serde(tag = \"op\")] enum T { #[contract(@going)] A { n: u8 }«, B { n: u8 }|» } @takes(T)",
    ),
    (
        "other_untagged",
        "@in #[serde(untagged)] enum T { «#[contract(@going)] A { a: u8 }, B { b: u8 }|A { a: u8 }» } @takes(T)",
    ),
    (
        "retyped_beside_choice",
        "@in #[serde(tag = \"op\")] enum P { A { n: u8 }, B } #[tool] fn ITEM(b: «u16|u8», #[arg(flatten, @changing)] p: P) {}",
    ),
    (
        "removed_beside_choice",
        "@out enum P { A(u8), B(u8) } @out struct T { «b: u8,|» #[serde(flatten)] #[contract(@changing)] p: P } @gives(T)",
    ),
    (
        "other_choice",
        "@in #[serde(tag = \"op\")] enum P { A, B } @in #[serde(tag = \"by\")] enum Q { C { n: «u16|u8» }, D }
         #[tool] fn ITEM(#[arg(flatten, @changing)] p: P, #[arg(flatten)] q: Q) {}",
    ),
    ("replacement_required", "#[tool] fn ITEM(«#[arg(@going)] a: Option<u8>,|» b: «Option<u8>|u8») {}"),
];

fn source(edits: &[Edit<'_>], edited: bool) -> String {
    let module = |(name, text): &Edit<'_>| {
        let mut text = choose(text, edited);
        for (word, opening, closing) in
            [("@takes(", "#[tool] fn ITEM(value: ", ") {}"), ("@gives(", "#[tool] fn ITEM() -> ", " { todo!() }")]
        {
            if let Some((types, ty)) = text.split_once(word) {
                text = format!("{types}{opening}{}{closing}", &ty[..ty.len() - 1]);
            }
        }
        let text = text
            .replace("@going", "deprecated = \"going\"")
            .replace("@changing", "will_break = \"changing\"")
            .replace("@in", "#[derive(Deserialize, JsonSchema, Contract)]")
            .replace("@out", "#[derive(Serialize, JsonSchema, Contract)]");
        format!("mod {name} {{ use super::*; {} }}\n", text.replace("ITEM", name))
    };
    edits.iter().map(module).collect()
}

fn choose(text: &str, edited: bool) -> String {
    let piece = |(index, piece): (usize, &str)| match piece.split_once('|') {
        Some((old, new)) if index % 2 == 1 => if edited { new } else { old }.to_owned(),
        _ => piece.to_owned(),
    };
    text.split(['«', '»']).enumerate().map(piece).collect()
}

/// A crate that has released each of `edits` as it was, and now has it as it is.
fn edited(name: &str, edits: &[Edit<'_>]) -> Project {
    edited_after(name, edits, &["0.1.0"])
}

fn edited_after(name: &str, edits: &[Edit<'_>], releases: &[&str]) -> Project {
    let project = Project::with_manifest(name, "0.1.0", "serde_json = \"1\"\n");
    project.set_items(&source(edits, false));
    releases.iter().for_each(|version| project.release(version));
    project.set_items(&source(edits, true));
    project
}

#[track_caller]
fn assert_each_is_named(edits: &[Edit<'_>], printed: &str, mention: impl Fn(&str) -> String) {
    let missed: Vec<_> = edits.iter().map(|(name, _)| name).filter(|name| !printed.contains(&mention(name))).collect();
    assert!(missed.is_empty(), "{missed:?} passed:\n{printed}");
}

#[test]
fn refactorings_that_keep_the_wire_compile_and_can_be_released() {
    edited("story_compatible_edits", COMPATIBLE).release("0.2.0");
}

#[test]
fn a_default_in_a_flattened_option_applies_only_while_another_field_is_required() {
    let project = Project::new("story_group_default", "0.1.0");
    project.set_items(
        "#[derive(Debug, Deserialize, JsonSchema, Contract)] struct P { a: u8, #[serde(default)] b: u8 }
         #[derive(Debug, Deserialize, JsonSchema, Contract)] struct Q { #[serde(default)] c: u8 }
         #[tool] fn show(#[arg(flatten)] p: Option<P>, #[arg(flatten)] q: Option<Q>) -> String { format!(\"{p:?} {q:?}\") }",
    );
    project.run("call show").succeeds_with(&["None Some(Q { c: 0 })"]);
    project.run("call show a=1").succeeds_with(&["Some(P { a: 1, b: 0 })"]);
    project.run("call show a=1 b=2").succeeds_with(&["Some(P { a: 1, b: 2 })"]);
}

#[test]
fn a_flattened_option_is_absent_beside_the_keys_of_later_parameters() {
    let project = Project::new("story_group_order", "0.1.0");
    let items = "@in struct A { a: u8 } @in struct P<T> { d: u8, #[serde(flatten)] t: Option<T> }
         @in #[serde(tag = \"op\")] enum E { X { x: u8 }, Y } @in struct Q { c: u8 }
         #[tool] fn show(#[arg(flatten)] p: Option<P<A>>, #[arg(flatten)] e: Option<E>, #[arg(flatten)] q: Q) -> String {
             format!(\"{p:?} {e:?} {q:?}\")
         }";
    project.set_items(&items.replace("@in", "#[derive(Debug, Deserialize, JsonSchema, Contract)]"));
    project.run("call show c=1").succeeds_with(&["None None Q { c: 1 }"]);
    project.run("call show c=1 op=Y").succeeds_with(&["None Some(Y) Q { c: 1 }"]);
    project.run("call show c=1 d=2").succeeds_with(&["Some(P { d: 2, t: None }) None Q { c: 1 }"]);
    project.run("call show c=1 a=2").fails_with(&["missing field `d`"]);
    project.run("call show c=1 op=X").fails_with(&["missing argument `x`"]);
}

#[test]
fn edits_that_break_the_wire_do_not_compile() {
    let ran = edited("story_breaking_edits", BREAKING).cargo("check");
    assert_each_is_named(BREAKING, &ran.stderr, |name| format!("{name}`, released in 0.1.0"));
}

#[test]
fn an_announced_break_can_be_released_once_it_has_warned() {
    edited_after("story_announced_edits", ANNOUNCED, &["0.1.0", "0.2.0"]).release("0.3.0");
}

#[test]
fn an_announcement_admits_no_other_break() {
    let project = edited_after("story_amiss_edits", ANNOUNCED_AMISS, &["0.1.0", "0.2.0"]);
    project.set_version("0.3.0");
    assert_each_is_named(ANNOUNCED_AMISS, &project.cargo("check").stderr, |name| format!("{name}`, released in 0.2.0"));
}

#[test]
fn a_computed_default_is_held_although_its_type_is_only_an_input() {
    let ran = edited("story_default_edits", BREAKING_WHEN_RUN).run("contract check").fails_with(&[]);
    assert_each_is_named(BREAKING_WHEN_RUN, &ran.stdout, |name| format!("tool {name}\n  breaking"));
}

#[test]
fn deep_and_wide_types_are_checked_to_their_far_ends() {
    let list = |count, each: &dyn Fn(usize) -> String| (0..count).map(each).collect::<String>();
    let levels = list(70, &|level| format!("@out struct L{level} {{ next: L{} }}", level + 1));
    let deep = format!("{levels} @out struct L70 {{ end: «u8|u16» }} @gives(L0)");
    let wide = format!("@out struct T {{ {} end: «u8|u16» }} @gives(T)", list(300, &|field| format!("f{field}: u8,")));
    let values = format!("@in enum T {{ {} «End|» }} @takes(T)", list(600, &|value| format!("V{value},")));
    let operations = list(80, &|value| format!("V{value} {{ n: u8 }},"));
    let operations = format!("@in #[serde(tag = \"op\")] enum T {{ {operations} End {{ n: «u16|u8» }} }} @takes(T)");
    let edits = [("deep", &*deep), ("wide", &wide), ("values", &values), ("operations", &operations)];
    let ran = edited("story_large_edits", &edits).cargo("check");
    assert_each_is_named(&edits, &ran.stderr, |name| format!("{name}`, released in 0.1.0"));
    assert!(!ran.stderr.contains("taking a long time"), "{}", ran.stderr);
}

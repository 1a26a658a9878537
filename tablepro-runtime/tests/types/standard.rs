//! The standard library's types, and `serde_json`'s.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::num::{NonZeroI8, NonZeroU16, Wrapping};

type Pairs = Vec<(u8, String)>;

cases! {
    byte: u8, [0, 255], [256, (-1), 1.5, null];
    signed: i64, [(i64::MIN), (i64::MAX)], [(u64::MAX)];
    size: usize, [(u64::MAX)], [(-1)];
    wide: i128, [(-5)], [0.5];
    positive: NonZeroU16, [1, 65535], [0];
    nonzero: NonZeroI8, [(-128), 127], [0, 128];
    wrapping: Wrapping<u8>, [7], [256];
    single: f32, [0.5], [true];
    double: f64, [(-1.5e300)], ["many"];
    flag: bool, [true], [1];
    letter: char, ["ß", "🦀"], ["", "ab"];
    text: String, ["", "a\"\n"], [5];
    boxed: Box<str>, ["a"], [null];
    cow: Cow<'static, str>, ["a"], [[]];
    path: std::path::PathBuf, ["a/b"], [1];
    address: std::net::IpAddr, ["127.0.0.1", "::1"], ["localhost"];
    maybe: Option<u8>, [null, 1], [256];
    twice_maybe: Option<Option<Box<u8>>>, [null, 1], ["a"];
    holes: Vec<Option<u8>>, [[1, null]], [[256]];
    queue: VecDeque<bool>, [[], [true]], [{}];
    array: [u8; 2], [[1, 2]], [[1], [1, 2, 3]];
    sorted: BTreeSet<u8>, [[1, 2]], [[1, 1]];
    hashed: HashSet<String>, [["a"]], [["a", "a"]];
    lone: (u8,), [[1]], [[], [1, 2]];
    aliased: Pairs, [[[1, "a"]]], [[["a", 1]], [[1]]];
    map: HashMap<String, Vec<u8>>, [{}, {"a": [1]}], [{"a": 1}, []];
    numbered: BTreeMap<u8, bool>, [{"7": true}], [{"x": true}, {"256": true}];
    duration: std::time::Duration, [{"secs": 1, "nanos": 2}], [{"secs": 1}, [1, 2]];
    range: std::ops::Range<u8>, [{"start": 1, "end": 2}], [{"start": 1, "end": 256}];
    anything: serde_json::Value, [null, 1, "a", [{}], {"a": null}], [];
    object: serde_json::Map<String, serde_json::Value>, [{"a": [1]}], [[]];
}

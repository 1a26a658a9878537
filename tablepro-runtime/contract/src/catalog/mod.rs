//! Whole catalogs: reads a saved one in any of its spellings, and compares two.

mod listed;
mod published;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::automata::Automata;
use crate::lower::{self, LowerError};
use crate::report::blind_spots::flatten_unions;
use crate::report::{Change, Report};
use crate::rules::view::{NEW, OLD};
use crate::rules::{self, Changes, Verdict};
use crate::values::Reading;
use crate::{ItemBuf, Kind, Lock, Version};

/// The version of the snapshot format, under the key `snapshot`.
pub const SNAPSHOT_FORMAT: u64 = 1;

/// The lists of a catalog: each one's key in a result or a snapshot, its method, and the member that names an entry.
pub const LISTS: [List; 4] = [
    List { kind: Kind::Tool, key: "tools", method: "tools/list", name: "name" },
    List { kind: Kind::Resource, key: "resources", method: "resources/list", name: "uri" },
    List { kind: Kind::Resource, key: "resourceTemplates", method: "resources/templates/list", name: "uriTemplate" },
    List { kind: Kind::Prompt, key: "prompts", method: "prompts/list", name: "name" },
];

/// The steps that comparing any item may take, and what each of its nodes adds.
const BASE_STEPS: usize = 100_000;
const STEPS_PER_NODE: usize = 16;

/// One of the lists that a server gives.
#[derive(Clone, Copy, Debug)]
pub struct List {
    /// What it lists.
    pub kind: Kind,
    /// Its key in a result, and in a snapshot.
    pub key: &'static str,
    /// The method that returns it.
    pub method: &'static str,
    /// The member that names an entry.
    pub name: &'static str,
}

/// What a server offered at one time.
#[derive(Debug, Default)]
pub struct Catalog {
    entries: BTreeMap<(Kind, String), Entry>,
    /// The kinds that it speaks for. A list of tools says nothing of prompts.
    kinds: BTreeSet<Kind>,
    version: Option<Version>,
}

#[derive(Debug)]
enum Entry {
    Listed { name: String, listing: Value },
    Recorded(Box<ItemBuf>),
}

impl Catalog {
    /// Reads a snapshot, a `tools/list` result or its whole JSON-RPC reply, an array of tools, or a lock.
    ///
    /// # Errors
    /// What is wrong, as the rest of a sentence that begins with the file's name.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] = bytes {
            return Err("is in UTF-16; save it as UTF-8".to_owned());
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if bytes.trim_ascii().is_empty() {
            return Err("is empty".to_owned());
        }
        let json = serde_json::from_slice(bytes).map_err(|error| match error.to_string() {
            reason if reason.starts_with("recursion limit") => "nests more than 128 levels deep".to_owned(),
            reason => format!("is not JSON: {reason}"),
        })?;
        match json {
            Value::Object(members) if members.contains_key("format") && members.contains_key("releases") => {
                Self::parse_lock(bytes)
            }
            json => Self::from_json(json),
        }
    }

    /// Reads a `tablepro.lock`, which may be empty.
    ///
    /// # Errors
    /// As [`Self::parse`].
    pub fn parse_lock(bytes: &[u8]) -> Result<Self, String> {
        let lock = Lock::parse(bytes).map_err(|error| error.to_string())?;
        let entry = |item: &ItemBuf| {
            let (kind, name) = item.head.key();
            ((kind, name.to_owned()), Entry::Recorded(Box::new(lower::expand(item))))
        };
        let entries = lock.items.iter().map(|released| entry(&released.item)).collect();
        Ok(Self { entries, kinds: Kind::ALL.into(), version: lock.released() })
    }

    /// Reads a catalog that is not a lock.
    ///
    /// # Errors
    /// As [`Self::parse`].
    pub fn from_json(json: Value) -> Result<Self, String> {
        let mut json = match json {
            Value::Array(tools) => Value::from_iter([("tools", tools)]),
            Value::Object(mut reply) if reply.contains_key("result") => reply["result"].take(),
            Value::Object(reply) if reply.contains_key("error") => {
                return Err(format!("is an error reply: {}", reply["error"]));
            }
            json => json,
        };
        if json.get("snapshot").is_some_and(|format| format != SNAPSHOT_FORMAT) {
            return Err(format!("is a snapshot in format {}, which needs a newer tablepro-contract", json["snapshot"]));
        }
        if json["nextCursor"].as_str().is_some_and(|cursor| !cursor.is_empty()) {
            return Err("is one page of a longer list; `tablepro-contract snapshot` saves every page".to_owned());
        }
        let version =
            json["server"]["version"].as_str().and_then(|version| version.trim_start_matches('v').parse().ok());
        let mut catalog = Self { version, ..Self::default() };
        for List { kind, key, name: member, .. } in LISTS {
            let listings = match json.get_mut(key).map(Value::take) {
                None => continue,
                Some(Value::Array(listings)) => listings,
                Some(_) => return Err(format!("has a `{key}` that is not an array")),
            };
            catalog.kinds.insert(kind);
            for (index, listing) in listings.into_iter().enumerate() {
                let name = listing[member]
                    .as_str()
                    .ok_or_else(|| format!("has no `{member}` in `{key}[{index}]`"))?
                    .to_owned();
                let identity = (kind, kind.identity(&name).to_owned());
                // A resource may be listed both bare and with its query; the template comes later, and says more.
                if catalog.entries.insert(identity, Entry::Listed { name: name.clone(), listing }).is_some()
                    && kind != Kind::Resource
                {
                    return Err(format!("lists the {} `{name}` twice", kind.noun()));
                }
            }
        }
        if catalog.kinds.is_empty() {
            return Err("is not a catalog: it has no `tools`, `resources` or `prompts`".to_owned());
        }
        Ok(catalog)
    }
}

/// What changed from `old` to `new`, in the kinds of item that both speak for.
///
/// # Errors
/// If there is no such kind.
pub fn diff(old: &Catalog, new: &Catalog) -> Result<Report, String> {
    let kinds: Vec<_> = old.kinds.intersection(&new.kinds).collect();
    if kinds.is_empty() {
        return Err("the two files list different kinds of thing".to_owned());
    }
    let keys: BTreeSet<_> =
        old.entries.keys().chain(new.entries.keys()).filter(|(kind, _)| kinds.contains(&kind)).collect();
    let (mut changes, mut automata) = (Vec::new(), Automata::default());
    for key @ (kind, _) in keys {
        changes.extend(match (old.entries.get(key), new.entries.get(key)) {
            (Some(old), Some(new)) => compare(*kind, [old, new], &mut automata).unwrap_or_else(|reason| {
                let sentence = format!("it could not be compared: {reason}");
                vec![Change::new(*kind, new.name(), "", "schema-unreadable", sentence, Verdict::Undecided)]
            }),
            (Some(old), None) => Change::all(&rules::removed(old.outline(*kind).item())),
            (None, Some(new)) => Change::all(&rules::added(new.outline(*kind).item())),
            (None, None) => continue,
        });
    }
    let mut report = Report::new(changes);
    report.next_version = old.version.filter(|_| !report.changes.is_empty()).map(|version| version.next(report.bump()));
    Ok(report)
}

fn compare(kind: Kind, entries: [&Entry; 2], automata: &mut Automata) -> Result<Vec<Change>, String> {
    let typed = match entries {
        [Entry::Listed { listing: old, .. }, Entry::Listed { listing: new, .. }] if old == new => return Ok(Vec::new()),
        [Entry::Recorded(old), Entry::Recorded(new)] => {
            return Ok(Change::all(&Changes::new(old.item(), new.item()).comparison()));
        }
        [Entry::Listed { .. }, Entry::Listed { .. }] => None,
        [Entry::Recorded(_), _] => Some(OLD),
        [_, Entry::Recorded(_)] => Some(NEW),
    };
    let item = |side: usize| {
        entries[side].item(kind).map_err(|error| format!("in the {} schema, {error}", ["old", "new"][side]))
    };
    let (mut items, mut readings) = ([item(OLD)?, item(NEW)?], [Reading::Schema; 2]);
    if let Some(typed) = typed {
        // An alias in a new lock still takes the old listing's calls.
        flatten_unions(&mut items[typed].graph, typed == NEW);
        published::fold_operations(&mut items, typed);
        readings[typed] = Reading::Arguments;
    }
    let [old, new] = &items;
    let steps = BASE_STEPS + STEPS_PER_NODE * (old.graph.nodes.len() + new.graph.nodes.len());
    let changes = Changes::with_oracle(old.item(), new.item(), automata, steps)
        .ok_or("its two schemas pair up in far more ways than their size")?;
    let whole = changes.comparison();
    let is_change =
        |finding: &&rules::Finding| typed.is_none_or(|typed| !published::is_unpublished(&whole, finding, typed));
    let (findings, mut comparison) = (Vec::from_iter(whole.findings.iter().filter(is_change).copied()), whole);
    comparison.findings = &findings;
    Ok(Change::all_with(&comparison, readings, automata))
}

impl Entry {
    fn name(&self) -> &str {
        match self {
            Self::Listed { name, .. } => name,
            Self::Recorded(item) => item.head.name,
        }
    }

    fn item(&self, kind: Kind) -> Result<ItemBuf, LowerError> {
        match self {
            Self::Listed { name, listing } => listed::item(kind, name, listing),
            Self::Recorded(item) => Ok(ItemBuf::clone(item)),
        }
    }

    /// The item, or just its name if its schemas cannot be read.
    fn outline(&self, kind: Kind) -> ItemBuf {
        self.item(kind).unwrap_or_else(|_| listed::bare(kind, self.name()))
    }
}

//! Cache IDs: a tool puts a large result aside and returns an ID, which only the same session can resolve.

use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::sync::lock;
use crate::{Context, Contract, ToolError};

/// What an entry costs beyond its JSON, so that the one limit bounds the number of entries too.
const ENTRY_BYTES: usize = 256;

/// Results that tools have put aside. Give one to [`Server::state`](crate::Server::state), and declare the tool that
/// reads it with [`cache_tool!`](crate::cache_tool).
pub struct Cache {
    max_bytes: usize,
    max_age: Duration,
    shelves: Mutex<HashMap<u64, Shelf>>,
}

/// One session's entries.
#[derive(Default)]
struct Shelf {
    values: HashMap<String, Arc<str>>,
    oldest_first: VecDeque<(Instant, String)>,
    bytes: usize,
}

/// Tells one session from every other in the process.
struct Owner(u64);

/// A result that was put aside.
#[derive(Debug, Serialize, JsonSchema, Contract)]
pub struct Cached {
    /// The value, or the part of it that was asked for.
    pub value: Value,
}

/// Why a value was not put aside.
#[derive(Debug, ToolError)]
pub enum CacheRefusal {
    /// Its JSON is larger than the whole cache, which holds this many bytes.
    TooLargeToCache(usize),
    /// It cannot be written as JSON, for this reason.
    NotCacheable(String),
}

/// Why a cache ID gave nothing.
#[derive(Debug, ToolError)]
pub enum CacheMiss {
    /// The ID has expired, was evicted, belongs to another session or never existed. A caller cannot tell which.
    UnknownCacheId,
    /// The value has nothing at the pointer.
    UnknownCachePointer,
}

impl Cache {
    /// A cache of at most `max_bytes` of JSON over all sessions, which keeps each value for at most `max_age`.
    #[must_use]
    pub fn new(max_bytes: usize, max_age: Duration) -> Self {
        Self { max_bytes, max_age, shelves: Mutex::default() }
    }

    /// Puts `value` aside for this request's session, and returns its ID.
    ///
    /// To make room, the session that holds the most gives up its oldest value.
    ///
    /// # Errors
    /// If the value is larger than the cache, or cannot be written as JSON.
    pub fn put(&self, context: &Context, value: &impl Serialize) -> Result<String, CacheRefusal> {
        let json = serde_json::to_string(value).map_err(|error| CacheRefusal::NotCacheable(error.to_string()))?;
        self.put_json(context.session_state::<Owner>().0, json.into())
    }

    /// The value with this ID, or the part of it at a JSON Pointer such as `/rows/0`.
    ///
    /// # Errors
    /// If this request's session holds no such ID, or the value no such part.
    pub fn get(&self, context: &Context, id: &str, pointer: &str) -> Result<Cached, CacheMiss> {
        let owner = context.session_state::<Owner>().0;
        let json = self.live_shelves().get(&owner).and_then(|shelf| shelf.values.get(id).cloned());
        let mut value: Value =
            json.and_then(|json| serde_json::from_str(&json).ok()).ok_or(CacheMiss::UnknownCacheId)?;
        value.pointer_mut(pointer).map(|part| Cached { value: part.take() }).ok_or(CacheMiss::UnknownCachePointer)
    }

    fn put_json(&self, owner: u64, json: Arc<str>) -> Result<String, CacheRefusal> {
        let bytes = json.len() + ENTRY_BYTES;
        let room = self.max_bytes.checked_sub(bytes).ok_or(CacheRefusal::TooLargeToCache(self.max_bytes))?;
        // Callers with neither a session nor an identity share a shelf, so an ID must not be guessable.
        let mut random = [0; 16];
        getrandom::fill(&mut random).expect("the system gives random numbers");
        let id = format!("cache_{:032x}", u128::from_le_bytes(random));

        let mut shelves = self.live_shelves();
        let mut held: usize = shelves.values().map(|shelf| shelf.bytes).sum();
        while held > room
            && let Some(fullest) = shelves.values_mut().max_by_key(|shelf| shelf.bytes)
        {
            held -= fullest.drop_oldest();
        }
        let shelf = shelves.entry(owner).or_default();
        shelf.bytes += bytes;
        shelf.values.insert(id.clone(), json);
        shelf.oldest_first.push_back((Instant::now(), id.clone()));
        Ok(id)
    }

    fn live_shelves(&self) -> std::sync::MutexGuard<'_, HashMap<u64, Shelf>> {
        let (mut shelves, now) = (lock(&self.shelves), Instant::now());
        shelves.retain(|_, shelf| {
            while shelf.oldest_first.front().is_some_and(|(stored, _)| now - *stored >= self.max_age) {
                shelf.drop_oldest();
            }
            shelf.bytes > 0
        });
        shelves
    }
}

impl Default for Cache {
    /// 64 MiB, for 15 minutes.
    fn default() -> Self {
        Self::new(64 << 20, Duration::from_mins(15))
    }
}

impl Shelf {
    /// Returns the bytes that it freed.
    fn drop_oldest(&mut self) -> usize {
        let oldest = self.oldest_first.pop_front().and_then(|(_, id)| self.values.remove(&id));
        let freed = oldest.map_or(0, |json| json.len() + ENTRY_BYTES);
        self.bytes -= freed;
        freed
    }
}

impl Default for Owner {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl fmt::Display for CacheRefusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLargeToCache(limit) => write!(formatter, "the result is larger than the cache's {limit} bytes"),
            Self::NotCacheable(reason) => write!(formatter, "the result cannot be written as JSON: {reason}"),
        }
    }
}

impl fmt::Display for CacheMiss {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::UnknownCacheId => "this ID has expired or is not from this session; repeat the call that gave it",
            Self::UnknownCachePointer => "the value has nothing at this pointer; leave it out to get the whole value",
        })
    }
}

impl std::error::Error for CacheRefusal {}
impl std::error::Error for CacheMiss {}

/// Declares the `cache-get-details` tool, which resolves the IDs that a [`Cache`] gives out.
///
/// It is a tool of the crate that declares it, so that crate's lock holds its contract.
#[macro_export]
macro_rules! cache_tool {
    () => {
        /// Fetches a result that another tool put aside. An ID works only in the session that got it, and expires.
        #[$crate::tool(name = "cache-get-details", read_only, idempotent, open_world = false)]
        fn cache_get_details(
            cache: $crate::State<$crate::Cache>,
            context: $crate::Context,
            /// The cache ID that the other tool returned.
            id: String,
            /// A JSON Pointer such as `/rows/0`, to fetch only that part.
            pointer: Option<String>,
        ) -> Result<$crate::Cached, $crate::CacheMiss> {
            cache.get(&context, &id, pointer.as_deref().unwrap_or_default())
        }
    };
}

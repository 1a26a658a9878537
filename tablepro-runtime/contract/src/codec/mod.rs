//! Carries the lock from `catalog!()` into const evaluation, and into the server, as byte strings.
//!
//! A literal costs rustc next to nothing, where the same item as Rust constants would be expanded and type-checked in
//! every build; and a server that is handed these needs no parser for the lock's JSON. An item is decoded only once its
//! fingerprint has changed, or it is used.

mod read;
mod write;

pub(crate) use read::decode_terms;

use crate::{ItemBuf, Kind, Tombstone};

/// What a running server needs of its lock.
#[derive(Clone, Copy, Debug)]
pub struct EncodedLock {
    /// Each released item from [`Item::encode`](crate::Item::encode), by kind and name.
    pub items: &'static [&'static [u8]],
    /// Whatever has been removed, from [`Tombstone::encode_all`].
    pub removed: &'static [u8],
}

impl EncodedLock {
    /// The released item with this [key](crate::Head::key).
    pub fn find(self, key: (Kind, &str)) -> Option<ItemBuf> {
        let found = self.items.binary_search_by_key(&key, |bytes| read::key(bytes));
        found.ok().map(|index| read::item(self.items[index]))
    }

    /// The released items whose keys are wanted.
    pub fn filter(self, is_wanted: impl Fn((Kind, &str)) -> bool) -> impl Iterator<Item = ItemBuf> {
        self.items.iter().filter(move |bytes| is_wanted(read::key(bytes))).map(|bytes| read::item(bytes))
    }

    /// Whatever has been removed, oldest first.
    pub fn tombstones(self) -> Vec<Tombstone> {
        read::tombstones(self.removed)
    }
}

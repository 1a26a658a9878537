//! Finds items at compile time, by wire name and by Rust path, through the impls that each puts on its `Catalog`.
//!
//! An inherent constant wins over a trait's where its bound holds, and is passed over where it does not. That gives a
//! fallback in place of an error.

use std::marker::PhantomData;

use tablepro_contract::{Declaration, Link, Message, hash, same_text};

use crate::definition::Manifest;

/// Claims the wire name that hashes to `KEY`. The trait's name is the message when two items claim one.
pub trait OnlyOneWithThisName<const KEY: u64> {
    /// The item.
    const DECLARATION: Link<Declaration>;
}

/// Looks for a wire name in catalog `C`.
pub struct Probe<C, const KEY: u64>(C);

impl<C: OnlyOneWithThisName<KEY>, const KEY: u64> Probe<C, KEY> {
    /// The item.
    pub const FOUND: Option<Link<Declaration>> = Some(C::DECLARATION);
}

/// What a [`Probe`] falls back to.
pub trait Absent {
    /// No item.
    const FOUND: Option<Link<Declaration>> = None;
}

impl<C, const KEY: u64> Absent for Probe<C, KEY> {}

/// What `deprecated_by` leads to.
#[derive(Clone, Copy)]
pub struct Successor {
    /// Its wire name, which can be read without evaluating its declaration.
    pub name: &'static str,
    /// The item.
    pub declaration: Link<Declaration>,
}

/// Says that a function whose name hashes to `NAME` is an item. `Place` tells such functions apart.
#[diagnostic::on_unimplemented(
    message = "`deprecated_by` does not name a tool, resource, prompt or URL action of this catalog",
    label = "a client could not call this",
    note = "name a function that has `#[tool]`, by the name that it is defined with",
    note = "or write `deprecated = \"why it goes\"` if nothing replaces it"
)]
pub trait Function<const NAME: u64, Place> {
    /// The item.
    const SUCCESSOR: Successor;
}

/// The place of a function of this crate: its module, and its wire name.
pub struct In<const MODULE: u64, const KEY: u64>;

/// The place of a function in the included catalog with this index.
pub struct Included<const INDEX: usize, Place>(Place);

/// Narrows `Place` to `MODULE` if catalog `C` has such a function there, and otherwise, through [`Elsewhere`], leaves
/// it to be inferred: a path may go through a `use`.
pub struct Lookup<C, const NAME: u64, const MODULE: u64, Place>(PhantomData<(C, Place)>);

impl<C, const NAME: u64, const MODULE: u64, const KEY: u64> Lookup<C, NAME, MODULE, In<MODULE, KEY>>
where
    C: Function<NAME, In<MODULE, KEY>>,
{
    /// The place in `MODULE`.
    pub const PLACE: Self = Self(PhantomData);
}

/// What a [`Lookup`] falls back to.
pub trait Elsewhere {
    /// Any place.
    const PLACE: Self;
}

impl<C, const NAME: u64, const MODULE: u64, Place> Elsewhere for Lookup<C, NAME, MODULE, Place> {
    const PLACE: Self = Self(PhantomData);
}

/// The item at a place. It takes the path as a value too, so that rustc checks it and an editor follows it.
pub const fn successor<C: Function<NAME, Place>, const NAME: u64, const MODULE: u64, Place>(
    _: impl Copy,
    _: &Lookup<C, NAME, MODULE, Place>,
) -> Successor {
    C::SUCCESSOR
}

/// The hash of the name of the module that is `up` levels above `path`, or else of the crate.
pub const fn module_key(path: &str, mut up: usize) -> u64 {
    let (mut path, mut rest) = (path.as_bytes(), path.as_bytes());
    while let [before @ .., last] = rest {
        rest = match before {
            [parent @ .., b':'] if *last == b':' && up > 0 => {
                (path, up) = (parent, up - 1);
                parent
            }
            _ if *last == b':' => break,
            _ => before,
        };
    }
    hash(path.split_at(rest.len()).1)
}

/// Fails the build if replacements go round in a circle.
#[track_caller]
pub const fn require_last_successor(declaration: &Declaration) {
    if declaration.last_successor().is_none() {
        let mut bytes = [0; 1024];
        let mut message = Message::new(&mut bytes);
        message
            .text("the replacements of ")
            .code(declaration.name)
            .text(" go round in a circle, so a client is never told where to go");
        panic!("{}", message.text("\n  help: end the chain with one that is not deprecated").as_str());
    }
}

/// Fails the build if an included catalog has an item with the name of one of this crate's.
#[track_caller]
pub const fn require_unclaimed(found: Option<Link<Declaration>>) {
    if let Some(declaration) = found {
        let (mut bytes, declaration) = ([0; 1024], declaration.get());
        let mut message = Message::new(&mut bytes);
        message
            .text("an included catalog already has a ")
            .text(declaration.kind.noun())
            .text(" ")
            .code(declaration.name);
        panic!("{}", message.text("\n  help: give this one another name").as_str());
    }
}

/// Fails the build unless a catalog also includes whatever its includes do, since a [`Probe`] looks in one catalog.
#[track_caller]
pub const fn require_all_included(manifest: &Manifest) {
    let mut included = manifest.includes;
    while let [outer, rest @ ..] = included {
        let mut inner = outer.includes;
        while let [wanted, others @ ..] = inner {
            let mut listed = manifest.includes;
            while let [first, later @ ..] = listed
                && !same_text(first.package, wanted.package)
            {
                listed = later;
            }
            if listed.is_empty() {
                let mut bytes = [0; 1024];
                let mut message = Message::new(&mut bytes);
                message.code(outer.package).text(" includes the catalog of ").code(wanted.package);
                panic!("{}", message.text("\n  help: name that catalog in `include(…)` too").as_str());
            }
            inner = others;
        }
        included = rest;
    }
}

//! Tells by its type whether a parameter is sent or injected, so aliases work and a user's own `State` is an argument.

use std::any::{TypeId, type_name};

use schemars::{JsonSchema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::de::value::{Error, UnitDeserializer};
use tablepro_contract::{Link, Shape};

use crate::arguments::{Argument, Injected, Slot};
use crate::definition::Source;
use crate::{Context, Contract, State};

/// A type that a tool, a resource, a prompt or a URL action can take.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a parameter",
    label = "neither an argument nor injected",
    note = "give an argument's type `#[derive(Deserialize, JsonSchema, Contract)]`, or write `#[arg(opaque)]` if it is another crate's",
    note = "take shared data as `State<{Self}>`"
)]
pub trait Parameter: Sized {
    /// Where its value is read into.
    type Slot: Slot;
    /// Its form on the wire.
    const SHAPE: Link;
    /// Where its value comes from.
    const SOURCE: Source;

    /// An empty slot.
    fn slot() -> Self::Slot;

    /// Lends a slot to be read into.
    fn lend(slot: &mut Self::Slot) -> &mut dyn Slot {
        slot
    }

    /// The value, if the caller sent one.
    fn sent(_: Self::Slot) -> Option<Self> {
        None
    }

    /// The value, once the arguments have been read.
    fn take(slot: Self::Slot, context: &Context) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Contract + DeserializeOwned + JsonSchema> Parameter for T {
    type Slot = Argument<T>;
    const SHAPE: Link = <T as Contract>::SHAPE;
    const SOURCE: Source = Source::Argument(SchemaGenerator::subschema_for::<T>);

    fn slot() -> Argument<T> {
        Argument::default()
    }

    fn sent(slot: Argument<T>) -> Option<T> {
        slot.into_inner()
    }

    fn take(slot: Argument<T>, _: &Context) -> T {
        let absent = || T::deserialize(UnitDeserializer::<Error>::new()).ok();
        slot.into_inner().or_else(absent).expect("a required argument that is missing has been refused")
    }
}

impl<T: Send + Sync + 'static> Parameter for State<T> {
    type Slot = Injected;
    const SHAPE: Link = Link::to(&Shape::Injected);
    const SOURCE: Source = Source::State { id: TypeId::of::<T>(), name: type_name::<T> };

    fn slot() -> Injected {
        Injected
    }

    fn take(_: Injected, context: &Context) -> Self {
        context.state().expect("a server that lacks a state does not start")
    }
}

impl Parameter for Context {
    type Slot = Injected;
    const SHAPE: Link = Link::to(&Shape::Injected);
    const SOURCE: Source = Source::Context;

    fn slot() -> Injected {
        Injected
    }

    fn take(_: Injected, context: &Context) -> Self {
        context.clone()
    }
}

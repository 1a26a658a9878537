//! Tells by its type whether a parameter is sent or injected, so aliases work and a user's own `State` is an argument.

use std::any::{TypeId, type_name};

use schemars::{JsonSchema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::de::value::{Error, UnitDeserializer};
use tablepro_contract::{Link, Shape};

use crate::arguments::{Argument, Injected, Slot};
use crate::signature::Source;
use crate::{Context, Contract, State};

/// A type that a tool, a resource, a prompt or a URL action can take.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a parameter",
    label = "neither an argument nor injected",
    note = "give an argument's type `#[derive(Deserialize, JsonSchema, Contract)]`, or write `#[arg(opaque)]` if it is another crate's",
    note = "take shared data as `State<{Self}>`"
)]
// It has no associated type: rustc would report a missing derive a second time, for that.
pub trait Parameter: Sized {
    /// Its form on the wire.
    const SHAPE: Link;
    /// Where its value comes from.
    const SOURCE: Source;

    /// An empty slot.
    fn slot() -> Argument<Self> {
        Argument::default()
    }

    /// Lends a slot to be read into. That of an injected parameter stays empty.
    fn lend(_: &mut Argument<Self>) -> &mut dyn Slot {
        // It has no size, so nothing is allocated.
        Box::leak(Box::new(Injected))
    }

    /// The value, if the caller sent one.
    fn sent(slot: Argument<Self>) -> Option<Self> {
        slot.into_inner()
    }

    /// The value, once the arguments have been read.
    fn take(slot: Argument<Self>, context: &Context) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Contract + DeserializeOwned + JsonSchema> Parameter for T {
    const SHAPE: Link = <T as Contract>::SHAPE;
    const SOURCE: Source = Source::Argument(SchemaGenerator::subschema_for::<T>);

    fn lend(slot: &mut Argument<T>) -> &mut dyn Slot {
        slot
    }

    fn take(slot: Argument<T>, _: &Context) -> T {
        let absent = || T::deserialize(UnitDeserializer::<Error>::new()).ok();
        slot.into_inner().or_else(absent).expect("a required argument that is missing has been refused")
    }
}

impl<T: Send + Sync + 'static> Parameter for State<T> {
    const SHAPE: Link = Link::to(&Shape::Injected);
    const SOURCE: Source = Source::State { id: TypeId::of::<T>(), name: type_name::<T> };

    fn take(_: Argument<Self>, context: &Context) -> Self {
        context.state().expect("a server that lacks a state does not start")
    }
}

impl Parameter for Context {
    const SHAPE: Link = Link::to(&Shape::Injected);
    const SOURCE: Source = Source::Context;

    fn take(_: Argument<Self>, context: &Context) -> Self {
        context.clone()
    }
}

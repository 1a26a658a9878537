//! What generated code names. None of it is public API.

mod defaults;
mod lookup;
mod requirements;

pub use core::option::Option::{self, None, Some};
pub use core::result::Result::Ok;

pub use defaults::{Constant, Sample, Sendable, Serializable, Unreadable, Unserializable, bound, convert, known_or};
pub use inventory;
pub use lookup::*;
pub use requirements::{Need, require, require_default_in_range, require_own_limits_kept};
pub use serde_json::Value;
pub use serde_json::value::Serializer as ValueSerializer;
pub use tablepro_contract::lifecycle::{Standing, Waiver};
pub use tablepro_contract::{
    Announcement, Count, Declaration, DefaultValue, Details, Direction, EncodedLock, Hints, Kind, Life, Limits, Link,
    Literal, Member, Node, Shape, Skipped, Version, check, require_distinct_names,
};

pub use crate::arguments::Arguments;
pub use crate::contract::{Foreign, schema_text};
pub use crate::definition::{Bound, Catalog, Definition, Manifest};
pub use crate::job::Job;
pub use crate::opaque::opaque;
pub use crate::parameter::Parameter;
pub use crate::reply::Returns;
pub use crate::signature::ParameterInfo;
pub use crate::verify::{assert_contract_holds, assert_examples_hold};
pub use crate::{Context, Contract, Server, ToolError};

/// Stands for a generic type's argument in the static that holds its shape.
pub struct Placeholder<const INDEX: usize>;

impl<const INDEX: usize> Contract for Placeholder<INDEX> {
    const SHAPE: Link = Link::to(&Shape::Parameter(INDEX));
}

/// Stands there for the generic type itself.
pub struct This;

impl Contract for This {
    const SHAPE: Link = Link::to(&Shape::This);
}

/// Whether an environment variable says yes.
pub const fn is_switched_on(value: Option<&str>) -> bool {
    matches!(value, Some(text) if !matches!(text.as_bytes(), b"" | b"0"))
}

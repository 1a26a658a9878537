//! What the macros register: a [`Definition`] for each function, and a [`Manifest`] for each catalog.

use std::any::TypeId;
use std::time::Duration;

use schemars::{Schema, SchemaGenerator};
use tablepro_contract::lifecycle::Standing;
use tablepro_contract::{Declaration, EncodedLock, Kind};

use crate::Context;
use crate::arguments::{Arguments, Refusal};
use crate::job::Job;
use crate::signature::ParameterInfo;

/// The tools, resources, prompts and URL actions of one crate. `catalog!()` implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a catalog",
    note = "write `catalog!();` at the crate root, and pass the `Catalog` that it defines"
)]
pub trait Catalog {
    #[doc(hidden)]
    const MANIFEST: &'static Manifest;
}

/// What `catalog!()` knows of its crate.
#[derive(Debug)]
pub struct Manifest {
    /// The crate's `Catalog` type.
    pub catalog: TypeId,
    /// The name of its package.
    pub package: &'static str,
    /// Its version as written, with any pre-release.
    pub version: &'static str,
    /// Whether that version comes from `catalog!(version = …)` rather than from Cargo.toml.
    pub version_is_stated: bool,
    /// The lock's path from the package's directory.
    pub lock_path: &'static str,
    /// The lock as it was compiled in.
    pub lock: &'static [u8],
    /// What the server needs of that lock, ready to use.
    pub released: EncodedLock,
    /// The catalogs that it includes.
    pub includes: &'static [&'static Manifest],
    /// Where this build stands among its releases.
    pub standing: &'static Standing,
}

/// A function with its arguments, or why they were refused.
pub type Bound = Result<Job, Refusal>;

/// A tool, a resource, a prompt or a URL action.
#[derive(Debug)]
pub struct Definition {
    /// The part that is under contract.
    pub declaration: &'static Declaration,
    /// The `Catalog` type of the crate that defines it.
    pub catalog: TypeId,
    /// The name of its Rust function.
    pub function: &'static str,
    /// A name to display.
    pub title: Option<&'static str>,
    /// Its doc comment.
    pub description: &'static str,
    /// The scope that a caller must hold.
    pub scope: Option<&'static str>,
    /// How long a use may take.
    pub timeout: Option<Duration>,
    /// Every parameter of the function, in the order of the slots that `bind` offers.
    pub parameters: &'static [ParameterInfo],
    /// The schema of a structured result, before any wrapping.
    pub output_schema: fn(&mut SchemaGenerator) -> Option<Schema>,
    /// Reads the arguments into the function's own types.
    pub bind: fn(&mut Arguments<'_>, &Context) -> Bound,
}

inventory::collect!(Definition);

impl Definition {
    /// What tells it from every other item.
    pub(crate) fn key(&self) -> (Kind, &'static str) {
        (self.declaration.kind, self.declaration.kind.identity(self.declaration.name))
    }
}

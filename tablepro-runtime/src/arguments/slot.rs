//! The places that a tool's parameters are read into.

use serde::de::DeserializeOwned;

use super::reader::{Reader, Stop};

/// Where one parameter's value goes. As a trait object, it keeps the code that fills it from being generic.
pub trait Slot {
    /// Reads the next value into the slot.
    fn fill(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop>;
}

/// The slot of a parameter that the caller sends.
pub struct Argument<T>(Option<T>);

/// The slot of a parameter that the server supplies.
#[derive(Default)]
pub struct Injected;

impl<T> Argument<T> {
    /// The value, unless the argument was absent or null.
    #[inline]
    pub fn into_inner(self) -> Option<T> {
        self.0
    }
}

impl<T> Default for Argument<T> {
    #[inline]
    fn default() -> Self {
        Self(None)
    }
}

impl<T: DeserializeOwned> Slot for Argument<T> {
    fn fill(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop> {
        self.0 = Some(T::deserialize(reader)?);
        Ok(())
    }
}

impl Slot for Injected {
    fn fill(&mut self, _: &mut Reader<'_>) -> Result<(), Stop> {
        unreachable!("an injected parameter is no field of the input")
    }
}

//! Values that outlive a call, found by their type.

use std::any::{Any, TypeId};
use std::ops::Deref;
use std::sync::Arc;

/// A shared value of the application's. As a parameter it is injected, and is no part of the schema.
#[derive(Debug)]
pub struct State<T>(Arc<T>);

impl<T> State<T> {
    /// Wraps a value, to call a tool as an ordinary function.
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> From<Arc<T>> for State<T> {
    fn from(value: Arc<T>) -> Self {
        Self(value)
    }
}

impl<T> Clone for State<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Deref for State<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// At most one value of each type. There are only ever a few, so a list is quicker than a map.
#[derive(Default)]
pub(crate) struct States(Vec<(TypeId, Arc<dyn Any + Send + Sync>)>);

impl States {
    pub(crate) fn insert<T: Any + Send + Sync>(&mut self, state: State<T>) {
        self.0.retain(|(id, _)| *id != TypeId::of::<T>());
        self.0.push((TypeId::of::<T>(), state.0));
    }

    pub(crate) fn contains(&self, wanted: TypeId) -> bool {
        self.0.iter().any(|(id, _)| *id == wanted)
    }

    pub(crate) fn get<T: Any + Send + Sync>(&self) -> Option<State<T>> {
        let (_, value) = self.0.iter().find(|(id, _)| *id == TypeId::of::<T>())?;
        Arc::clone(value).downcast().ok().map(State)
    }

    pub(crate) fn get_or_default<T: Any + Send + Sync + Default>(&mut self) -> State<T> {
        self.get().unwrap_or_else(|| {
            let state = State::new(T::default());
            self.insert(state.clone());
            state
        })
    }
}

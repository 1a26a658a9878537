//! Who is on the other end: the authenticated [`Caller`], and the [`Client`] program that speaks for them.

use std::any::Any;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;

/// An authenticated identity and what it may do.
///
/// A call on stdio, or on HTTP without authentication, has no caller and passes every scope check.
#[derive(Clone, Debug)]
pub struct Caller {
    id: String,
    name: Option<String>,
    scopes: Vec<String>,
    data: Option<Arc<dyn Any + Send + Sync>>,
}

impl Caller {
    /// A caller with no scopes. The id goes in the activity log, so it must never be the token itself.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), name: None, scopes: Vec::new(), data: None }
    }

    /// Gives it a name for people to read.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Grants it these scopes too.
    #[must_use]
    pub fn with_scopes(mut self, scopes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.scopes.extend(scopes.into_iter().map(Into::into));
        self
    }

    /// Attaches whatever else the application knows of it, such as a token's claims.
    #[must_use]
    pub fn with_data(self, data: impl Any + Send + Sync) -> Self {
        Self { data: Some(Arc::new(data)), ..self }
    }

    /// What tells it from every other caller.
    #[must_use]
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its name for people to read.
    #[must_use]
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its scopes.
    #[must_use]
    pub fn scopes(&self) -> &[String] {
        &self.scopes
    }

    /// Whether it was granted `scope`.
    #[must_use]
    pub fn has_scope(&self, scope: &str) -> bool {
        self.scopes.iter().any(|granted| granted == scope)
    }

    /// What [`Caller::with_data`] attached, if it is a `T`.
    #[must_use]
    pub fn data<T: Any>(&self) -> Option<&T> {
        self.data.as_deref()?.downcast_ref()
    }
}

/// What the client program says of itself. Nothing vouches for it.
#[derive(Clone, Debug, Default)]
pub struct Client {
    identity: Identity,
    capabilities: Capabilities,
}

#[derive(Clone, Debug, Default, Deserialize)]
struct Identity {
    name: Option<String>,
    version: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
struct Capabilities {
    elicitation: Option<Modes>,
    sampling: Option<IgnoredAny>,
    roots: Option<IgnoredAny>,
}

#[derive(Clone, Debug, Deserialize)]
struct Modes {
    form: Option<IgnoredAny>,
    url: Option<IgnoredAny>,
}

/// A session keeps the client's name, and each log entry repeats it.
const NAME_BYTES: usize = 128;

impl Client {
    /// Reads the JSON of `clientInfo` and of the capabilities. What makes no sense counts as not said.
    pub(crate) fn read(identity: Option<&str>, capabilities: Option<&str>) -> Self {
        let mut identity: Identity = identity.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
        for text in [&mut identity.name, &mut identity.version].into_iter().flatten() {
            text.truncate(text.floor_char_boundary(NAME_BYTES));
            text.shrink_to_fit();
        }
        Self {
            identity,
            capabilities: capabilities.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default(),
        }
    }

    /// Its name, such as `claude-code`.
    #[must_use]
    pub fn name(&self) -> Option<&str> {
        self.identity.name.as_deref()
    }

    /// Its version.
    #[must_use]
    pub fn version(&self) -> Option<&str> {
        self.identity.version.as_deref()
    }

    /// Whether it can show its user a form.
    #[must_use]
    pub fn can_elicit(&self) -> bool {
        // A client that names no mode means forms.
        self.capabilities.elicitation.as_ref().is_some_and(|modes| modes.form.is_some() || modes.url.is_none())
    }

    /// Whether it can send its user to a URL.
    #[must_use]
    pub fn can_elicit_url(&self) -> bool {
        self.capabilities.elicitation.as_ref().is_some_and(|modes| modes.url.is_some())
    }

    /// Whether it can ask its model for a message.
    #[must_use]
    pub fn can_sample(&self) -> bool {
        self.capabilities.sampling.is_some()
    }

    /// Whether it can list its roots.
    #[must_use]
    pub fn can_list_roots(&self) -> bool {
        self.capabilities.roots.is_some()
    }
}

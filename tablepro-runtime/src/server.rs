//! The builder of a server. Its command-line methods are in `commands`.

use std::any::Any;
use std::sync::Arc;

use serde_json::json;

use crate::commands::CommandLine;
use crate::definition::Catalog;
use crate::registry::Registry;
use crate::settings::{Capability, Limits, Settings};
use crate::signature::Source;
use crate::{ActivitySink, Call, CallError, Completion, Context, Next, Outcome, Resource, Service, State, protocol};

/// An MCP server: a catalog, the state that its functions need, and options.
#[must_use = "a server does nothing until it is run or built"]
pub struct Server {
    pub(crate) registry: Result<&'static Registry, String>,
    pub(crate) settings: Settings,
    pub(crate) command_line: CommandLine,
    #[cfg(feature = "http")]
    pub(crate) http: crate::http::Http,
}

/// Why a server cannot start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildError(String);

impl Server {
    /// A server of everything in `catalog`, under its crate's name and version.
    pub fn new(catalog: impl Catalog) -> Self {
        let (registry, mut settings) = (Registry::new(catalog), Settings::default());
        if let Ok(registry) = registry {
            registry.package().clone_into(&mut settings.info.name);
            registry.version().clone_into(&mut settings.info.version);
        }
        Self {
            registry,
            settings,
            command_line: CommandLine::default(),
            #[cfg(feature = "http")]
            http: crate::http::Http::default(),
        }
    }

    /// Gives `value` to every function that takes a `State<T>`.
    pub fn state<T: Any + Send + Sync>(self, value: T) -> Self {
        self.shared_state(Arc::new(value))
    }

    /// As [`Server::state`], for a value that the application holds too.
    pub fn shared_state<T: Any + Send + Sync>(mut self, value: Arc<T>) -> Self {
        self.settings.states.insert(State::from(value));
        self
    }

    /// The name that clients see, in place of the crate's.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.settings.info.name = name.into();
        self
    }

    /// The version that clients see, in place of the crate's. The contract always follows the crate's.
    pub fn version(mut self, version: impl Into<String>) -> Self {
        self.settings.info.version = version.into();
        self
    }

    /// A name for people to read.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.settings.info.title = Some(title.into());
        self
    }

    /// What the server is for, in a line. It also heads `--help`.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.settings.info.description = Some(description.into());
        self
    }

    /// Where people can read more.
    pub fn website(mut self, url: impl Into<String>) -> Self {
        self.settings.info.website_url = Some(url.into());
        self
    }

    /// Adds an icon, as an `https:` or `data:` URL.
    pub fn icon(mut self, url: &str) -> Self {
        self.settings.info.icons.push(json!({ "src": url }));
        self
    }

    /// Advice on using the server, which clients may pass to their model.
    pub fn instructions(mut self, instructions: impl Into<String>) -> Self {
        self.settings.instructions = Some(instructions.into());
        self
    }

    /// Declares a capability that the runtime cannot see a need for. Its lists may be empty.
    pub fn declare(mut self, capability: Capability) -> Self {
        self.settings.capabilities.push(capability);
        self
    }

    /// Replaces the limits.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.settings.limits = limits;
        self
    }

    /// Sends lists in pages of this many entries. By default a list is one page, since many clients read only one.
    pub fn page_size(mut self, entries: usize) -> Self {
        self.settings.page_size = Some(entries.max(1));
        self
    }

    /// Leaves `additionalProperties: false` out of input schemas, for clients that refuse it. Unknown keys are still refused.
    pub fn open_input_schemas(mut self) -> Self {
        self.settings.schemas.closed_objects = false;
        self
    }

    /// Moves a number outside its declared range to the nearest bound, where the default is to refuse it.
    ///
    /// It is for a server that must match an API which clamps. It applies to every number of every input.
    pub fn clamp_numbers(mut self) -> Self {
        self.settings.clamps = true;
        self
    }

    /// Replaces the options of the HTTP transport.
    #[cfg(feature = "http")]
    pub fn http(mut self, options: crate::http::Http) -> Self {
        self.http = options;
        self
    }

    /// Refuses a session's requests until `notifications/initialized`, and not only until `initialize`.
    pub fn strict_handshake(mut self) -> Self {
        self.settings.strict_handshake = true;
        self
    }

    /// Keeps activity entries in `sink`, besides sending them to `tracing`.
    pub fn activity_sink(mut self, sink: impl ActivitySink) -> Self {
        self.settings.log.add(sink);
        self
    }

    /// Wraps every use that passes the scope check. The first middleware added is the outermost.
    pub fn middleware<F>(mut self, middleware: impl Fn(Call, Next) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Outcome> + Send + 'static,
    {
        self.settings.middleware.push(Box::new(move |call, next| Box::pin(middleware(call, next))));
        self
    }

    /// Has the last word on every [`CallError`], the runtime's own included. `reword` is also given the name of the
    /// item, or the name or URI that matched none.
    pub fn map_errors(mut self, reword: impl Fn(CallError, &str) -> CallError + Send + Sync + 'static) -> Self {
        self.settings.reworder = Some(Box::new(reword));
        self
    }

    /// Lists resources that exist only at run time, after the fixed ones. A `#[resource]` template reads them.
    pub fn list_resources<F>(mut self, list: impl Fn(Context) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Vec<Resource>> + Send + 'static,
    {
        self.settings.lister = Some(Box::new(move |context| Box::pin(list(context))));
        self.declare(Capability::Resources)
    }

    /// Suggests values for the arguments of prompts and resource templates. Enums and booleans need no help.
    pub fn completions<F>(mut self, complete: impl Fn(Completion, Context) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Vec<String>> + Send + 'static,
    {
        self.settings.completer = Some(Box::new(move |request, context| Box::pin(complete(request, context))));
        self.declare(Capability::Completions)
    }

    /// Runs a task for as long as `serve` does. It should end soon after [`Service::stopping`]: `serve` waits for it
    /// as it does for a call in flight.
    pub fn while_serving<F>(mut self, task: impl Fn(Service) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = ()> + Send + 'static,
    {
        self.settings.companions.push(Box::new(move |service| Box::pin(task(service))));
        self
    }

    /// Builds the server, to use it without the command line.
    ///
    /// # Errors
    /// If two items share a name, a function takes a `State<T>` that was not given, or the build only reports breaks.
    pub fn build(mut self) -> Result<Service, BuildError> {
        let registry = self.usable_registry()?;
        for entry in registry.all() {
            for parameter in entry.definition.parameters {
                if let Source::State { id, name } = &parameter.source
                    && !self.settings.states.contains(*id)
                {
                    let (function, name) = (entry.definition.function, name());
                    return Err(BuildError(format!(
                        "`{function}` takes a `State<{name}>`, but the server has none: add one with `.state(..)`"
                    )));
                }
            }
        }
        self.settings.capabilities.extend(protocol::implied_capabilities(registry));
        if self.settings.has(Capability::Subscriptions) {
            self.settings.capabilities.push(Capability::Resources);
        }
        // As a state, so that a service knows nothing of its transports.
        #[cfg(feature = "http")]
        self.settings.states.insert(State::new(self.http));
        Ok(Service::new(registry, self.settings))
    }

    pub(crate) fn usable_registry(&self) -> Result<&'static Registry, BuildError> {
        let registry = self.registry.clone().map_err(BuildError)?;
        if registry.report_only() {
            let advice = "this build skipped the contract check (TABLEPRO_REPORT=1), so it runs only `contract check`";
            return Err(BuildError(advice.to_owned()));
        }
        Ok(registry)
    }
}

impl std::fmt::Display for BuildError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for BuildError {}

//! Helpers for the tests and benchmarks of the workspace.

mod project;

pub use project::{Project, Ran, workspace};

/// Compiles and runs the Rust examples of the manual.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($module:ident: $page:literal),* $(,)?) => {$(
            #[doc = include_str!(concat!("../../docs/", $page, ".md"))]
            mod $module {}
        )*};
    }

    pages! {
        activity: "activity",
        arguments: "arguments",
        attributes: "attributes",
        cache: "cache",
        from_rmcp: "from-rmcp",
        servers: "servers",
        tutorial: "tutorial",
    }

    #[cfg(feature = "http")]
    pages! { deployment: "deployment" }
}

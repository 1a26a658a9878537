//! What `catalog!()` learns from outside the source: the package's version, its features and its lock.

use std::path::Path;
use std::{env, fs, io};

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::LitStr;
use tablepro_contract::{Lock, Version};

use crate::errors::Errors;
use crate::manifest::{self, directory};

pub struct LockFile {
    pub lock: Lock,
    pub absolute: String,
    /// From the package's directory, where it lies inside that.
    pub relative: String,
}

/// The version as written, and as it is judged.
pub fn version(stated: Option<&LitStr>, errors: &mut Errors) -> (String, Version) {
    let text = stated.map_or_else(|| env::var("CARGO_PKG_VERSION").unwrap_or_default(), LitStr::value);
    let version = text.parse().map_err(|problem| errors.add(stated, problem, "write `version = \"0.5.0\"`"));
    (text, version.unwrap_or(Version::new(0, 0, 0)))
}

pub fn lock(stated: Option<&LitStr>, errors: &mut Errors) -> Option<LockFile> {
    let name = stated.map_or("tablepro.lock".to_owned(), LitStr::value);
    // A file that cargo compiles as part of another package, as trybuild does, can only know where it is itself.
    let beside_source = stated
        .and_then(|_| std::path::absolute(proc_macro::Span::call_site().local_file()?.with_file_name(&name)).ok());
    let in_package = directory().join(&name);
    let path = beside_source.filter(|path| !in_package.exists() && path.exists()).unwrap_or(in_package);
    let problem = match fs::read(&path).map(Lock::parse) {
        Ok(Ok(lock)) => {
            let text = |path: &Path| path.to_string_lossy().into_owned();
            let relative = text(path.strip_prefix(directory()).unwrap_or(&path));
            return Some(LockFile { lock, absolute: text(&path), relative });
        }
        Ok(Err(error)) => error.to_string(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => format!(
            "is missing, and without it no break can be found\n\
             help: restore it from version control, or, if nothing is released yet, create it empty beside Cargo.toml: `touch {name}`"
        ),
        Err(error) => format!("cannot be read: {error}"),
    };
    errors.keep::<()>(Err(syn::Error::new(
        stated.map_or_else(Span::call_site, LitStr::span),
        format!("`{name}` {problem}"),
    )));
    None
}

/// Array elements that name each feature of the lock that is switched off in this build.
///
/// A feature that the package no longer declares is never off: dropping it must not excuse what went with it.
pub fn features_off(lock: &Lock) -> TokenStream {
    let lives = lock.items.iter().flat_map(|released| released.item.item().lives());
    let features: std::collections::BTreeSet<_> = lives.filter_map(|life| life.feature).collect();
    let declared = features.into_iter().filter(|feature| manifest::declares_feature(feature));
    declared.map(|feature| quote!(#[cfg(not(feature = #feature))] #feature,)).collect()
}

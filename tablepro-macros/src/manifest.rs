//! What only the package's `Cargo.toml` tells: the name that it gives the runtime, and the features that it declares.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

use toml::de::{DeTable, DeValue};

const RUNTIME: &str = "tablepro-runtime";

/// The directory of the package that is being compiled.
pub fn directory() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}

/// The name by which the package's code knows the runtime.
pub fn runtime_name() -> String {
    // Every macro asks, and an editor keeps one process for many packages and edits.
    static LAST: Mutex<Option<(String, String)>> = Mutex::new(None);
    let (text, mut last) = (read(&directory()), LAST.lock().unwrap_or_else(PoisonError::into_inner));
    last.take_if(|(known, _)| *known != text);
    let find = || (text.clone(), find_runtime(&parse(&text)).unwrap_or(RUNTIME).replace('-', "_"));
    last.get_or_insert_with(find).1.clone()
}

/// Whether the package has this feature, as an entry of `[features]` or as an optional dependency.
pub fn declares_feature(feature: &str) -> bool {
    let text = read(&directory());
    let manifest = parse(&text);
    let lists = || entries(at(&manifest, &["features"]));
    // A dependency that some feature names with `dep:` is no feature itself.
    let mut enabled = lists().filter_map(|(_, list)| list.as_array()).flat_map(|list| list.iter());
    let is_hidden = enabled.any(|entry| entry.get_ref().as_str() == Some(&format!("dep:{feature}")));
    lists().any(|(name, _)| name == feature)
        || !is_hidden && dependencies(&manifest).any(|(name, entry)| name == feature && is_set(entry, "optional"))
}

fn find_runtime<'a>(manifest: &'a DeValue<'_>) -> Option<&'a str> {
    let is_renamed = |entry: &DeValue<'_>| at(entry, &["package"]).and_then(DeValue::as_str) == Some(RUNTIME);
    if let Some((name, _)) = dependencies(manifest).find(|(name, entry)| *name == RUNTIME || is_renamed(entry)) {
        return Some(name);
    }
    let stated_root = at(manifest, &["package", "workspace"]).and_then(DeValue::as_str).unwrap_or_default();
    let root =
        directory().join(stated_root).ancestors().map(read).find(|text| parse(text).get("workspace").is_some())?;
    let root = parse(&root);
    let mut inherited = dependencies(manifest).filter(|(_, entry)| is_set(entry, "workspace")).map(|(name, _)| name);
    inherited.find(|name| at(&root, &["workspace", "dependencies", name]).is_some_and(is_renamed))
}

/// The dependencies that the package's own code can name, on any platform.
fn dependencies<'a, 'i>(manifest: &'a DeValue<'i>) -> impl Iterator<Item = (&'a str, &'a DeValue<'i>)> {
    let holders = std::iter::once(manifest).chain(entries(at(manifest, &["target"])).map(|(_, target)| target));
    holders.flat_map(|holder| ["dependencies", "dev-dependencies"].map(|table| at(holder, &[table]))).flat_map(entries)
}

fn read(directory: &Path) -> String {
    fs::read_to_string(directory.join("Cargo.toml")).unwrap_or_default()
}

fn parse(text: &str) -> DeValue<'_> {
    DeValue::Table(DeTable::parse(text).map(toml::Spanned::into_inner).unwrap_or_default())
}

fn at<'a, 'i>(value: &'a DeValue<'i>, path: &[&str]) -> Option<&'a DeValue<'i>> {
    path.iter().try_fold(value, |value, key| Some(value.get(*key)?.get_ref()))
}

fn entries<'a, 'i>(table: Option<&'a DeValue<'i>>) -> impl Iterator<Item = (&'a str, &'a DeValue<'i>)> {
    table.and_then(DeValue::as_table).into_iter().flatten().map(|(key, value)| (&**key.get_ref(), value.get_ref()))
}

fn is_set(entry: &DeValue<'_>, key: &str) -> bool {
    at(entry, &[key]).and_then(DeValue::as_bool) == Some(true)
}

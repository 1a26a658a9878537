//! The client's own URL, which is opened to tell it how its pairing ended.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value};
use url::Url;

use crate::id::Id;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
const MAX_BYTES: usize = 2048;
/// Opening one of these would run or show something, and reach no client.
const REFUSED_SCHEMES: [&str; 8] = ["about", "blob", "data", "file", "javascript", "smb", "tablepro", "vbscript"];

pub(crate) struct Redirect(Url);

impl Redirect {
    pub fn parse(text: &str) -> Result<Self, String> {
        match Url::parse(text) {
            _ if text.len() > MAX_BYTES => Err(format!("is longer than {MAX_BYTES} bytes")),
            Ok(url) if REFUSED_SCHEMES.contains(&url.scheme()) => Err(format!("cannot be a {}: URL", url.scheme())),
            // To Windows, `c:/setup.exe` is a program.
            Ok(url) if url.scheme().len() > 1 => Ok(Self(url)),
            _ => Err("is not an absolute URL".into()),
        }
    }

    /// Where the code will go, without a login that could pass for the host.
    pub fn destination(&self) -> String {
        format!(
            "{}{}",
            &self.0[..url::Position::BeforeUsername],
            &self.0[url::Position::BeforeHost..url::Position::AfterPath]
        )
    }

    pub fn approved(self, code: Id) -> String {
        self.with(&[("code", &code.to_string())])
    }

    pub fn denied(self) -> String {
        self.with(&[("error", "denied"), ("error_description", "user_denied")])
    }

    fn with(mut self, pairs: &[(&str, &str)]) -> String {
        // Raycast hands an extension nothing but `context`.
        let added = if self.0.scheme() == "raycast" {
            let context: Map<_, _> =
                pairs.iter().map(|(key, value)| ((*key).to_owned(), Value::from(*value))).collect();
            format!("context={}", utf8_percent_encode(&Value::from(context).to_string(), RESERVED))
        } else {
            pairs.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join("&")
        };
        let query = match self.0.query() {
            None | Some("") => added,
            Some(query) => format!("{query}&{added}"),
        };
        self.0.set_query(Some(&query));
        self.0.into()
    }
}

//! Talks to a server over Streamable HTTP. Headers may hold secrets, so no message repeats one and no redirect is followed.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use ureq::http::{HeaderMap, HeaderName, HeaderValue, Method, Request, Response, Uri};
use ureq::{Agent, Body};

use crate::transport::{Deadline, MOST_BYTES, Transport, answers, method, reply_to};

const SESSION: &str = "mcp-session-id";
const SHOWN_CHARACTERS: usize = 1_000;

pub struct Http {
    agent: Agent,
    url: Uri,
    headers: HeaderMap,
    deadline: Deadline,
    /// How many more bytes the server may send.
    allowance: u64,
}

impl Http {
    pub fn new<'a>(url: &str, lines: impl Iterator<Item = &'a String>, deadline: Deadline) -> Result<Self, String> {
        let url = url.parse::<Uri>().ok().filter(|url| matches!(url.scheme_str(), Some("http" | "https")));
        let url = url.ok_or("--url takes an address that starts with http:// or https://")?;
        let parse = |line: &str| {
            let (name, value) = line.split_once(':')?;
            Some((name.trim().parse::<HeaderName>().ok()?, value.trim().parse::<HeaderValue>().ok()?))
        };
        let headers =
            lines.map(|line| parse(line)).collect::<Option<_>>().ok_or("--header takes `Name: value`, on one line")?;
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds with a C compiler alone")]
        let tls = ureq::tls::TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let agent =
            Agent::config_builder().http_status_as_error(false).max_redirects(0).tls_config(tls.build()).build().into();
        Ok(Self { agent, url, headers, deadline, allowance: MOST_BYTES })
    }

    fn exchange(
        &self,
        verb: Method,
        message: Option<&Value>,
        timeout: Duration,
    ) -> Result<Response<Body>, ureq::Error> {
        let mut request =
            Request::builder().method(verb).uri(&self.url).header("accept", "application/json, text/event-stream");
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        if let Some(message) = message {
            request = request.header("content-type", "application/json");
            if message.get("method").is_some() {
                request = request.header("mcp-method", method(message));
            }
        }
        let request = request.body(message.map(Value::to_string).unwrap_or_default())?;
        self.agent.run(self.agent.configure_request(request).timeout_global(Some(timeout)).build())
    }

    /// Reads events until one is the response to `request`.
    fn read_events(&self, stream: impl BufRead, request: &Value) -> Result<Option<Value>, ureq::Error> {
        let mut data = String::new();
        for line in stream.lines().chain([Ok(String::new())]) {
            let line = line?;
            if let Some(more) = line.trim_start_matches('\u{feff}').strip_prefix("data:") {
                data.extend([more, "\n"]);
            } else if line.is_empty() {
                let message = serde_json::from_str(&std::mem::take(&mut data)).unwrap_or_default();
                if answers(&message, request) {
                    return Ok(Some(message));
                }
                if let (Some(reply), Ok(left)) = (reply_to(&message), self.deadline.left(request)) {
                    self.exchange(Method::POST, Some(&reply), left)?;
                }
            }
        }
        Ok(None)
    }

    fn failed(&self, error: &ureq::Error, request: &Value) -> String {
        match error {
            ureq::Error::Timeout(_) => self.deadline.missed(request),
            error => format!("`{}` to {} failed: {error}", method(request), self.url.host().unwrap_or_default()),
        }
    }
}

impl Transport for Http {
    fn send(&mut self, request: &Value, revision: Option<&str>) -> Result<Option<Value>, String> {
        if let Some(revision) = revision.and_then(|revision| revision.parse().ok()) {
            self.headers.insert("mcp-protocol-version", revision);
        }
        let response = self.exchange(Method::POST, Some(request), self.deadline.left(request)?);
        let (head, body) = response.map_err(|error| self.failed(&error, request))?.into_parts();
        if let Some(session) = head.headers.get(SESSION).filter(|_| head.status.is_success()) {
            self.headers.insert(SESSION, session.clone());
        }
        if head.status.is_success() && request.get("id").is_none() {
            return Ok(None);
        }

        let is_stream = body.mime_type().is_some_and(|mime| mime.eq_ignore_ascii_case("text/event-stream"));
        let (mut reader, mut bytes) = (BufReader::new(body.into_reader()).take(self.allowance), Vec::new());
        let message = if is_stream {
            self.read_events(&mut reader, request)
        } else {
            io::copy(&mut reader, &mut bytes).map(|_| serde_json::from_slice(&bytes).ok()).map_err(ureq::Error::from)
        };
        self.allowance = reader.limit();
        // A server without the handshake refuses it with 400 or 404, and a JSON-RPC error that the caller must see.
        let may_hold_answer = head.status.is_success() || matches!(head.status.as_u16(), 400 | 404);
        match message.map_err(|error| self.failed(&error, request))? {
            _ if self.allowance == 0 => Err(format!("the server sent more than {} MiB", MOST_BYTES >> 20)),
            Some(message) if may_hold_answer && request.get("id").is_some() && answers(&message, request) => {
                Ok(Some(message))
            }
            _ => {
                let advice = match head.status.as_u16() {
                    300..=399 => "\nhelp: redirects are not followed; give the final address",
                    401 | 403 => "\nhelp: pass credentials with --header \"Authorization: Bearer …\"",
                    _ => "",
                };
                let body: String = String::from_utf8_lossy(bytes.trim_ascii()).chars().take(SHOWN_CHARACTERS).collect();
                let said = if body.is_empty() { String::new() } else { format!("\nthe server said: {body}") };
                Err(format!("`{}` got HTTP {} and no result{said}{advice}", method(request), head.status))
            }
        }
    }
}

impl Drop for Http {
    /// Ends the session as a courtesy: the snapshot stands whether or not the server agrees.
    fn drop(&mut self) {
        if self.headers.contains_key(SESSION) {
            _ = self.exchange(Method::DELETE, None, Duration::from_secs(1));
        }
    }
}

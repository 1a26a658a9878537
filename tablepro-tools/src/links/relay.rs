//! Both ends of the internal route that takes a link to the running server. It is not under contract.
//!
//! The route only opens the link. Its questions go to the desk like any others, so its secret approves nothing.

use std::io;

use serde_json::json;
use tablepro_runtime::Service;
use tablepro_runtime::http::{Bytes, Request, StatusCode};

use super::opening::{Report, open_here};
use crate::gate::{Gate, state};
use crate::handshake::Handshake;
use crate::secret;
use crate::threads::blocking;

pub(crate) const PATH: &str = "/v1/internal/open";

/// Has the server open a link, and waits for as long as its person takes.
pub(crate) async fn send(server: Handshake, link: &str) -> io::Result<Report> {
    let (link, url) = (link.to_owned(), server.url(PATH));
    let reply = blocking(move || {
        let request = ureq::post(server.url(PATH)).config().proxy(None).max_redirects(0).build();
        request.header("Authorization", format!("Bearer {}", server.link_secret)).send(link)?.body_mut().read_json()
    });
    reply.await.map_err(|error| io::Error::other(format!("the running server did not answer at {url}: {error}")))
}

/// The status and the JSON that answer [`send`].
pub(crate) async fn receive(service: &Service, request: &Request<Bytes>) -> (StatusCode, String) {
    let gate = state::<Gate>(service);
    if !gate.handshake.get().is_some_and(|own| secret::is_borne(request.headers(), &own.link_secret)) {
        return (StatusCode::FORBIDDEN, json!({ "error": "forbidden" }).to_string());
    }
    let report = open_here(service, &String::from_utf8_lossy(request.body())).await;
    // Whoever ran `open` may look at the log next.
    let service = service.clone();
    blocking(move || service.flush_activity()).await;
    (StatusCode::OK, json!(report).to_string())
}

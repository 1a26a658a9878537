//! What `serve --http` is in TablePro's terms: its address, origins, tokens and routes, and its handshake file.

mod authentication;
mod exchange;
mod lockout;

use std::net::Ipv4Addr;
use std::time::Duration;

use serde_json::json;
use tablepro_runtime::http::header::{ALLOW, CACHE_CONTROL, CONTENT_TYPE, HeaderValue};
use tablepro_runtime::http::{Body, Bytes, Endpoint, Http, HttpLimits, Method, Request, Response, StatusCode};
use tablepro_runtime::{Activity, Level};

use self::authentication::{TokenAuthenticator, keep_enforcing_revocations};
use crate::gate::{Gate, state};
use crate::handshake::Handshake;
use crate::links::relay;

const ORIGIN_HOSTS: [&str; 4] = ["localhost", "127.0.0.1", "claude.ai", "app.cursor.com"];

pub(crate) fn options(gate: &Gate, asks_for_tokens: bool) -> Http {
    let http = Http::new()
        .default_address((Ipv4Addr::LOCALHOST, 23508))
        .fallback_ports(51000..=52000)
        .limits(HttpLimits { session_idle: Duration::from_secs(900), ..HttpLimits::default() })
        .cors_route(exchange::PATH, async |request: Request<Bytes>, endpoint: Endpoint| {
            post(exchange::PATH, &request, exchange::respond(endpoint.service(), request.body())).await
        })
        .route(relay::PATH, async |request: Request<Bytes>, endpoint: Endpoint| {
            post(relay::PATH, &request, relay::receive(endpoint.service(), &request)).await
        })
        .cors_route("/", async |_, _| not_found())
        .while_listening(move |endpoint| attend(endpoint, asks_for_tokens));
    let origins = ORIGIN_HOSTS.iter().flat_map(|host| ["http", "https"].map(|scheme| format!("{scheme}://{host}:*")));
    // Without tokens, an allowed site could use every connection.
    if asks_for_tokens {
        origins
            .fold(http, |http, origin| http.allow_origin(&origin))
            .authenticator(TokenAuthenticator::new(gate.tokens.clone()))
    } else {
        http
    }
}

/// Lets `answer` run only for a POST to exactly `path`.
async fn post(
    path: &str,
    request: &Request<Bytes>,
    answer: impl Future<Output = (StatusCode, String)>,
) -> Response<Body> {
    if request.uri().path() != path {
        return not_found();
    }
    if request.method() != Method::POST {
        let mut response = refusal(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", "Use POST");
        response.headers_mut().insert(ALLOW, HeaderValue::from_static("POST"));
        return response;
    }
    let (status, body) = answer.await;
    json_response(status, body)
}

fn not_found() -> Response<Body> {
    refusal(StatusCode::NOT_FOUND, "not_found", "MCP is served at /mcp")
}

fn refusal(status: StatusCode, error: &str, description: &str) -> Response<Body> {
    json_response(status, json!({ "error": error, "error_description": description }).to_string())
}

fn json_response(status: StatusCode, body: String) -> Response<Body> {
    let mut response = Response::new(Body::from(body));
    *response.status_mut() = status;
    let headers = [(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-store")];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// What a server does beside answering, until it stops.
async fn attend(endpoint: Endpoint, asks_for_tokens: bool) {
    let (service, Some(address)) = (endpoint.service(), endpoint.address()) else { return };
    let gate = state::<Gate>(service);
    let own = gate.handshake.get_or_init(|| Handshake::new(address));
    let publishing = async {
        let Err(error) = own.keep_published(&gate.home).await;
        tracing::error!(%error, "cannot write mcp-handshake.json, so links will not reach this server");
    };
    let guarding = async {
        if !asks_for_tokens {
            let details = "Every program on this machine gets in, with every scope";
            return service
                .record(&Activity::new("auth", "auth.anonymousLoopback").level(Level::Warn).details(details));
        }
        if gate.tokens.list().await.is_ok_and(|tokens| tokens.is_empty()) {
            eprintln!("Clients need a token. Create one with: tablepro-mcp tokens create NAME");
        }
        keep_enforcing_revocations(&endpoint).await;
    };
    let mut working = std::pin::pin!(async { tokio::join!(publishing, guarding) });
    tokio::select! {
        _ = &mut working => {}
        () = service.stopping() => {}
    }
    // While the file is still held, since only then does it read as this server's.
    own.withdraw(&gate.home).unwrap_or_else(|error| tracing::warn!(%error, "cannot remove mcp-handshake.json"));
}

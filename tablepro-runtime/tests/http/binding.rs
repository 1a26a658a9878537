//! Which address is listened on.

use std::io::ErrorKind;
use std::net::TcpListener;

use tablepro_runtime::http::{Endpoint, Http};

use crate::catalog::{server, tokens};

fn endpoint(options: Http) -> Endpoint {
    Endpoint::new(&server(options).build().unwrap())
}

#[tokio::test]
async fn only_a_server_that_authenticates_may_listen_beyond_loopback() {
    let everywhere = "0.0.0.0:0".parse().unwrap();
    assert_eq!(endpoint(Http::new()).bind(Some(everywhere)).unwrap_err().kind(), ErrorKind::PermissionDenied);
    let listener = endpoint(tokens()).bind(Some(everywhere)).unwrap();
    assert_eq!(endpoint(Http::new()).serve(listener).await.unwrap_err().kind(), ErrorKind::PermissionDenied);
}

#[tokio::test]
async fn only_the_default_address_falls_back_to_another_port() {
    let holder = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = holder.local_addr().unwrap();
    let endpoint = endpoint(Http::new().default_address(taken).fallback_ports(0..=0));
    assert_ne!(endpoint.bind(None).unwrap().local_addr().unwrap(), taken);
    assert_eq!(endpoint.bind(Some(taken)).unwrap_err().kind(), ErrorKind::AddrInUse);
}

//! Pairing as a client does it, and each way in which it fails. A code's expiry is tested beside the exchange.

use serde_json::{Value, json};

use crate::support::{CHALLENGE, Machine, VERIFIER, assert_forbidden, column, encode, pair_link, request};

const CALLBACK: &str = "myapp://paired";

fn code_of(redirect: &str) -> &str {
    redirect.split_once("code=").unwrap().1
}

/// Approves a pairing, and gives its code.
fn approve(machine: &Machine, client: &str, more: &str) -> String {
    code_of(&machine.output(&["open", "--yes", &pair_link(client, CALLBACK, more)])).to_owned()
}

fn newest_token(machine: &Machine) -> Value {
    machine.json(&["tokens", "list", "--json"])[0].take()
}

#[test]
fn client_pairs_calls_is_refused_beyond_its_scope_and_is_locked_out_once_revoked() {
    let machine = Machine::new();
    let (id, server) = (machine.save_open("shop"), machine.serve(&[]));
    let code = approve(&machine, "My Client", "");
    let reply = server.exchange(&code, VERIFIER);
    assert_eq!((reply.status, reply.header("Cache-Control")), (200, "no-store"));
    let token = reply.body["token"].as_str().unwrap();
    assert_eq!(reply.body, json!({ "token": token }));

    let session = server.session(token);
    assert_eq!(session.query(&id, "SELECT count(*) FROM t")["result"]["structuredContent"]["rows"], json!([["250"]]));
    assert_forbidden(&session.query(&id, "DELETE FROM t WHERE id = 1"), "lacks tools:write");
    assert_forbidden(&session.call("disconnect", json!({ "connection_id": id })), "requires additional scopes");

    machine.output(&["tokens", "revoke", "My Client"]);
    let statuses: Vec<_> = (0..6).map(|_| session.request("ping", json!({})).status).collect();
    assert_eq!(statuses, [401, 401, 401, 401, 429, 429]);

    assert_eq!(machine.logged("pairing.exchange", "success")["caller_name"], "My Client");
    machine.logged("auth.rateLimited", "rateLimited");
    for secret in [token, &code, VERIFIER] {
        assert_eq!(machine.files_with(secret).len(), 0);
    }
}

#[test]
fn each_bad_exchange_has_its_status_and_words_and_spends_nothing() {
    let machine = Machine::new();
    let server = machine.serve(&[]);
    let code = approve(&machine, "a", "");
    let body = |code: &str, verifier: &str| json!({ "code": code, "code_verifier": verifier }).to_string();
    for (body, status, error) in [
        (String::new(), 400, "Invalid JSON body"),
        ("{".into(), 400, "Invalid JSON body"),
        (json!({ "code": code }).to_string(), 400, "Invalid JSON body"),
        (json!({ "code": 1, "code_verifier": VERIFIER }).to_string(), 400, "Invalid JSON body"),
        (json!([code, VERIFIER]).to_string(), 400, "Invalid JSON body"),
        (body("", VERIFIER), 400, "Missing code or code_verifier"),
        (body(&code, ""), 400, "Missing code or code_verifier"),
        (body(&"a".repeat(1025), VERIFIER), 400, "Field exceeds size limit"),
        (body(&code, &"é".repeat(513)), 400, "Field exceeds size limit"),
        (body(&code, &"a".repeat(1024)), 403, "Challenge mismatch"),
        (body(&code, CHALLENGE), 403, "Challenge mismatch"),
        (body(&code, &format!("x&code_verifier={VERIFIER}")), 403, "Challenge mismatch"),
        (body("00000000-0000-4000-8000-000000000000", VERIFIER), 404, "Pairing code not found"),
        (body("nonsense", VERIFIER), 404, "Pairing code not found"),
    ] {
        let reply = server.exchange_raw(&body);
        assert_eq!((reply.status, reply.body), (status, json!({ "error": error })), "{body}");
    }
    assert_eq!(request("GET", &format!("{}/v1/integrations/exchange", server.origin), &[], "").status, 405);
    assert_eq!(machine.logged("pairing.exchange", "denied")["details"], "Invalid JSON body");

    assert_eq!(server.exchange(&code, VERIFIER).status, 200);
    assert_eq!(server.exchange(&code, VERIFIER).body, json!({ "error": "Pairing code not found" }));
}

#[test]
fn of_simultaneous_exchanges_only_one_gets_the_token() {
    let machine = Machine::new();
    let server = machine.serve(&[]);
    let code = approve(&machine, "a", "");
    let mut statuses = std::thread::scope(|threads| {
        [(); 4].map(|()| threads.spawn(|| server.exchange(&code, VERIFIER).status)).map(|thread| thread.join().unwrap())
    });
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 404, 404, 404]);
}

#[test]
fn bad_pair_links_are_refused_before_a_server_starts() {
    let machine = Machine::new();
    let link = |query: &str| format!("tablepro://integrations/pair?{query}");
    for (link, message) in [
        (link(&format!("challenge={CHALLENGE}&redirect=app:x")), "error: Missing required parameter: client"),
        (link("client=a&redirect=app:x"), "error: Missing required parameter: challenge"),
        (link(&format!("client=a&challenge={CHALLENGE}")), "error: Missing required parameter: redirect"),
        (pair_link("", CALLBACK, ""), "error: Missing required parameter: client"),
        (pair_link("a\nApprove?", CALLBACK, ""), "client must have 1 to 100 printable characters"),
        (link(&format!("client=a&challenge={CHALLENGE}=&redirect=app:x")), "challenge must be a SHA-256 hash"),
        (pair_link("a", "/paired", ""), "redirect is not an absolute URL"),
        (pair_link("a", "JavaScript:alert(1)", ""), "redirect cannot be a javascript: URL"),
        (pair_link("a", "file:///tmp/a", ""), "redirect cannot be a file: URL"),
    ] {
        machine.run(&["open", "--yes", &link]).fails_with(message);
    }
    assert_eq!(machine.handshake(), None);
}

#[test]
fn answer_joins_the_redirects_own_query_or_goes_in_raycasts_context() {
    let machine = Machine::new();
    let (server, console) = (machine.serve(&[]), machine.console());
    let redirect = machine.output(&["open", "--yes", &pair_link("a", "http://127.0.0.1:9/done?state=a%20b+c#top", "")]);
    let code =
        redirect.strip_prefix("http://127.0.0.1:9/done?state=a%20b+c&code=").unwrap().strip_suffix("#top").unwrap();
    assert_eq!(server.exchange(code, VERIFIER).status, 200);

    let raycast = "raycast://extensions/a/pair";
    let context = |redirect: &str| -> Value {
        let encoded = redirect.strip_prefix("raycast://extensions/a/pair?context=").unwrap();
        serde_json::from_str(&percent_encoding::percent_decode_str(encoded).decode_utf8().unwrap()).unwrap()
    };
    let approved = context(&machine.output(&["open", "--yes", &pair_link("a", raycast, "")]));
    assert_eq!(server.exchange(approved["code"].as_str().unwrap(), VERIFIER).status, 200);

    let deny = |redirect| {
        let opening = machine.start(&["open", &pair_link("a", redirect, "")]);
        console.answer(json!({ "approved": false }));
        let run = opening.finish();
        run.fails_with("User denied");
        run.stdout
    };
    assert_eq!(deny(CALLBACK), "myapp://paired?error=denied&error_description=user_denied");
    assert_eq!(context(&deny(raycast)), json!({ "error": "denied", "error_description": "user_denied" }));
    assert_eq!(column(&machine.json(&["tokens", "list", "--json"]), "status"), ["active", "revoked"]);
}

#[test]
fn link_asks_for_the_highest_scope_and_the_valid_connections_that_it_names() {
    let machine = Machine::new();
    let (id, _server) = (machine.save_open("shop"), machine.serve(&[]));
    for (scopes, granted) in [
        ("", "readOnly"),
        ("root", "readOnly"),
        ("READ_WRITE", "readWrite"),
        ("readOnly,full,read-write", "fullAccess"),
    ] {
        approve(&machine, "a", &format!("&scopes={scopes}"));
        assert_eq!(newest_token(&machine)["scope"], granted);
    }
    approve(&machine, "a", &format!("&connection-ids={}", encode(&format!("nonsense, {}", id.to_lowercase()))));
    assert_eq!(newest_token(&machine)["connections"], json!([id]));
}

#[test]
fn person_may_give_less_than_the_link_asks_for() {
    let machine = Machine::new();
    let (id, _server, console) = (machine.save_open("shop"), machine.serve(&[]), machine.console());
    let opening = machine.start(&["open", &pair_link("a", "https://good.example@other.example/x?y", "&scopes=full")]);
    let terms = json!({ "scope": "readOnly", "connections": [id], "seconds": 86_400 });
    let question = console.answer(json!({ "approved": true, "terms": terms }));
    assert_eq!(question["facts"], json!([["Sent to", "https://other.example/x"]]));
    assert_eq!(question["offer"]["terms"]["scope"], "fullAccess");
    opening.finish().success();
    let token = newest_token(&machine);
    assert_eq!([&token["scope"], &token["connections"]], [&terms["scope"], &terms["connections"]]);
    assert!(token["expires"].is_string());
}

#[test]
fn pairing_with_no_one_to_ask_is_refused_and_says_how() {
    let machine = Machine::new();
    let _server = machine.serve(&[]);
    approve(&machine, "a", "");
    let run = machine.run(&["open", &pair_link("a", CALLBACK, "")]);
    run.fails_with("while `tablepro-mcp console` is running, or pass --yes");
    assert_eq!(run.stdout, "");
    assert_eq!(column(&machine.json(&["tokens", "list", "--json"]), "status"), ["active"]);
}

#[test]
fn fifty_first_pending_pairing_is_refused_and_revokes_nothing() {
    let machine = Machine::new();
    let server = machine.serve(&[]);
    let codes: Vec<_> = (0..50).map(|number| approve(&machine, &number.to_string(), "")).collect();
    machine.run(&["open", "--yes", &pair_link("0", CALLBACK, "")]).fails_with("Too many pairings are pending");
    server.session(server.exchange(&codes[0], VERIFIER).body["token"].as_str().unwrap());
    approve(&machine, "one more", "");
}

//! Asks a server of any revision for every page of its lists, and sorts them so that two snapshots diff well.

use std::collections::HashSet;

use serde_json::{Value, json};
use tablepro_contract::catalog::{LISTS, List, SNAPSHOT_FORMAT};

use crate::transport::{METHOD_NOT_FOUND, Transport};

/// The newest revision that opens with a handshake, and the first that does not.
const HANDSHAKE_REVISION: &str = "2025-11-25";
const STATELESS_REVISION: &str = "2026-07-28";
const META: &str = "io.modelcontextprotocol/";

struct Client<'t> {
    transport: &'t mut dyn Transport,
    revision: Option<String>,
    next_id: u64,
}

pub fn take(transport: &mut dyn Transport) -> Result<Value, String> {
    let mut client = Client { transport, revision: None, next_id: 0 };
    let opening = client.open()?;
    let info = opening.get("serverInfo").unwrap_or(&opening["_meta"][format!("{META}serverInfo")]);
    let mut snapshot =
        json!({ "snapshot": SNAPSHOT_FORMAT, "server": { "name": info["name"], "version": info["version"] } });
    for list in LISTS {
        let capability = list.method.split('/').next().unwrap_or_default();
        snapshot[list.key] = client.list(list, !opening["capabilities"][capability].is_null())?.into();
    }
    snapshot.sort_all_objects();
    Ok(snapshot)
}

impl Client<'_> {
    /// The handshake comes first, since an old server may not survive anything else and a new one only refuses it.
    fn open(&mut self) -> Result<Value, String> {
        let parameters =
            json!({ "protocolVersion": HANDSHAKE_REVISION, "capabilities": {}, "clientInfo": client_info() });
        let refusal = match self.request("initialize", parameters)? {
            Ok(opening) => {
                self.revision = Some(opening["protocolVersion"].as_str().unwrap_or(HANDSHAKE_REVISION).to_owned());
                let initialized = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
                self.transport.send(&initialized, self.revision.as_deref())?;
                return Ok(opening);
            }
            Err(error) => refused("initialize", &error),
        };
        self.revision = Some(STATELESS_REVISION.to_owned());
        let opening = self.request("server/discover", json!({}));
        opening
            .and_then(|opening| opening.map_err(|error| refused("server/discover", &error)))
            .map_err(|error| format!("{refusal}\nand then {error}"))
    }

    fn list(&mut self, list: List, is_declared: bool) -> Result<Vec<Value>, String> {
        let (mut entries, mut cursors, mut parameters) = (Vec::new(), HashSet::new(), json!({}));
        // Some servers have tools and forget to say so.
        if !is_declared && list.key != "tools" {
            return Ok(entries);
        }
        loop {
            // Many that have resources know nothing of templates.
            let may_be_missing = cursors.is_empty() && (!is_declared || list.key != "tools");
            let mut page = match self.request(list.method, parameters)? {
                Ok(page) => page,
                Err(error) if may_be_missing && error["code"] == METHOD_NOT_FOUND => break,
                Err(error) => return Err(refused(list.method, &error)),
            };
            match page.get_mut(list.key).map(Value::take) {
                Some(Value::Array(listed)) => entries.extend(listed),
                Some(Value::Null) => {}
                _ => return Err(format!("the answer to `{}` has no array `{}`", list.method, list.key)),
            }
            let Some(cursor) = page["nextCursor"].as_str() else { break };
            if !cursors.insert(cursor.to_owned()) {
                // An empty cursor is valid, but servers also write one to say that there is no more.
                if cursor.is_empty() {
                    break;
                }
                return Err(format!("the pages of `{}` never end: the cursor `{cursor}` came twice", list.method));
            }
            parameters = json!({ "cursor": cursor });
        }
        entries.sort_by(|one, other| one[list.name].as_str().cmp(&other[list.name].as_str()));
        entries.dedup();
        Ok(entries)
    }

    /// The result, or the server's error.
    fn request(&mut self, method: &str, mut parameters: Value) -> Result<Result<Value, Value>, String> {
        if self.revision.as_deref() == Some(STATELESS_REVISION) {
            let meta = [
                ("protocolVersion", json!(STATELESS_REVISION)),
                ("clientCapabilities", json!({})),
                ("clientInfo", client_info()),
            ];
            parameters["_meta"] = meta.into_iter().map(|(key, value)| (format!("{META}{key}"), value)).collect();
        }
        self.next_id += 1;
        let request = json!({ "jsonrpc": "2.0", "id": self.next_id, "method": method, "params": parameters });
        let response = self.transport.send(&request, self.revision.as_deref())?;
        let mut response = response.ok_or_else(|| format!("the server did not answer `{method}`"))?;
        Ok(if response["error"].is_object() { Err(response["error"].take()) } else { Ok(response["result"].take()) })
    }
}

fn client_info() -> Value {
    json!({ "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION") })
}

fn refused(method: &str, error: &Value) -> String {
    format!("the server refused `{method}`: {} ({})", error["message"].as_str().unwrap_or_default(), error["code"])
}

//! Cache IDs.

use std::time::Duration;

use serde_json::json;
use tablepro_runtime::prelude::*;
use tablepro_runtime::{Cache, CacheRefusal, TestReply};

catalog!(lock = "tests/cache/tablepro.lock");
tablepro_runtime::cache_tool!();

#[tool]
fn put_aside(cache: State<Cache>, context: Context, bytes: usize) -> Result<String, CacheRefusal> {
    cache.put(&context, &json!({ "rows": ["x".repeat(bytes)] }))
}

fn client(cache: Cache) -> TestClient {
    TestClient::new(Server::new(Catalog).state(cache))
}

async fn put(client: &TestClient, bytes: usize) -> String {
    client.call("put_aside", json!({ "bytes": bytes })).await.text()
}

async fn get(client: &TestClient, id: &str) -> TestReply {
    client.call("cache-get-details", json!({ "id": id })).await
}

#[tokio::test]
async fn an_id_gives_the_value_or_a_part_of_it() {
    let client = client(Cache::default());
    let id = put(&client, 2).await;
    assert_eq!(get(&client, &id).await.structured(), &json!({ "value": { "rows": ["xx"] } }));
    let part = async |pointer| client.call("cache-get-details", json!({ "id": id, "pointer": pointer })).await;
    assert_eq!(part("/rows/0").await.structured(), &json!({ "value": "xx" }));
    assert_eq!(part("/rows/1").await.error_code(), Some("UNKNOWN_CACHE_POINTER"));
}

#[tokio::test]
async fn another_sessions_id_is_like_one_that_never_existed() {
    let client = client(Cache::default());
    let (id, other) = (put(&client, 1).await, client.another());
    let foreign = get(&other, &id).await;
    assert_eq!(foreign.error_code(), Some("UNKNOWN_CACHE_ID"));
    assert_eq!(foreign.text(), get(&other, "cache_0").await.text());
}

#[tokio::test]
async fn a_value_expires() {
    let client = client(Cache::new(1 << 20, Duration::ZERO));
    assert_eq!(get(&client, &put(&client, 1).await).await.error_code(), Some("UNKNOWN_CACHE_ID"));
}

#[tokio::test]
async fn the_session_that_holds_the_most_makes_room() {
    let modest = client(Cache::new(10_000, Duration::MAX));
    let greedy = modest.another();
    let oldest = put(&modest, 1000).await;
    let ids = [put(&greedy, 3000).await, put(&greedy, 3000).await, put(&greedy, 3000).await];
    assert!(!get(&modest, &oldest).await.is_error());
    assert!(get(&greedy, &ids[0]).await.is_error() && !get(&greedy, &ids[1]).await.is_error());
    let too_large = greedy.call("put_aside", json!({ "bytes": 10_000 })).await;
    assert_eq!(too_large.error_code(), Some("TOO_LARGE_TO_CACHE"));
    assert!(!get(&greedy, &ids[2]).await.is_error());
}

// The items that `format_1.lock` records. Neither file may change.

#[derive(Default, Deserialize, JsonSchema, Contract)]
#[serde(rename_all = "snake_case")]
enum Order {
    #[default]
    Title,
    #[serde(alias = "date")]
    Year,
    #[contract(deprecated_by = Title)]
    Name,
}

#[derive(Deserialize, JsonSchema, Contract)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Edit {
    Rename { title: String },
    Shelve { place: (u8, char), near: Option<Vec<Vec<Vec<Vec<Vec<i8>>>>>> },
    Drop,
}

#[derive(Default, Serialize, JsonSchema)]
struct Cover {
    width: u16,
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Book {
    id: String,
    #[contract(will_break = "becomes a list")]
    author: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    rating: Option<f64>,
    sequels: Vec<Book>,
    tags: std::collections::BTreeSet<String>,
    loans: std::collections::BTreeMap<u32, bool>,
    extra: serde_json::Value,
    #[contract(opaque)]
    cover: Cover,
    #[contract(unstable)]
    scanned: u64,
}

#[derive(Debug, thiserror::Error, ToolError)]
enum ShelfError {
    #[error("none")]
    NoMatch,
    #[error("shut")]
    #[contract(rpc_code = -32007)]
    Shut,
}

fn page_size() -> u32 {
    20
}

#[tool(read_only, idempotent, example(arguments = {"word": "zz"}, error = "NO_MATCH"))]
fn find(
    #[arg(length(min = 1, max = 80), pattern = "^[a-z]+$", alias = "q")] word: String,
    #[arg(default)] order: Order,
    #[arg(default = page_size(), range(min = 1, max = 100))] limit: u32,
    #[arg(default = 0.5, range(min = 0.0, max = 1.0))] score: f64,
    notify: Option<String>,
) -> Result<Vec<Book>, ShelfError> {
    if word == "zz" { Err(ShelfError::NoMatch) } else { Ok(Vec::new()) }
}

#[tool(deprecated_by = find)]
fn search() -> String {
    "Emma".into()
}

#[tool(open_world = false)]
fn edit(id: String, #[arg(flatten)] edit: Edit) {}

#[derive(Deserialize, JsonSchema, Contract)]
struct Loan {
    to: String,
    days: u8,
    note: Option<String>,
}

#[tool]
fn lend(id: String, #[arg(flatten)] loan: Option<Loan>) {}

#[cfg(feature = "extra")]
#[tool(feature = "extra")]
fn vacuum() -> Vec<Content> {
    Vec::new()
}

#[resource("shelf://books/{id}{?shout}", mime_type = "text/plain")]
fn book(id: String, #[arg(default)] shout: bool) -> String {
    id
}

#[prompt]
fn review(title: String) -> String {
    title
}

#[url_action("shelf://open/{id}")]
fn open(id: String) {}

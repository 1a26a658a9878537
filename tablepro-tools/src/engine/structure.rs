//! The parts of a database's structure, in the form that clients get.

use schemars::JsonSchema;
use serde::Serialize;
use tablepro_runtime::prelude::*;

/// A table or view.
#[derive(Debug, Serialize, JsonSchema, Contract)]
pub(crate) struct TableSummary {
    /// Its name.
    pub name: String,
    /// `TABLE`, `VIEW`, `MATERIALIZED VIEW`, `FOREIGN TABLE` or `SYSTEM TABLE`.
    #[serde(rename = "type")]
    pub kind: String,
    /// An estimate, when asked for and known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row_count: Option<u64>,
}

/// A column of a table.
#[derive(Debug, Serialize, JsonSchema, Contract)]
pub(crate) struct Column {
    /// Its name.
    pub name: String,
    /// Its type, in the engine's words.
    pub data_type: String,
    /// Whether it may hold NULL.
    pub is_nullable: bool,
    /// Whether it is part of the primary key.
    pub is_primary_key: bool,
    /// Its default, as SQL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default_value: Option<String>,
    /// How its value is generated, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra: Option<String>,
    /// Its comment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
}

impl Column {
    /// Whether the engine computes its value from other columns.
    pub fn is_computed(&self) -> bool {
        self.extra.as_deref().is_some_and(|extra| extra.contains("VIRTUAL") || extra.contains("STORED"))
    }
}

/// An index of a table.
#[derive(Debug, Serialize, JsonSchema, Contract)]
pub(crate) struct Index {
    /// Its name.
    pub name: String,
    /// Its key columns or expressions, in order.
    pub columns: Vec<String>,
    /// Whether it forbids duplicates.
    pub is_unique: bool,
    /// Whether it is the primary key.
    pub is_primary: bool,
    /// Its method, such as `BTREE`.
    #[serde(rename = "type")]
    pub kind: String,
}

/// One column of a foreign key.
#[derive(Debug, Serialize, JsonSchema, Contract)]
pub(crate) struct ForeignKey {
    /// The constraint's name, shared by all of its columns.
    pub name: String,
    /// The column in this table.
    pub column: String,
    /// The table that it refers to.
    pub referenced_table: String,
    /// The column that it refers to.
    pub referenced_column: String,
    /// The schema of that table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub referenced_schema: Option<String>,
    /// What deleting the referenced row does, such as `NO ACTION` or `CASCADE`.
    pub on_delete: String,
    /// What updating the referenced key does.
    pub on_update: String,
}

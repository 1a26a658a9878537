//! The per-connection settings that limit clients, under TablePro's names.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tablepro_runtime::prelude::*;

/// What clients may do with a connection.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// The most that any client may do.
    pub external_access: ExternalAccess,
    /// Whether a person must let each client in.
    pub ai_policy: AiPolicy,
    /// Whether a person must allow each statement.
    pub safe_mode: SafeMode,
}

/// The most that any client may do with a connection, whatever its token allows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "camelCase")]
#[value(rename_all = "camelCase")]
pub enum ExternalAccess {
    /// Hidden from clients.
    Blocked,
    /// Reads only.
    #[default]
    ReadOnly,
    /// Reads and writes.
    ReadWrite,
}

/// Whether a person must let a client use a connection.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum, JsonSchema, Contract)]
#[serde(rename_all = "camelCase")]
#[value(rename_all = "camelCase")]
pub enum AiPolicy {
    /// No one is asked.
    AlwaysAllow,
    /// A person approves once in each session.
    #[default]
    AskEachTime,
    /// Every call is refused.
    Never,
}

/// Whether a person must allow a statement.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum, JsonSchema, Contract)]
#[serde(rename_all = "camelCase")]
#[value(rename_all = "camelCase")]
pub enum SafeMode {
    /// No one is asked.
    #[default]
    Silent,
    /// For clients, the same as silent.
    Alert,
    /// For clients, the same as silent.
    AlertFull,
    /// A person allows each write.
    #[serde(rename = "safeMode")]
    #[value(name = "safeMode")]
    ApproveWrites,
    /// A person allows each statement.
    #[serde(rename = "safeModeFull")]
    #[value(name = "safeModeFull")]
    ApproveAll,
    /// Writes are refused.
    ReadOnly,
}

//! The built-in and common extension functions that make a `SELECT` more than a read.
//!
//! Most of them run even in an engine's read-only mode, which is why they are listed. A name that ends in `*` is a
//! prefix.

use super::{Dialect, Refusal};

#[derive(Clone, Copy)]
pub(super) enum Effect {
    Writes,
    /// Runs its arguments as queries.
    RunsSql,
    /// Runs them in another session, where the read-only mode of this one does not reach.
    SendsSql,
    Refused(Refusal),
}

const FILES: Effect = Effect::Refused(Refusal::Files);

const SQLITE: &[(Effect, &str)] = &[(FILES, "load_extension readfile writefile fts3_tokenizer")];

const MYSQL: &[(Effect, &str)] = &[
    (FILES, "load_file sys_exec sys_eval"),
    (
        Effect::Writes,
        "nextval setval get_lock release_lock release_all_locks service_get_* group_replication_* \
         asynchronous_connection_failover_* keyring_key_* audit_log_filter_* audit_log_rotate version_tokens_* \
         spider_direct_sql spider_bg_direct_sql spider_copy_tables",
    ),
];

const POSTGRES: &[(Effect, &str)] = &[
    (
        FILES,
        "pg_read_file* pg_read_binary_file pg_stat_file pg_ls_* pg_logdir_ls pg_file_write pg_file_rename \
         pg_file_unlink pg_file_sync pg_file_read pg_file_length lo_import lo_export autoprewarm_dump_now",
    ),
    (Effect::Refused(Refusal::Settings), "set_config"),
    (Effect::RunsSql, "query_to_xml* ts_stat ts_rewrite crosstab crosstab2 crosstab3 crosstab4 connectby xpath_table"),
    (Effect::SendsSql, "dblink* pg_background_*"),
    (
        Effect::Writes,
        "nextval setval lo_creat lo_create lo_from_bytea lo_put lo_unlink lo_truncate lo_truncate64 lowrite \
         pg_advisory_* pg_try_advisory_* pg_notify pg_cancel_backend pg_terminate_backend pg_reload_conf \
         pg_rotate_logfile* pg_log_backend_memory_contexts pg_log_standby_snapshot pg_stat_reset* \
         pg_stat_statements_reset pg_switch_wal pg_promote pg_wal_replay_* pg_backup_* pg_start_backup pg_stop_backup \
         pg_create_restore_point pg_create_logical_* pg_create_physical_* pg_copy_logical_* pg_copy_physical_* \
         pg_drop_replication_slot pg_replication_slot_advance pg_sync_replication_slots pg_replication_origin_advance \
         pg_replication_origin_create pg_replication_origin_drop pg_replication_origin_session_* \
         pg_replication_origin_xact_* pg_logical_emit_message pg_logical_slot_get_* pg_import_system_collations \
         pg_restore_* pg_clear_* pg_truncate_visibility_map pg_buffercache_evict* heap_force_* brin_summarize_* \
         brin_desummarize_range gin_clean_pending_list",
    ),
];

/// The effect of the function `name`, if it has one.
///
/// Without `called`, the name follows a dot and has no parentheses. PostgreSQL takes `(x).f` for `f(x)`, but far more
/// often that is a column, so only names that no one gives a column count there.
pub(super) fn effect(dialect: Dialect, name: &str, called: bool) -> Option<Effect> {
    let name = name.to_ascii_lowercase();
    let listed = match dialect {
        Dialect::Postgres
            if !called && !["pg_", "lo_", "ts_", "brin_", "gin_", "dblink_"].iter().any(|p| name.starts_with(p)) =>
        {
            return None;
        }
        Dialect::Postgres => POSTGRES,
        _ if !called => return None,
        Dialect::Sqlite => SQLITE,
        Dialect::MySql => MYSQL,
    };
    let matches = |pattern: &str| pattern.strip_suffix('*').map_or(pattern == name, |prefix| name.starts_with(prefix));
    listed.iter().find(|(_, patterns)| patterns.split(' ').any(matches)).map(|(effect, _)| *effect)
}

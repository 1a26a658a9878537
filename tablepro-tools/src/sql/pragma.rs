//! The class of each SQLite `PRAGMA`, for both the classifier and the engine's authorizer.

use super::{Class, Refusal};

/// These take an argument that says what to report on.
const REPORTS: &str = "table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list \
                       foreign_key_check integrity_check quick_check";

/// These change the file even with no value.
const ACTIONS: &str = "optimize wal_checkpoint incremental_vacuum";

/// These store their value in the file.
const STORED: &str = "user_version application_id journal_mode auto_vacuum";

/// These are settings of the session that no guard relies on.
const SETTINGS: &str = "foreign_keys defer_foreign_keys recursive_triggers legacy_alter_table case_sensitive_like \
                        automatic_index cache_size synchronous temp_store";

pub(crate) fn classify_pragma(name: &str, has_value: bool) -> Result<Class, Refusal> {
    let among = |names: &str| names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
    if among(ACTIONS) || (has_value && among(STORED)) {
        Ok(Class::Write)
    } else if !has_value || among(REPORTS) {
        Ok(Class::Read)
    } else if among(SETTINGS) {
        Ok(Class::Session)
    } else {
        Err(Refusal::Settings)
    }
}

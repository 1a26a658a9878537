//! The class of each SQLite `PRAGMA`, for both the classifier and the engine's authorizer.

use super::{Class, Refusal};

/// These take an argument that says what to report on.
const REPORTS: &str = "table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list \
                       foreign_key_check integrity_check quick_check";

/// These change the file even with no value.
const ACTIONS: &str = "optimize wal_checkpoint incremental_vacuum";

/// These store their value in the file. Any other value would be a setting of the session or the process.
const STORED: &str = "user_version application_id journal_mode auto_vacuum";

pub(crate) fn classify_pragma(name: &str, has_value: bool) -> Result<Class, Refusal> {
    let among = |names: &str| names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
    if among(ACTIONS) || (has_value && among(STORED)) {
        Ok(Class::Write)
    } else if !has_value || among(REPORTS) {
        Ok(Class::Read)
    } else {
        Err(Refusal::Settings)
    }
}

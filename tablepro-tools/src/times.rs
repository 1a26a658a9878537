//! Times and durations, in the forms that TablePro's clients know.

/// A time as TablePro writes it: `2026-04-26T10:14:22Z`.
pub(crate) fn iso_time(time: jiff::Timestamp) -> String {
    format!("{time:.0}")
}

/// A duration in milliseconds, to the microsecond.
pub(crate) fn milliseconds(duration: std::time::Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}

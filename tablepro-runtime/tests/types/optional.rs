//! Other crates' types, each behind its feature.

#[cfg(feature = "uuid")]
cases! {
    id: uuid::Uuid, ["67e55044-10b1-426f-9247-bb680e5fe0c8"], ["67e5"];
}

#[cfg(feature = "url")]
cases! {
    link: url::Url, ["https://example.com/a"], ["no scheme"];
}

#[cfg(feature = "chrono")]
cases! {
    moment: chrono::DateTime<chrono::Utc>, ["2020-02-29T12:00:00Z"], ["2021-02-29T12:00:00Z"];
    calendar: (chrono::NaiveDate, chrono::NaiveTime, chrono::NaiveDateTime),
        [["2020-02-29", "12:00:00", "2020-02-29T12:00:00"]], [["", "", ""]];
}

#[cfg(feature = "jiff")]
cases! {
    instant: jiff::Timestamp, ["2020-02-29T12:00:00Z"], ["yesterday"];
    civil: (jiff::civil::Date, jiff::civil::Time, jiff::civil::DateTime, jiff::Span, jiff::SignedDuration),
        [["2020-02-29", "12:00:00", "2020-02-29T12:00:00", "P1D", "PT1H"]], [[1, 2, 3, 4, 5]];
}

#[cfg(feature = "indexmap")]
cases! {
    ordered: indexmap::IndexMap<String, indexmap::IndexSet<u8>>, [{"a": [2, 1]}], [{"a": [1, 1]}];
}

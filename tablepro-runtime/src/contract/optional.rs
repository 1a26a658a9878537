//! `Contract` for other crates' types, each behind the feature of its crate's name.

#[cfg(feature = "uuid")]
super::standard::contracts! {
    impl[] uuid::Uuid => super::standard::formatted("uuid");
}

#[cfg(feature = "url")]
super::standard::contracts! {
    impl[] url::Url => super::standard::formatted("uri");
}

#[cfg(feature = "chrono")]
super::standard::contracts! {
    impl[Zone: chrono::TimeZone] chrono::DateTime<Zone> => super::standard::formatted("date-time");
    impl[] chrono::NaiveDate => super::standard::formatted("date");
    impl[] chrono::NaiveDateTime => super::standard::formatted("partial-date-time");
    impl[] chrono::NaiveTime => super::standard::formatted("partial-time");
}

#[cfg(feature = "jiff")]
super::standard::contracts! {
    impl[] jiff::Timestamp => super::standard::formatted("date-time");
    impl[] jiff::Zoned => super::standard::formatted("zoned-date-time");
    impl[] jiff::Span => super::standard::formatted("duration");
    impl[] jiff::SignedDuration => super::standard::formatted("duration");
    impl[] jiff::civil::Date => super::standard::formatted("date");
    impl[] jiff::civil::DateTime => super::standard::formatted("partial-date-time");
    impl[] jiff::civil::Time => super::standard::formatted("partial-time");
}

#[cfg(feature = "indexmap")]
super::standard::contracts! {
    impl[K: crate::Contract, V: crate::Contract, S] indexmap::IndexMap<K, V, S> =>
        super::standard::map::<K, V>(), default super::standard::EMPTY_MAP;
    impl[T: crate::Contract, S] indexmap::IndexSet<T, S> =>
        super::standard::list::<T>(true), default super::standard::EMPTY_LIST;
}

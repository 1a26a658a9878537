//! The string formats of JSON Schema, each held between two patterns, since validators disagree at the edges.

/// A format.
pub(crate) struct Format {
    pub name: &'static str,
    pub example: &'static str,
    /// Every string that matches has the format.
    pub surely: &'static str,
    /// Every string that has the format matches.
    pub possibly: &'static str,
}

macro_rules! date {
    () => {
        "[1-9][0-9]{3}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
    };
}

macro_rules! time {
    () => {
        r"([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]{1,6})?(Z|[+-](0[0-9]|1[0-2]):[0-5][0-9])"
    };
}

const UUID: &str = "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$";
const IPV4: &str = r"^((25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])\.){3}(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])$";
const EMAIL: &str = r"^[a-zA-Z0-9]{1,40}@([a-z]{1,40}\.){1,4}[a-z]{2,6}$";
const HOST: &str = r"^([a-z]{1,40}\.){0,4}[a-z]{1,40}$";
const URI: &str = r"^[a-z]+://[a-z]+(\.[a-z]+)*(/[a-zA-Z0-9_-]*)*$";
const URI_REFERENCE: &str = r"^([a-z]+://[a-z]+(\.[a-z]+)*/)?[a-zA-Z0-9_-]+(/[a-zA-Z0-9_-]*)*$";
const SCHEME: &str = "^[a-zA-Z][a-zA-Z0-9+.-]*:[^ ]*$";

const fn format(name: &'static str, example: &'static str, surely: &'static str, possibly: &'static str) -> Format {
    Format { name, example, surely, possibly }
}

const FORMATS: &[Format] = &[
    format("uuid", "123e4567-e89b-42d3-a456-426614174000", UUID, UUID),
    format("date", "2024-05-17", concat!("^", date!(), "$"), "^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])$"),
    format("time", "09:30:00Z", concat!("^", time!(), "$"), "^[0-9]{2}:[0-9]{2}:[0-9]{2}[0-9.:zZ+-]*$"),
    format(
        "date-time",
        "2024-05-17T09:30:00Z",
        concat!("^", date!(), "T", time!(), "$"),
        "^[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt ][0-9]{2}:[0-9]{2}:[0-9]{2}[0-9.:zZ+-]+$",
    ),
    format("duration", "P1D", "^P([0-9]{1,4}[DWMY]|T[0-9]{1,4}[HMS])$", "^-?P[0-9TYMWDHS.,]+$"),
    format("email", "ada@example.com", EMAIL, "^.+@.+$"),
    format("idn-email", "ada@example.com", EMAIL, "^.+@.+$"),
    format("hostname", "example.com", HOST, "^[a-zA-Z0-9._-]+$"),
    format("idn-hostname", "example.com", HOST, "^[^ /@]+$"),
    format("ipv4", "192.0.2.1", IPV4, IPV4),
    format(
        "ipv6",
        "2001:db8::1",
        "^([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,3})?::[0-9a-f]{1,4}$",
        "^[0-9a-fA-F]*:[0-9a-fA-F:.]+$",
    ),
    format("uri", "https://example.com/", URI, SCHEME),
    format("iri", "https://example.com/", URI, SCHEME),
    format("uri-reference", "docs/index", URI_REFERENCE, "^[^ ]*$"),
    format("iri-reference", "docs/index", URI_REFERENCE, "^[^ ]*$"),
    format("uri-template", "docs/index", URI_REFERENCE, "^[^ ]*$"),
    format("json-pointer", "/a", "^(/[a-zA-Z0-9]*)*$", "^(/|$)"),
    format("relative-json-pointer", "0/a", "^[0-9](/[a-zA-Z0-9]*)*$", "^[0-9]"),
    format("regex", "a", "^[a-zA-Z0-9 ]*$", "^([^*]|$)"),
];

/// The format of this name, if the specification defines one. Validators let any string pass the others.
pub(crate) fn find(name: &str) -> Option<&'static Format> {
    FORMATS.iter().find(|format| format.name == name)
}

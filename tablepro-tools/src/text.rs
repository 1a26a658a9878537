//! Text for a person to read. Names and SQL come from clients and links, so they must not be able to fake any of it.

pub(crate) use tablepro_contract::report::printable;

/// As [`printable`], keeping line breaks and tabs.
pub(crate) fn printable_lines(text: &str) -> String {
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// A setting as it is spelt on the command line.
pub(crate) fn setting_name(setting: &impl clap::ValueEnum) -> String {
    setting.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

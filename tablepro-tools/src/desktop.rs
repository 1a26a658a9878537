//! Opens a URL on the user's desktop.

/// Opens a URL with its application, if there is a desktop. The caller has printed it, so failure is only a warning.
pub(crate) fn open(url: &str) {
    let is_set = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    let has_desktop = if cfg!(any(windows, target_os = "macos")) {
        !is_set("SSH_CONNECTION")
    } else {
        is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
    };
    if has_desktop && let Err(error) = open::that_detached(url) {
        eprintln!("warning: could not open that on the desktop: {error}");
    }
}

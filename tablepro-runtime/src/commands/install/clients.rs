//! The MCP clients that `install` knows: where each keeps its servers, and in what layout.

use std::env;
use std::path::PathBuf;

/// How a client's file lists a server.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// JSON, with `command`, `args` and `env` under this key.
    Json(&'static str),
    /// JSON, with the command and its arguments in one array.
    OpenCode,
    /// TOML.
    Codex,
}

pub(super) struct Client {
    /// Its name on the command line.
    pub id: &'static str,
    pub layout: Layout,
    /// The file for all of a user's projects. It gives `None` if the home folder is unknown.
    pub user_file: Option<fn() -> Option<PathBuf>>,
    /// The file for the project in the working directory.
    pub project_file: Option<&'static str>,
}

const USUAL: Layout = Layout::Json("mcpServers");

pub(super) static CLIENTS: [Client; 9] = [
    Client {
        id: "claude-code",
        layout: USUAL,
        user_file: Some(|| Some(folder("CLAUDE_CONFIG_DIR", "")?.join(".claude.json"))),
        project_file: Some(".mcp.json"),
    },
    Client {
        id: "claude-desktop",
        layout: USUAL,
        user_file: Some(|| Some(application_data()?.join("Claude/claude_desktop_config.json"))),
        project_file: None,
    },
    Client {
        id: "codex",
        layout: Layout::Codex,
        user_file: Some(|| Some(folder("CODEX_HOME", ".codex")?.join("config.toml"))),
        project_file: Some(".codex/config.toml"),
    },
    Client {
        id: "cursor",
        layout: USUAL,
        user_file: Some(|| in_home(".cursor/mcp.json")),
        project_file: Some(".cursor/mcp.json"),
    },
    Client {
        id: "gemini-cli",
        layout: USUAL,
        user_file: Some(|| in_home(".gemini/settings.json")),
        project_file: Some(".gemini/settings.json"),
    },
    Client {
        id: "opencode",
        layout: Layout::OpenCode,
        user_file: Some(|| Some(xdg_config()?.join("opencode/opencode.json"))),
        project_file: Some("opencode.json"),
    },
    Client { id: "vscode", layout: Layout::Json("servers"), user_file: None, project_file: Some(".vscode/mcp.json") },
    Client {
        id: "windsurf",
        layout: USUAL,
        user_file: Some(|| in_home(".codeium/windsurf/mcp_config.json")),
        project_file: None,
    },
    Client { id: "zed", layout: Layout::Json("context_servers"), user_file: Some(zed_settings), project_file: None },
];

fn in_home(path: &str) -> Option<PathBuf> {
    Some(env::home_dir()?.join(path))
}

/// The folder that `variable` names, or else `usual` in the home folder.
fn folder(variable: &str, usual: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from).or_else(|| in_home(usual))
}

fn xdg_config() -> Option<PathBuf> {
    folder("XDG_CONFIG_HOME", ".config")
}

fn application_data() -> Option<PathBuf> {
    match env::consts::OS {
        "windows" => folder("APPDATA", "AppData/Roaming"),
        "macos" => in_home("Library/Application Support"),
        _ => xdg_config(),
    }
}

fn zed_settings() -> Option<PathBuf> {
    match env::consts::OS {
        "windows" => Some(application_data()?.join("Zed/settings.json")),
        "macos" => in_home(".config/zed/settings.json"),
        _ => Some(xdg_config()?.join("zed/settings.json")),
    }
}

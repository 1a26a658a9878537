//! `install`.

use serde_json::{Value, json};

use crate::{SERVER, Sandbox};

fn parsed(sandbox: &Sandbox, file: &str) -> Value {
    serde_json::from_str(&sandbox.read(file)).unwrap()
}

#[test]
fn each_client_gets_its_own_file_and_layout() {
    let usual = json!({ "command": SERVER, "args": [], "env": {} });
    let opencode = json!({ "type": "local", "command": [SERVER], "environment": {} });
    let mut cases = vec![
        ("claude-code", ".claude.json", "mcpServers", &usual),
        ("claude-code --project", ".mcp.json", "mcpServers", &usual),
        ("Cursor", ".cursor/mcp.json", "mcpServers", &usual),
        ("gemini-cli", ".gemini/settings.json", "mcpServers", &usual),
        ("windsurf", ".codeium/windsurf/mcp_config.json", "mcpServers", &usual),
        ("vscode", ".vscode/mcp.json", "servers", &usual),
        ("opencode", ".config/opencode/opencode.json", "mcp", &opencode),
        ("opencode --project", "opencode.json", "mcp", &opencode),
    ];
    if cfg!(target_os = "linux") {
        cases.push(("claude-desktop", ".config/Claude/claude_desktop_config.json", "mcpServers", &usual));
        cases.push(("zed", ".config/zed/settings.json", "context_servers", &usual));
    }
    for (client, file, key, entry) in cases {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("install {client}"));
        assert_eq!(parsed(&sandbox, file), json!({ key: { "tablepro-tests": entry } }), "{client}");
    }
}

#[test]
fn comments_other_entries_and_line_ends_are_kept() {
    let (start, end) = (
        "\u{feff}// mine\r\n{\r\n\t\"theme\": 1.50, /* too */\r\n\t\"mcpServers\": {\r\n\t\t\"other\": {},\r\n",
        "\t},\r\n}\r\n",
    );
    let sandbox = Sandbox::new();
    sandbox.write("c.json", format!("{start}{end}"));
    sandbox.run("install cursor --file c.json --name books");
    let text = sandbox.read("c.json");
    assert!(text.starts_with(&format!("{start}\t\t\"books\": {{")) && text.ends_with(end), "{text:?}");
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
}

#[test]
fn codex_gets_toml_and_keeps_its_own() {
    let own = "# mine\r\nmodel = 'o' # too\r\n\r\n[mcp_servers.other]\r\ncommand = \"x\"\r\n";
    let sandbox = Sandbox::new();
    sandbox.write(".codex/config.toml", own);
    sandbox.run("install codex --name my.books --env KEY=a=b -- --log l.db");
    let text = sandbox.read(".codex/config.toml");
    assert!(text.starts_with(&format!("{own}\r\n[mcp_servers.\"my.books\"]\r\ncommand = ")), "{text}");
    assert!(text.ends_with("args = [\"--log\", \"l.db\"]\r\nenv = { KEY = \"a=b\" }\r\n"), "{text}");
    assert!(sandbox.run("install codex --name my.books").contains("already registered"));
}

#[test]
fn installing_again_moves_the_command_and_keeps_the_rest() {
    let sandbox = Sandbox::new();
    let entry = |command| json!({ "mcpServers": { "b": { "command": command, "args": ["-a"], "env": { "K": "v" }, "timeout": 5 } } });
    sandbox.write("c.json", entry("old").to_string());
    assert!(sandbox.warnings("install cursor --file c.json --name b").contains("keeps the arguments that it had"));
    assert_eq!(parsed(&sandbox, "c.json"), entry(SERVER));
    sandbox.run("install cursor --file fresh.json");
    assert_eq!(sandbox.warnings("install cursor --file fresh.json"), "");
    sandbox.write("o.json", r#"{"mcp":{"b":{"type":"local","command":["old","-a"]}}}"#);
    sandbox.run("install opencode --file o.json --name b");
    assert_eq!(parsed(&sandbox, "o.json")["mcp"]["b"]["command"], json!([SERVER, "-a"]));
}

#[test]
fn a_command_that_is_there_twice_is_moved_in_both_places() {
    let cases = [
        ("cursor", r#"{"mcpServers":{"b":{"command":"stale","command":"stale"}}}"#),
        ("opencode", r#"{"mcp":{"b":{"command":["stale"],"command":["stale","-a"]}}}"#),
    ];
    for (client, contents) in cases {
        let sandbox = Sandbox::new();
        sandbox.write("c.json", contents);
        sandbox.run(&format!("install {client} --file c.json --name b"));
        assert!(!sandbox.read("c.json").contains("stale"), "{client}");
    }
}

#[test]
fn a_file_that_cannot_take_the_entry_is_left_as_it_is() {
    let cases: [(&str, &[u8], &str); 8] = [
        ("cursor", br#"{"a": 1 "b": 2}"#, "it is not JSON"),
        ("cursor", b"[]", "does not hold a JSON object"),
        ("cursor", br#"{"mcpServers": []}"#, "`mcpServers` is not an object"),
        ("cursor", br#"{"mcpServers": {}, "mcpServers": {}}"#, "`mcpServers` twice"),
        ("cursor", br#"{"mcpServers": {"b": {"url": "u"}}}"#, "remote server"),
        ("cursor", b"\xff\xfe{\0}\0", "UTF-8"),
        ("codex", b"model = ", "it is not TOML"),
        ("codex", b"mcp_servers = 1", "`mcp_servers` is not a table"),
    ];
    for (client, contents, reason) in cases {
        let sandbox = Sandbox::new();
        sandbox.write("c", contents);
        let said = sandbox.fail(&format!("install {client} --file c --name b"));
        assert!(said.contains("was left as it is") && said.contains(reason), "{said}");
        assert_eq!(std::fs::read(sandbox.path("c")).unwrap(), contents);
    }
}

#[test]
fn a_dry_run_shows_only_the_new_entry_and_a_long_name_is_warned_of() {
    let sandbox = Sandbox::new();
    sandbox.write("c.json", r#"{"token":"secret"}"#);
    let output =
        sandbox.command(&format!("install zed --file c.json --dry-run --name {}", "n".repeat(51))).output().unwrap();
    let (said, warned) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert!(said.contains("context_servers") && !said.contains("secret"));
    assert!(warned.contains("`find_books` together pass 60") && !warned.contains("`search`"));
    assert_eq!(sandbox.read("c.json"), r#"{"token":"secret"}"#);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_new_file_is_private() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new();
    let mode = |file| sandbox.path(file).metadata().unwrap().permissions().mode() & 0o777;
    sandbox.write("real.json", "");
    std::fs::set_permissions(sandbox.path("real.json"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.json", sandbox.path("link.json")).unwrap();
    sandbox.run("install cursor --file link.json");
    sandbox.run("install cursor --file new.json");
    assert!(sandbox.path("link.json").is_symlink() && sandbox.read("real.json").contains("mcpServers"));
    assert_eq!((mode("real.json"), mode("new.json")), (0o640, 0o600));
}

#[test]
fn an_applications_flag_is_neither_dropped_nor_taken_for_the_file_to_write() {
    let sandbox = Sandbox::new();
    for words in ["--file a.csv install cursor", "install cursor --server-file a.csv", "install cursor --log a.csv"] {
        assert!(sandbox.fail(words).contains("put the server's own flags after `--`"), "{words}");
    }
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 0);
    sandbox.write("a.csv", "");
    let output = sandbox.command("install cursor -- --file a.csv").output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("give the full path of `a.csv`"));
    assert_eq!(
        parsed(&sandbox, ".cursor/mcp.json")["mcpServers"]["tablepro-tests"]["args"],
        json!(["--file", "a.csv"])
    );
}

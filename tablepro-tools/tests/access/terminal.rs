//! Approvals at a real terminal.

use std::fs::File;
use std::io::{Read, Write};

use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use serde_json::json;

use crate::support::{Machine, Running, encode, pair_link};

struct Terminal {
    process: Running,
    screen: File,
}

impl Terminal {
    fn run(machine: &Machine, arguments: &[&str]) -> Self {
        let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let line = rustix::fs::open(ptsname(&screen, Vec::new()).unwrap(), flags, Mode::empty()).unwrap();
        let process = machine.program(arguments).stdin(line.try_clone().unwrap()).stderr(line).spawn().unwrap();
        Self { process: Running(process), screen: screen.into() }
    }

    /// What is shown up to and including `text`.
    fn read_until(&mut self, text: &str) -> String {
        let mut shown = Vec::new();
        while !shown.ends_with(text.as_bytes()) {
            let mut byte = [0];
            let read = self.screen.read_exact(&mut byte);
            read.unwrap_or_else(|_| panic!("`{text}` never came after: {}", String::from_utf8_lossy(&shown)));
            shown.extend(byte);
        }
        String::from_utf8(shown).unwrap()
    }

    fn reply(&mut self, prompt: &str, line: &str) -> String {
        let shown = self.read_until(prompt);
        writeln!(self.screen, "{line}").unwrap();
        shown
    }
}

#[test]
fn person_changes_a_pairings_terms_and_approves_it() {
    let machine = Machine::new();
    let (id, _server) = (machine.save_open("shop"), machine.serve(&[]));
    let mut terminal = Terminal::run(&machine, &["open", &pair_link("Raycast", "app:x", "&scopes=full")]);
    let asked = terminal.reply("[c]hange: ", "c");
    assert!(asked.contains("Give Raycast a token?") && asked.contains("fullAccess"), "{asked}");
    terminal.reply("fullAccess): ", "readwrite");
    terminal.reply("between): ", "nowhere");
    terminal.reply("between): ", "shop");
    terminal.reply("30d): ", "7d");
    assert!(terminal.reply("[c]hange: ", "y").contains("in 7days"));
    assert!(terminal.process.finish().success().starts_with("app:x?code="));
    let token = &machine.json(&["tokens", "list", "--json"])[0];
    assert_eq!(json!([token["scope"], token["connections"]]), json!(["readWrite", [id]]));
}

#[test]
fn enter_alone_is_a_no_and_sql_cannot_redraw_the_prompt() {
    let machine = Machine::new();
    let link = format!(
        "tablepro://connect/{}/query?sql={}",
        machine.save_open("shop"),
        encode("DROP TABLE t\r\u{1b}[KSELECT 1")
    );
    let mut terminal = Terminal::run(&machine, &["open", &link]);
    assert!(terminal.reply("[N]o: ", "").contains(r"| DROP TABLE t\r\u{1b}[KSELECT 1"));
    terminal.read_until("User denied this link");
    assert!(!terminal.process.finish().succeeded);
    assert_eq!(machine.tabs(), json!([]));
}

#[test]
fn call_asks_at_its_own_terminal_or_takes_the_consoles_answer() {
    let machine = Machine::new();
    let arguments = ["call", "list_tables", &format!("connection_id={}", machine.save("shop", &[]))];
    let mut terminal = Terminal::run(&machine, &arguments);
    terminal.reply("[N]o: ", "y");
    assert!(terminal.process.finish().success().contains("TABLE"));

    let (console, mut terminal) = (machine.console(), Terminal::run(&machine, &arguments));
    terminal.read_until("[N]o: ");
    console.answer(json!({ "approved": true }));
    assert!(terminal.process.finish().success().contains("TABLE"));
}

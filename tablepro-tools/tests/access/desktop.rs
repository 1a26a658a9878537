//! The desktop, played by scripts that write down what they are asked.

use std::os::unix::fs::symlink;
use std::process::Command;

use crate::support::{Machine, Run, Running, eventually, pair_link, request};

fn on_desktop(machine: &Machine, arguments: &[&str]) -> Command {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/access/support/desktop.sh");
    for name in ["xdg-open", "xdg-mime"] {
        symlink(script, machine.folder().join(name)).unwrap();
    }
    let mut command = machine.program(arguments);
    command.env("DISPLAY", ":0").env("PATH", machine.folder()).env("XDG_DATA_HOME", machine.folder());
    command
}

fn asked_of_desktop(machine: &Machine) -> String {
    let read = || std::fs::read_to_string(machine.folder().join("asked")).ok();
    eventually("the desktop was asked", || Some(read()?.strip_suffix('\n')?.to_owned()))
}

#[test]
fn redirect_is_printed_and_opened() {
    let machine = Machine::new();
    let _server = machine.serve(&[]);
    let run =
        Run::from(on_desktop(&machine, &["open", "--yes", &pair_link("a", "app://paired", "")]).output().unwrap());
    assert_eq!(run.success(), asked_of_desktop(&machine));
    assert!(!machine.folder().join("applications").exists());
}

#[test]
fn browser_is_given_a_ticket_that_works_once() {
    let machine = Machine::new();
    let _console = Running(on_desktop(&machine, &["console"]).spawn().unwrap());
    let address = asked_of_desktop(&machine);
    let (origin, ticket) = address.split_once("/#ticket=").unwrap();
    let send = |method, path, key| {
        request(method, &format!("{origin}/api/{path}"), &[("Authorization", &format!("Bearer {key}"))], "")
    };
    assert_eq!(send("GET", "overview", ticket).status, 401);
    let reply = send("POST", "ticket", ticket);
    assert_eq!(send("GET", "overview", reply.body["secret"].as_str().unwrap()).status, 200);
    assert_eq!(send("POST", "ticket", ticket).status, 401);
}

#[test]
fn handler_is_registered_on_request() {
    let machine = Machine::new();
    Run::from(on_desktop(&machine, &["register-handler"]).output().unwrap()).success();
    assert_eq!(asked_of_desktop(&machine), "default tablepro-mcp.desktop x-scheme-handler/tablepro");
    let entry = std::fs::read_to_string(machine.folder().join("applications/tablepro-mcp.desktop")).unwrap();
    let command = entry.lines().find_map(|line| line.strip_prefix("Exec=")).unwrap();
    assert!(command.replace('"', "").ends_with("/tablepro-mcp open -- %u"), "{entry}");
}

//! The `register-handler` command, which makes this program the desktop's handler of `tablepro://` links.

use std::path::Path;
#[cfg(not(target_os = "macos"))]
use std::process::Command;
use std::process::ExitCode;

use tablepro_runtime::CommandError;

pub(crate) fn command() -> clap::Command {
    clap::Command::new("register-handler").about("Make this program the desktop's handler of tablepro:// links")
}

pub(crate) fn run() -> Result<ExitCode, CommandError> {
    let place = register(&std::env::current_exe()?)?;
    eprintln!("tablepro:// links now open with this program. To undo that, delete {place}.");
    Ok(ExitCode::SUCCESS)
}

/// Registers `program`, and says where.
#[cfg(all(unix, not(target_os = "macos")))]
fn register(program: &Path) -> Result<String, CommandError> {
    const ENTRY: &str = "tablepro-mcp.desktop";
    const LINKS: &str = "x-scheme-handler/tablepro";
    let program = program.to_str().filter(|path| !path.contains(char::is_control));
    let program = program.ok_or("a desktop entry cannot hold this program's path; move the program")?;
    // A backslash is escaped twice: once as part of a value, and once inside the quotes.
    let escape = |path: String, special: char| path.replace(special, &format!(r"\\{special}"));
    let quoted = ['"', '`', '$'].into_iter().fold(program.replace('\\', r"\\\\").replace('%', "%%"), escape);
    // xdg-open takes the first word as it stands, so quotes are used only where they must be.
    let is_plain = program.chars().all(|character| character.is_alphanumeric() || "/._-+".contains(character));
    let program = if is_plain { quoted } else { format!("\"{quoted}\"") };
    // The terminal is where `open` asks.
    let entry = format!(
        "[Desktop Entry]\nType=Application\nName=tablepro-mcp\nExec={program} open -- %u\nTerminal=true\nNoDisplay=true\n\
         MimeType={LINKS};\n"
    );
    let folder = dirs::data_dir().ok_or("there is no home folder")?.join("applications");
    std::fs::create_dir_all(&folder)?;
    let mut file = tempfile::NamedTempFile::new_in(&folder)?;
    std::io::Write::write_all(&mut file, entry.as_bytes())?;
    file.persist(folder.join(ENTRY))?;
    succeed(Command::new("xdg-mime").args(["default", ENTRY, LINKS]))?;
    Ok(folder.join(ENTRY).display().to_string())
}

#[cfg(windows)]
fn register(program: &Path) -> Result<String, CommandError> {
    const KEY: &str = r"HKCU\Software\Classes\tablepro";
    // After `--`, a link with a quote in it cannot add `--yes`.
    let line = format!(r#""{}" open -- "%1""#, program.display());
    succeed(Command::new("reg").args(["add", KEY, "/f", "/v", "URL Protocol", "/d", ""]))?;
    succeed(Command::new("reg").args(["add", &format!(r"{KEY}\shell\open\command"), "/f", "/ve", "/d", &line]))?;
    Ok(format!("the registry key {KEY}"))
}

#[cfg(target_os = "macos")]
fn register(_: &Path) -> Result<String, CommandError> {
    Err("macOS gives URL schemes only to application bundles; run `tablepro-mcp open LINK` instead".into())
}

#[cfg(not(target_os = "macos"))]
fn succeed(command: &mut Command) -> Result<(), CommandError> {
    let name = command.get_program().display().to_string();
    let status = command.status().map_err(|error| format!("cannot run {name}: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("{name} failed ({status})").into()) }
}

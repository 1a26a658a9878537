//! Starts the HTTP server in the background, for a link that needs one.

use std::ffi::OsString;
use std::io;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::handshake::Handshake;
use crate::home::{Home, private_file};

const START_TIME: Duration = Duration::from_secs(30);

/// The handshake of the running server, which is first started in the background if there is none. It blocks.
pub(crate) fn find_or_start(home: &Home, flags: &[OsString]) -> io::Result<Handshake> {
    let _turn = home.take_turn("server.lock")?;
    if let Some(running) = Handshake::read(home)? {
        return Ok(running);
    }
    let log = home.path().join("server.log");
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["serve", "--http"]).args(flags).env("TABLEPRO_HOME", home.path());
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(private_file().truncate(true).open(&log)?);
    let mut server = detached(&mut command).spawn()?;
    let started = Instant::now();
    while started.elapsed() < START_TIME && server.try_wait()?.is_none() {
        if let Some(running) = Handshake::read(home)? {
            return Ok(running);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    server.kill()?;
    Err(io::Error::other(format!("the server did not start; see {}", log.display())))
}

/// Keeps the server alive when the terminal that started it is interrupted or closed.
#[cfg(unix)]
fn detached(command: &mut Command) -> &mut Command {
    std::os::unix::process::CommandExt::process_group(command, 0)
}

#[cfg(windows)]
fn detached(command: &mut Command) -> &mut Command {
    const DETACHED_PROCESS: u32 = 0x8;
    std::os::windows::process::CommandExt::creation_flags(command, DETACHED_PROCESS)
}

//! Starts a server so that whatever it starts in turn, as `npx` and `sh` do, can be stopped with it.

use std::io;
use std::process::{Child, Command};

/// On Unix the server leads a process group of its own. Elsewhere only the server itself can be stopped.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let child = command.spawn()?;
    #[cfg(unix)]
    group::adopt(child.id());
    Ok(child)
}

/// Stops the server and its group. It may have exited already, and then there is nothing to report.
pub fn kill(child: &mut Child) {
    #[cfg(unix)]
    group::kill();
    _ = child.kill().and_then(|()| child.wait());
}

#[cfg(unix)]
mod group {
    use std::sync::atomic::{AtomicI32, Ordering};

    /// The server's process group; 0 once there is none.
    static GROUP: AtomicI32 = AtomicI32::new(0);

    /// A signal to our own group, such as Ctrl-C, no longer reaches the server, so we stop it before we end.
    pub fn adopt(leader: u32) {
        GROUP.store(leader.cast_signed(), Ordering::SeqCst);
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM] {
            // SAFETY: the handler touches one atomic, and calls only what is safe in a handler.
            unsafe {
                if libc::signal(signal, end as *const () as libc::sighandler_t) == libc::SIG_IGN {
                    libc::signal(signal, libc::SIG_IGN);
                }
            }
        }
    }

    pub fn kill() {
        if let group @ 1.. = GROUP.swap(0, Ordering::SeqCst) {
            // SAFETY: it takes no pointer, and the group is the one that we made.
            unsafe { libc::kill(-group, libc::SIGKILL) };
        }
    }

    extern "C" fn end(signal: libc::c_int) {
        kill();
        // SAFETY: both are safe in a handler.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}

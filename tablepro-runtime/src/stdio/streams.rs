//! Takes the standard streams for the protocol's own use.
//!
//! Afterwards the process's stdout is its stderr and its stdin is empty, for its own code and for every child process.

use std::fs::File;
use std::io::{self, Write};

/// The real stdout. Whatever else is printed from now on goes to stderr.
pub(crate) fn take_stdout() -> io::Result<File> {
    let real = system::duplicate(io::stdout())?;
    system::redirect_stdout()?;
    // Half a line that was printed earlier goes to stderr too.
    io::stdout().flush()?;
    Ok(real)
}

/// The real stdin. Whatever else reads from now on finds its end at once.
pub(super) fn take_stdin() -> io::Result<File> {
    let real = system::duplicate(io::stdin())?;
    system::empty_stdin()?;
    Ok(real)
}

#[cfg(unix)]
mod system {
    use std::fs::File;
    use std::io;
    use std::os::fd::{AsFd, AsRawFd, RawFd};

    /// Room for a large message, so that it crosses in one turn and not in turns of 64 KiB.
    #[cfg(target_os = "linux")]
    const PIPE_BYTES: libc::c_int = 1 << 19;

    /// The copy blocks, whatever the parent left it as, and child processes do not inherit it.
    pub(super) fn duplicate(stream: impl AsFd) -> io::Result<File> {
        let copy = stream.as_fd().try_clone_to_owned()?;
        let descriptor = copy.as_raw_fd();
        // SAFETY: these take and give only integers, and the descriptor is open.
        unsafe {
            let flags = check(libc::fcntl(descriptor, libc::F_GETFL))?;
            check(libc::fcntl(descriptor, libc::F_SETFL, flags & !libc::O_NONBLOCK))?;
            // This fails on what is no pipe, and past the user's allowance. Both only leave the size as it was.
            #[cfg(target_os = "linux")]
            libc::fcntl(descriptor, libc::F_SETPIPE_SZ, PIPE_BYTES);
        }
        Ok(copy.into())
    }

    pub(super) fn redirect_stdout() -> io::Result<()> {
        replace(libc::STDOUT_FILENO, io::stderr())
    }

    pub(super) fn empty_stdin() -> io::Result<()> {
        replace(libc::STDIN_FILENO, File::open("/dev/null")?)
    }

    fn replace(standard: RawFd, with: impl AsFd) -> io::Result<()> {
        // SAFETY: a standard descriptor has no owner to invalidate, and is open before and after.
        check(unsafe { libc::dup2(with.as_fd().as_raw_fd(), standard) }).map(drop)
    }

    fn check(result: libc::c_int) -> io::Result<libc::c_int> {
        if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
    }
}

#[cfg(windows)]
mod system {
    use std::fs::File;
    use std::io;
    use std::os::windows::io::{AsHandle, AsRawHandle, IntoRawHandle, RawHandle};

    use windows_sys::Win32::System::Console::{STD_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle};

    pub(super) fn duplicate(stream: impl AsHandle) -> io::Result<File> {
        stream.as_handle().try_clone_to_owned().map(File::from)
    }

    pub(super) fn redirect_stdout() -> io::Result<()> {
        replace(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle())
    }

    pub(super) fn empty_stdin() -> io::Result<()> {
        replace(STD_INPUT_HANDLE, File::open("NUL")?.into_raw_handle())
    }

    fn replace(standard: STD_HANDLE, with: RawHandle) -> io::Result<()> {
        // SAFETY: both callers pass a handle that stays open for the rest of the process.
        if unsafe { SetStdHandle(standard, with) } == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    }
}

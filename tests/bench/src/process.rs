//! A server's process, and what Linux says it costs.

use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use tempfile::TempDir;

/// A server's binary, with the flags that tune it.
pub struct Program {
    path: PathBuf,
    flags: &'static [&'static str],
    /// The folder of the activity log, if it keeps one.
    log: Option<TempDir>,
}

/// A running server. Dropping it kills it.
pub struct Process(pub Child);

impl Program {
    pub fn new(path: &Path, flags: &'static [&'static str]) -> Self {
        Self { path: path.to_owned(), flags, log: None }
    }

    pub fn with_log(self) -> Self {
        Self { log: Some(tempfile::tempdir().unwrap()), ..self }
    }

    pub fn serve(&self) -> Command {
        let mut command = Command::new(&self.path);
        // Printing a backtrace loads the debug information, which is no part of what is measured.
        command.arg("serve").args(self.flags).env_remove("RUST_BACKTRACE").stderr(std::process::Stdio::null());
        command.envs(self.log.iter().map(|folder| ("BENCH_LOG", folder.path().join("activity.db"))));
        command
    }
}

impl Process {
    /// User and system time so far, over all its threads.
    pub fn cpu_time(&self) -> Duration {
        let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
        // SAFETY: both calls only write to the places that they are given.
        unsafe {
            assert_eq!(libc::clock_getcpuclockid(self.0.id().cast_signed(), &raw mut clock), 0);
            assert_eq!(libc::clock_gettime(clock, &raw mut time), 0);
        }
        Duration::new(time.tv_sec.cast_unsigned(), time.tv_nsec as u32)
    }

    /// A figure from `/proc/PID/status`: `VmRSS` for now, `VmHWM` for the peak.
    pub fn mebibytes(&self, field: &str) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id())).expect("the server is running");
        let line = status.lines().find(|line| line.starts_with(field)).expect("the server is running");
        line.split_whitespace().nth(1).and_then(|kibibytes| kibibytes.parse::<f64>().ok()).expect("a size") / 1024.0
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Runs `work` on the core that this thread is on. Processes that it starts stay there too.
pub fn on_one_core(work: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        scope.spawn(|| {
            // SAFETY: an all-zero `cpu_set_t` is the empty set, and the size passed is its own.
            unsafe {
                let mut cores: libc::cpu_set_t = std::mem::zeroed();
                libc::CPU_SET(libc::sched_getcpu() as usize, &mut cores);
                assert_eq!(libc::sched_setaffinity(0, size_of_val(&cores), &raw const cores), 0);
            }
            work();
        });
    });
}

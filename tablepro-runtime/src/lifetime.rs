//! What `serve` does on any transport: stop on a signal, and run the application's own tasks meanwhile.

use std::io;
use std::time::Duration;

use tokio::runtime::{Builder, Handle, Runtime};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};

use crate::Service;
use crate::sync::spawn;

/// How long cancelled functions get to clean up after themselves, such as by killing a child process.
pub(crate) const CLEAN_UP: Duration = Duration::from_millis(100);

/// The tasks that last as long as serving does.
pub(crate) struct Lifetime(JoinSet<()>);

impl Lifetime {
    /// Starts the application's tasks on `runtime`. Signals are awaited on the runtime that this is called in.
    pub(crate) fn begin(service: &Service, runtime: &Handle) -> io::Result<Self> {
        macro_rules! stop_on {
            ($signal:expr) => {
                let (mut signal, service) = ($signal?, service.clone());
                spawn(
                    &Handle::current(),
                    Box::pin(async move {
                        signal.recv().await;
                        service.stop();
                    }),
                );
            };
        }
        #[cfg(unix)]
        for kind in [tokio::signal::unix::SignalKind::terminate(), tokio::signal::unix::SignalKind::interrupt()] {
            stop_on!(tokio::signal::unix::signal(kind));
        }
        #[cfg(windows)]
        {
            stop_on!(tokio::signal::windows::ctrl_c());
            stop_on!(tokio::signal::windows::ctrl_break());
        }

        let mut tasks = JoinSet::new();
        for companion in &service.settings().companions {
            let _inside = runtime.enter();
            tasks.spawn(companion(service.clone()));
        }
        Ok(Self(tasks))
    }

    /// Waits until `deadline` for the application's tasks, and drops those that are left.
    pub(crate) async fn end(mut self, deadline: Instant) {
        while let Ok(Some(_)) = timeout_at(deadline, self.0.join_next()).await {}
    }
}

/// Runs `work` with the runtime that functions run on. Threads that are still blocked afterwards are not waited for.
pub(crate) fn with_runtime<T>(work: impl FnOnce(&Runtime) -> T) -> io::Result<T> {
    // The limit on calls in flight bounds the threads. A lower bound here would queue calls behind blocked ones.
    let runtime =
        Builder::new_multi_thread().enable_all().max_blocking_threads(1 << 15).thread_stack_size(8 << 20).build()?;
    let done = work(&runtime);
    runtime.shutdown_background();
    Ok(done)
}

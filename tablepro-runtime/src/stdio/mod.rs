//! The stdio transport: one message a line, on streams that nothing else in the process can touch.
//!
//! `crew` reads and runs requests on the runtime's threads. The calling thread only supervises, on a small runtime of
//! its own, so that signals and the watchdog work however many of the others are blocked.

mod cost;
mod crew;
mod input;
mod output;
mod streams;

use std::fs::File;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::time::{Instant, sleep, timeout};

use self::crew::Crew;
use self::input::Input;
use self::output::Output;
pub(crate) use self::streams::take_stdout;
use crate::Service;
use crate::lifetime::{CLEAN_UP, Lifetime};
use crate::sync::{spawn, spawn_thread};

/// The process's real standard streams.
pub(crate) struct Stdio {
    input: File,
    output: File,
}

impl Stdio {
    pub(crate) fn take() -> io::Result<Self> {
        Ok(Self { input: streams::take_stdin()?, output: take_stdout()? })
    }

    /// Serves until the end of input, a signal or [`Service::stop`], and then answers the calls in flight.
    pub(crate) fn serve(self, service: &Service, runtime: &Handle) -> io::Result<()> {
        let limits = service.settings().limits;
        let crew =
            Crew::new(service, runtime.clone(), Input::new(self.input, limits.message_bytes), Output::new(self.output));
        let supervisor = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let served = supervisor.block_on(async {
            let lifetime = Lifetime::begin(service, runtime)?;
            crew.recruit();
            spawn(supervisor.handle(), Box::pin(Arc::clone(&crew).watch()));

            service.stopping().await;
            let deadline = Instant::now() + limits.shutdown;
            crew.peer.session.close();
            until_idle(&crew, deadline).await;
            let stopped = Arc::clone(&crew);
            let last_words = spawn_thread(supervisor.handle(), Box::new(move || stopped.abandon()));
            // A client that has stopped reading cannot keep us for ever.
            let _ = timeout(limits.shutdown.max(CLEAN_UP), last_words).await;
            until_idle(&crew, Instant::now() + CLEAN_UP).await;
            lifetime.end(deadline).await;
            Ok(())
        });
        supervisor.shutdown_background();
        served
    }
}

async fn until_idle(crew: &Crew, deadline: Instant) {
    while !crew.is_idle() && Instant::now() < deadline {
        sleep(Duration::from_millis(1)).await;
    }
}

//! What a function took last time, as the guess at what it will take next.
//!
//! A wrong guess costs a thread's wake-up or a few milliseconds of waiting, never a wrong answer.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering};
use std::time::Duration;

const HEAVY_MICROS: u32 = 40;
const SLOW_MICROS: u32 = 2000;
/// A function that has overstayed this many times, with no call of it ending meanwhile, counts as slow.
const OVERSTAYS: u32 = 4;
/// How many calls of a function may start before the size of its results is known.
const TRIALS: u32 = 4;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Weight {
    /// Cheaper than waking another thread.
    Light,
    /// Worth waking an idle core for.
    Heavy,
    /// It would hold up whatever comes next.
    Slow,
}

#[derive(Default)]
pub(super) struct Cost {
    /// The time of the first poll, which is all that a reading thread spends on a call.
    micros: AtomicU32,
    response_bytes: AtomicUsize,
    /// Whether a call of it has ever left its thread.
    is_known: AtomicBool,
    trials: AtomicU32,
}

impl Cost {
    pub(super) fn weight(&self) -> Weight {
        match self.micros.load(Ordering::Relaxed) {
            ..HEAVY_MICROS => Weight::Light,
            HEAVY_MICROS..SLOW_MICROS => Weight::Heavy,
            SLOW_MICROS.. => Weight::Slow,
        }
    }

    pub(super) fn response_bytes(&self) -> usize {
        self.response_bytes.load(Ordering::Relaxed)
    }

    pub(super) fn took(&self, time: Duration) {
        self.micros.store(time.as_micros().try_into().unwrap_or(u32::MAX), Ordering::Relaxed);
    }

    pub(super) fn is_known(&self) -> bool {
        self.is_known.load(Ordering::Relaxed)
    }

    /// Counts a call. True of only one, so a function that merely blocks is waited for once.
    pub(super) fn is_one_trial_too_many(&self) -> bool {
        !self.is_known() && self.trials.fetch_add(1, Ordering::Relaxed) == TRIALS
    }

    /// A call has left its thread, with a response of this size unless it went on as a task.
    pub(super) fn ended(&self, response_bytes: Option<usize>) {
        response_bytes.inspect(|bytes| self.response_bytes.store(*bytes, Ordering::Relaxed));
        self.is_known.store(true, Ordering::Relaxed);
    }

    /// A function that blocks for minutes has to be judged before it ends.
    pub(super) fn overstayed(&self) {
        self.micros
            .store(self.micros.load(Ordering::Relaxed).saturating_add(SLOW_MICROS / OVERSTAYS), Ordering::Relaxed);
    }
}

//! A buffer that a thread keeps from one use to the next.
//!
//! A fresh one for each large result costs a copy per doubling, and page faults once it is freed.

use std::cell::Cell;
use std::thread::LocalKey;

/// The largest buffer that is kept between messages.
pub(crate) const KEPT_BYTES: usize = 2 << 20;

/// Empties `buffer`, and leaves it in `spare` for this thread's next use.
pub(crate) fn give_back(spare: &'static LocalKey<Cell<Vec<u8>>>, mut buffer: Vec<u8>) {
    if buffer.capacity() <= KEPT_BYTES {
        buffer.clear();
        // A thread that is ending has no use for it.
        let _ = spare.try_with(|spare| spare.set(buffer));
    }
}

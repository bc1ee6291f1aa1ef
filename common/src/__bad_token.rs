//! Tells testkit that a panic is a reader's, and about which token. No solution reaches this.
//!
//! Only the calls to it are behind the feature `__testkit`. The copy of testkit for editors cannot
//! ask for that feature: Cargo would refuse a whole workspace whose `common` is older.

use std::cell::{Cell, RefCell};

/// A token that a reader could not take.
pub struct BadToken {
    pub wanted: String,
    /// `None` at the end of input.
    pub found: Option<String>,
}

thread_local! {
    /// The token that this thread's reader panicked on, until testkit takes it.
    pub static LAST: RefCell<Option<BadToken>> = const { RefCell::new(None) };
    /// Whether NaN and infinity are bad tokens, as they are in an output that is being judged.
    pub static WANTS_FINITE: Cell<bool> = const { Cell::new(false) };
}

/// Called just before the panic. `found` is empty at the end of input.
#[cfg(feature = "__testkit")]
pub(crate) fn note(wanted: &str, found: &[u8]) {
    let token = BadToken {
        wanted: wanted.to_owned(),
        found: (!found.is_empty()).then(|| String::from_utf8_lossy(found).into_owned()),
    };
    LAST.with(|last| last.replace(Some(token)));
}

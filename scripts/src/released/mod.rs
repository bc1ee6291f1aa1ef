//! What only the callers of earlier releases need. Each item is re-exported at its old path, and
//! is a thin layer over the present design, which does not use it.

mod judging;
mod reports;
mod role;
pub mod stress;

pub use judging::{Outcome, Tested, debug_panic, test};
pub use reports::{explain, hunted, missing, ran, report_debug_panic, tested};
pub use role::Role;
pub use stress::Trial;

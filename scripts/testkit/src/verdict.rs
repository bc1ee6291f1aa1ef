//! How a checker or an interactor says WA, and the requirements that many have. FAIL is a panic.

use std::cell::Cell;
use std::cmp::Ordering;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

/// testlib's exit code for it.
const WRONG_ANSWER: i32 = 1;

thread_local! {
    /// Whether a [`trial`] waits for the verdict.
    static IS_ON_TRIAL: Cell<bool> = const { Cell::new(false) };
}

/// The reason for a WA, on its way to a [`trial`].
struct Rejection(String);

/// Gives WA unless a condition holds. The reason is written as for `format!`.
///
/// ```
/// # use testkit::{require, Stream};
/// /// The length of a path, which is read from the output or from the answer.
/// fn length(stream: &mut Stream) -> usize {
///     let path: Vec<u32> = stream.vec(3);
///     require!(from stream, path[0] == 1, "the path starts at {}", path[0]);
///     path.len()
/// }
/// ```
///
/// With `from`, the blame goes to that stream: WA for the output, and FAIL for any other.
#[macro_export]
macro_rules! require {
    (from $stream:ident, $condition:expr $(,)?) => {
        $crate::require!(from $stream, $condition, "`{}` does not hold", stringify!($condition))
    };
    (from $stream:ident, $condition:expr, $($reason:tt)+) => {
        match $condition {
            true => {}
            false => $crate::reject!(from $stream, $($reason)+),
        }
    };
    ($condition:expr $(,)?) => {
        $crate::require!($condition, "`{}` does not hold", stringify!($condition))
    };
    ($condition:expr, $($reason:tt)+) => {
        match $condition {
            true => {}
            false => $crate::reject!($($reason)+),
        }
    };
}

/// Gives WA, as a [`require!`] that fails does.
#[macro_export]
macro_rules! reject {
    (from $stream:ident, $($reason:tt)+) => {{
        let reason = format!($($reason)+);
        $stream.__blame(reason)
    }};
    ($($reason:tt)+) => {
        $crate::__private::reject(format!($($reason)+))
    };
}

/// Gives WA unless `found` is within `tolerance` of `expected`, absolutely or relatively.
#[track_caller]
pub fn require_close(found: f64, expected: f64, tolerance: f64) {
    assert!(expected.is_finite(), "the expected value is {expected}");
    let scale = expected.abs().max(1.0);
    // Rounding to binary must not reject a decimal that is just at the bound.
    let bound = (tolerance + 4.0 * f64::EPSILON) * scale;
    require!(
        (found - expected).abs() <= bound,
        "expected {expected:?} to within {tolerance:e}, found {found:?}"
    );
}

/// Gives WA if `found` is more than the `least` there is, and FAIL if it is less.
#[track_caller]
pub fn require_minimum<T: Ord + Display>(found: T, least: T) {
    require_best(least.cmp(&found), "minimum", &found, &least);
}

/// Gives WA if `found` is less than the `most` there is, and FAIL if it is more.
#[track_caller]
pub fn require_maximum<T: Ord + Display>(found: T, most: T) {
    require_best(found.cmp(&most), "maximum", &found, &most);
}

#[track_caller]
fn require_best(merit: Ordering, name: &str, found: &dyn Display, best: &dyn Display) {
    match merit {
        Ordering::Less => reject!("the output achieves {found}, but the {name} is {best}"),
        Ordering::Equal => {}
        Ordering::Greater => panic!(
            "the output's {found} beats the {name} of {best}, so the answer or the checker is wrong"
        ),
    }
}

/// Ends the program with WA, or only the trial if there is one.
pub fn reject(reason: String) -> ! {
    if IS_ON_TRIAL.with(Cell::get) {
        panic::resume_unwind(Box::new(Rejection(reason)));
    }
    eprintln!("{reason}");
    std::process::exit(WRONG_ANSWER)
}

/// Runs `rules`, and returns the reason if they say WA.
pub(crate) fn trial(rules: impl FnOnce()) -> Result<(), String> {
    let was_on_trial = IS_ON_TRIAL.with(|flag| flag.replace(true));
    let outcome = panic::catch_unwind(AssertUnwindSafe(rules));
    IS_ON_TRIAL.with(|flag| flag.set(was_on_trial));
    outcome.map_err(|cause| match cause.downcast::<Rejection>() {
        Ok(rejection) => rejection.0,
        Err(other) => panic::resume_unwind(other),
    })
}

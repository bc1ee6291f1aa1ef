//! Joins the stages: builds a solution and its helpers, runs inputs, and gives verdicts.
//!
//! `Programs` builds, the `Jury` knows which inputs are legal and which outputs right, and a
//! [`Judge`] takes the solution through both. Nothing here prints.

mod attached;
mod broken;
mod case;
mod checker;
mod confirm;
mod drawing;
mod generator;
mod input;
mod judgement;
mod jury;
mod overflow;
mod program;
mod programs;
mod references;
mod run_error;
mod suite;
mod turns;
mod validator;
mod verdict;

pub use case::Judge;
pub use judgement::Evidence;
pub use program::{Program, Solution};
pub use suite::Options;
pub use verdict::Verdict;

pub(crate) use attached::Attached;
pub(crate) use broken::{Broken, Fault};
pub(crate) use input::{Input, Source};
pub(crate) use judgement::{Judgement, Note, Objection, OverflowCheck, Reason, Unanswered};
pub(crate) use jury::Jury;
pub(crate) use program::{BACKTRACE_BYTES, backtrace_after};
pub(crate) use programs::{Programs, Variant, Wanted};
pub(crate) use references::Answer;
pub(crate) use run_error::{FailedRun, Panic, PanicCause, RunError};
pub(crate) use suite::{Results, inputs_of, judge_cases};
pub(crate) use turns::beside_others;

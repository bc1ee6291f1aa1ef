//! Judges Baekjoon solutions locally, and bundles each into the one file to submit.
//!
//! Data flows one way: [`workspace`] → [`bundle`] → [`compile`] → [`run`] → [`compare`] →
//! [`report`].
//! [`build`] joins the first three, so every command works on the very file that is submitted,
//! and [`judge`] joins that to the next two. [`intake`] brings problems into a workspace.

mod advice;
pub mod build;
pub mod bundle;
mod carried;
pub mod cli;
pub mod compare;
pub mod compile;
mod corpus;
mod depfile;
mod digest;
mod draw;
pub mod files;
mod helpers;
mod inputs;
pub mod intake;
pub mod judge;
pub mod parallel;
pub mod platform;
mod released;
pub mod report;
pub mod run;
mod session;
mod stress;
pub mod watch;
pub mod workspace;

//! Holds bundles to what Cargo builds from the same sources.

mod cargo;
mod cases;
mod crates;
mod differential;
mod fallback;
mod generated;
mod inference;
mod instances;
mod itertools;
mod limits;
mod machines;
mod namespaces;
mod random;
mod refusals;
#[allow(dead_code, reason = "shared with the tests of the command line")]
#[path = "../cli/sandbox.rs"]
mod sandbox;
mod sizes;

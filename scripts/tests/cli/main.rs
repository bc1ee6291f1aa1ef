//! End-to-end tests: the real binary, in scratch workspaces. One program, so that it links once.

mod sandbox;
mod workspace;

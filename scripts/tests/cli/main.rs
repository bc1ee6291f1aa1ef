//! End-to-end tests: the real binary, in scratch workspaces. One program, so that it links once.

mod case;
mod fixtures;
mod help;
mod import;
mod init;
mod listen;
mod new;
mod readers;
mod sandbox;
mod submit;
mod workspace;

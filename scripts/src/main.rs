//! The `baek` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    let status = baek::cli::main().unwrap_or_else(|error| {
        baek::report::error(&error);
        baek::cli::Status::Trouble
    });
    status.into()
}

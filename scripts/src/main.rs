//! The `baek` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    baek::main()
}

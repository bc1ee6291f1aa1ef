//! `print!` and `println!` through the buffer that every [`Writer::stdout`](crate::Writer::stdout)
//! shares.
//!
//! ```
//! use common::buffered::println;
//!
//! for case in 1..=3 {
//!     println!("Case #{case}: {}", case * case);
//! }
//! ```
//!
//! The buffer is sent when it is full, before `common` waits for input, and when the program ends.

use crate::output::{check_output, Output};

/// As `std::print!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __print {
    ($($all:tt)*) => { $crate::buffered::__write(format_args!($($all)*), "") };
}

/// As `std::println!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __println {
    () => { $crate::buffered::__write(format_args!(""), "\n") };
    ($($all:tt)*) => { $crate::buffered::__write(format_args!($($all)*), "\n") };
}

#[doc(inline)]
pub use crate::{__print as print, __println as println};

#[doc(hidden)]
#[inline]
pub fn __write(text: std::fmt::Arguments, ending: &str) {
    struct Text(Output);

    impl std::fmt::Write for Text {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0.push(text.as_bytes());
            Ok(())
        }
    }
    let mut out = Text(Output::lock());
    std::fmt::write(&mut out, text).unwrap();
    out.0.push(ending.as_bytes())
}

/// In a bundle that holds the buffer, `baek` puts this in the place of `std::print!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __std_print {
    ($($all:tt)*) => { $crate::buffered::__write_now(format_args!($($all)*), "") };
}

/// The same for `std::println!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __std_println {
    () => { $crate::buffered::__write_now(format_args!(""), "\n") };
    ($($all:tt)*) => { $crate::buffered::__write_now(format_args!($($all)*), "\n") };
}

/// Sends the buffer, and then prints as `std` does.
#[doc(hidden)]
pub fn __write_now(text: std::fmt::Arguments, ending: &str) {
    let mut output = Output::lock();
    check_output(output.send(b""));
    std::print!("{text}{ending}")
}

//! Generators, validators, checkers and interactors for `baek`, in a few lines each.
//!
//! `baek` builds this crate over its own copy of `common`, whatever the workspace has. So take
//! the traits and types that its readers and writers work with from here.

mod checker;
mod generator;
mod input;
mod interactor;
mod stream;
mod validator;
mod verdict;

pub use checker::{check, try_check};
pub use common::{marker, Fixed, Readable, Reader, Writable, Writer};
pub use generator::{Alphabet, Generator, Integer, Tree, Values};
pub use interactor::{interact, Solution};
pub use stream::Stream;
pub use validator::validate;
pub use verdict::{require_close, require_maximum, require_minimum};

/// What the macros expand to. It is no part of the interface.
#[doc(hidden)]
pub mod __private {
    pub use crate::{stream::repeat, verdict::reject};
    pub use common::read_value;
}

//! What is kept between commands, and how a change is noticed.

pub mod depfile;
pub mod digest;

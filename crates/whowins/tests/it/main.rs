//! The library, used as a dependent crate uses it.

mod drawings;
mod editorials;
mod playing;

//! Explaining is in `lifecycle`.

pub use super::apply::lifecycle::Subject;

//! Weekly.

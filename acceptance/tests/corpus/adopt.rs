//! Adopt.

//! Writes that a plan does not show.

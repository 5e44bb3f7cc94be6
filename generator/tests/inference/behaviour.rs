//! The table of behaviours.

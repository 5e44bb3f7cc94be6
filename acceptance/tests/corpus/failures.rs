//! Services that fail badly.

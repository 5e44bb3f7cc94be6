//! `ccforge check`, on our own examples.

//! `ccforge check`.

//! Tests on AWS's own schemas, which `CCFORGE_CORPUS` points at. One module per topic.

mod docs;
mod examples;
mod inference;
mod parity;
mod starters;
mod sweep;
mod transforms;

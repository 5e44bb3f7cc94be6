//! Tests on AWS's own schemas, which `CCFORGE_CORPUS` points at. One module per topic.

mod docs;
mod examples;
mod starters;
mod sweep;

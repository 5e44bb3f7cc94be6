//! Tests on AWS's own schemas, which `CCFORGE_CORPUS` points at. One module per topic.

mod examples;
mod sweep;

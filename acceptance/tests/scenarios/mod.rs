//! Failures that users of Cloud Control providers have reported, on the types that we have starters for.
//!
//! Both suites include this module: one on the starter schemas, the other on AWS's own.
//! Each service behaves as its report says; none of this was replayed against AWS.

mod failures;
mod identifiers;
mod phantom_diffs;
mod web_acl;

use ccforge_acceptance::{Provider, Recipe, Workspace};

const BUCKET: &str = "AWS::S3::Bucket";
const ROLE: &str = "AWS::IAM::Role";
const VPC: &str = "AWS::EC2::VPC";

fn workspace() -> Workspace {
    Workspace::new(crate::scenario_provider())
}

/// Without our overrides, and with a user's that requires a bucket's name.
fn customised_provider() -> &'static Provider {
    let required_name = r#"
        [[property]]
        type = "AWS::S3::Bucket"
        pointer = "/properties/BucketName"
        identifier = "caller"
        reason = "creates without a name fail"
    "#;
    Recipe::new(concat!("customised-", env!("CARGO_CRATE_NAME")))
        .schemas(crate::scenario_provider().project.join("schemas/types"))
        .only([BUCKET, VPC])
        .without_our_overrides()
        .file("schemas/overrides/user.toml", required_name)
        .build()
}

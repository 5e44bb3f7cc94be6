//! The data sources that say who and where.

use ccforge_acceptance::{ACCOUNT, Operation, Workspace};
use serde_json::json;

#[test]
fn they_give_the_account_the_region_and_the_partition() {
    let tf = Workspace::new(super::provider());
    tf.write(
        r#"
        provider "awscc" {
          alias  = "china"
          region = "cn-north-1"
        }
        data "awscc_caller_identity" "it" { count = 2 }
        data "awscc_region" "it" {}
        data "awscc_region" "given" { region = "eu-west-1" }
        data "awscc_partition" "it" {}
        data "awscc_partition" "china" { provider = awscc.china }
        "#,
    );
    tf.apply();
    let caller = tf.attributes("data.awscc_caller_identity.it[1]");
    assert_eq!([&caller["id"], &caller["account_id"]], [ACCOUNT; 2]);
    let arn = caller["arn"].as_str().unwrap();
    assert!(arn.starts_with("arn:aws:") && arn.contains(ACCOUNT), "{caller}");
    assert!(!caller["user_id"].as_str().unwrap().is_empty());
    assert_eq!(tf.cloud.calls_of(Operation::GetCallerIdentity).len(), 1);

    assert_eq!(tf.attributes("data.awscc_region.it")["name"], "us-east-1");
    assert_eq!(tf.attributes("data.awscc_region.given")["region"], "eu-west-1");
    assert_eq!(
        ["it", "china"].map(|name| tf.attributes(&format!("data.awscc_partition.{name}"))),
        [
            json!({ "id": "aws", "partition": "aws", "dns_suffix": "amazonaws.com", "reverse_dns_prefix": "com.amazonaws" }),
            json!({ "id": "aws-cn", "partition": "aws-cn", "dns_suffix": "amazonaws.com.cn", "reverse_dns_prefix": "cn.com.amazonaws" }),
        ]
    );
}

#[test]
fn a_mocked_region_is_valid_and_a_real_plan_refuses_its_like() {
    let tf = Workspace::new(super::provider());
    let mocked = super::a_crate("region = data.awscc_region.it.region");
    tf.write(mocked + r#"data "awscc_region" "it" {}"#);
    tf.write_file("main.tftest.hcl", "mock_provider \"awscc\" {}\nrun \"apply\" {}\n");
    tf.run(&["test", "-json"]).assert_success();
    tf.write(super::a_crate(r#"region = "useast1""#)).try_plan().error("not the name of a region");
}

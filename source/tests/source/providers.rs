//! Which blocks are this provider's.

use crate::{assert_finds_the_bad, assert_finds_the_bad_in};

#[test]
fn the_provider_block_is_checked() {
    assert_finds_the_bad_in(
        r#"
        locals { role = { role_arn = "a", bad_role = 1 } }
        provider "awscc" { endpoints = { bad_endpoint = "a", sts = "b" } }
        provider "awscc" {
          alias        = "other"
          assume_role  = local.role
          user_agent   = [{ product_name = "a", bad_product = 1 }]
          default_tags = { tags = { any = "a" } }
        }
        provider "aws" { endpoints = { other = "a" } }
        resource "awscc_box" "it" {
          provider = awscc.other
          rule     = { bad_aliased = 1 }
        }
        "#,
    );
}

#[test]
fn a_provider_of_the_same_name_beside_this_one_is_left_alone() {
    let main = r#"
    terraform {
      required_providers {
        awscc = { source = "hashicorp/awscc" }
        cc    = { source = "example.com/Acme/awscc", configuration_aliases = [cc.west] }
      }
    }
    provider "awscc" { endpoints = { theirs = "a" } }
    provider "cc" { endpoints = { bad_endpoint = "a" } }
    resource "awscc_box" "theirs" { rule = { theirs = 1 } }
    resource "awscc_box" "ours" {
      provider = cc.west
      rule     = { bad = 1 }
    }
    module "child" { source = "./child" }
    "#;
    let child = r#"resource "awscc_box" "it" { rule = { theirs = 1 } }"#;
    let json =
        r#"{"resource": {"awscc_box": {"json": {"provider": "cc", "rule": {"bad_json": 1}}}}}"#;
    assert_finds_the_bad(&[("main.tf", main), ("child/main.tf", child), ("a.tf.json", json)]);
}

#[test]
fn a_local_name_that_stands_for_another_provider_is_left_alone() {
    assert_finds_the_bad_in(
        r#"
        terraform {
          required_providers {
            awscc = { source = "acme/other" }
            cc    = { source = "elsewhere/awscc" }
          }
        }
        resource "awscc_box" "theirs" { rule = { theirs = 1 } }
        resource "awscc_box" "ours" {
          provider = cc
          rule     = { bad = 1 }
        }
        "#,
    );
}

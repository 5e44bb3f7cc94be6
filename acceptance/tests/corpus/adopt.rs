//! `ccforge adopt` on a module of 51 resources, with the state that the classic provider wrote for it.
//!
//! The classic provider is not installed here, so the only plan is the one that `adopt` tries itself.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use ccforge_acceptance::{
    Operation, Place, Provider, Recipe, Workspace, august_bundle, shared, terraform,
};
use serde_json::Value;

fn read(name: &str) -> String {
    fs::read_to_string(shared().join("classic").join(name)).unwrap()
}

fn reads() -> Vec<Value> {
    read("reads.jsonl").lines().map(|it| serde_json::from_str(it).unwrap()).collect()
}

fn provider() -> &'static Provider {
    let types: BTreeSet<_> =
        reads().iter().map(|it| it["type"].as_str().unwrap().to_owned()).collect();
    Recipe::new("adopt").schemas(august_bundle()).only(types).build()
}

#[test]
fn the_guide_names_twins_parts_and_what_has_none() {
    let guide =
        fs::read_to_string(provider().project.join("generated/docs/guides/classic.md")).unwrap();
    for row in [
        "| `aws_route` | [`awscc_ec2_route`](../resources/ec2_route.md) |",
        "| `aws_s3_bucket_versioning` | `versioning_configuration` of [`awscc_s3_bucket`]",
        "| `aws_iam_role_policy_attachment` | Keep it, or write it into `managed_policy_arns` of",
        "| `aws_route53_record` | Cloud Control has no DNS records.",
        "| `aws_subnets` | [`awscc_ec2_subnets`](../data-sources/ec2_subnets.md) |",
        "| `aws_region` | Use `data.awscc_region`. |",
    ] {
        assert!(guide.contains(row), "{row} is not in {guide}");
    }
}

#[test]
fn most_of_a_classic_module_moves_and_keeps_its_references() {
    let (reads, provider) = (reads(), provider());
    let tf = Workspace::new(provider);
    for line in &reads {
        let is_west = line["read"]["Arn"].as_str().is_some_and(|it| it.contains(":us-west-2:"));
        let place = tf.cloud.at(Place::region(if is_west { "us-west-2" } else { "us-east-1" }));
        assert_eq!(
            place.insert(line["type"].as_str().unwrap(), line["read"].clone()),
            line["identifier"]
        );
    }
    fs::remove_file(tf.path().join("versions.tf.json")).unwrap();
    tf.write(read("main.tf")).write_file("terraform.tfstate", &read("terraform.tfstate"));

    let adopt = || {
        let terraform_command = tf.command(&[]);
        let environment =
            terraform_command.get_envs().filter_map(|(name, value)| Some((name, value?)));
        let mut command = Command::new(env!("CARGO_BIN_EXE_command"));
        command.env_clear().envs(environment).current_dir(&provider.project);
        let output = command
            .arg("adopt")
            .arg(tf.path())
            .arg("--terraform")
            .arg(&terraform().program)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        (
            String::from_utf8(output.stdout).unwrap(),
            fs::read_to_string(tf.path().join("main.tf")).unwrap(),
        )
    };
    let (summary, module) = adopt();
    let count = summary
        .lines()
        .find_map(|it| it.strip_suffix(" of 51 resources move.")?.parse::<u8>().ok());
    assert!(count >= Some(40), "{summary}");
    assert!(summary.contains("aws_rds_cluster.main becomes"), "{summary}");
    assert!(summary.contains("aws_ssm_parameter.secure: no move fits it"));
    assert!(summary.contains("aws_lambda_function.api: it sets `filename`"));
    for operation in [Operation::Create, Operation::Update, Operation::Delete] {
        assert!(tf.cloud.calls_of(operation).is_empty());
    }

    let subnets =
        module.split("\n}\n").find(|it| it.contains("resource \"awscc_ec2_subnet\"")).unwrap();
    assert!(subnets.contains("for_each = { a = 0, b = 1 }") && subnets.contains("cidrsubnet("));
    let original = read("main.tf");
    for instance in tf.instances().values() {
        for id in ["id", "arn"].iter().filter_map(|it| instance["attributes"][it].as_str()) {
            assert!(original.contains(id) || !module.contains(id), "{id} stands as a literal");
        }
    }
    for block in module.split("\nresource ").filter(|it| it.starts_with("\"awscc_")) {
        assert!(!block.contains("hunter2"), "{block}");
    }
    assert_eq!(adopt().1, module);
}

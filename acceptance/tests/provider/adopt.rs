//! `ccforge adopt` on the module in `fixtures/classic/`, and on small ones for what it must refuse.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use ccforge_acceptance::{Action, Operation, Place, Provider, Workspace, repository, terraform};
use serde_json::{Value, json};

const CLASSIC: &str = r#"provider["registry.terraform.io/hashicorp/aws"]"#;
const LOG_GROUP: &str = "AWS::Logs::LogGroup";

/// Runs it on the workspace's module, with the workspace's environment.
fn try_adopt(tf: &Workspace, flags: &[&str]) -> Output {
    let terraform_command = tf.command(&[]);
    let environment = terraform_command.get_envs().filter_map(|(name, value)| Some((name, value?)));
    let mut command = Command::new(env!("CARGO_BIN_EXE_command"));
    command.env_clear().envs(environment).current_dir(repository());
    command.arg("adopt").arg(tf.path()).arg("--terraform").arg(&terraform().program);
    command.args(flags).output().unwrap()
}

#[track_caller]
fn adopt(tf: &Workspace, flags: &[&str]) -> String {
    let output = try_adopt(tf, flags);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Whatever their spacing is.
#[track_caller]
fn assert_has(text: &str, pieces: &[&str]) {
    let squeezed = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for piece in pieces {
        assert!(squeezed.contains(piece), "`{piece}` is not in:\n{text}");
    }
}

fn files(folder: &Path) -> BTreeMap<String, String> {
    let entries =
        walkdir::WalkDir::new(folder).into_iter().filter_entry(|it| it.file_name() != ".git");
    let paths = entries.map(|it| it.unwrap().into_path()).filter(|it| it.is_file());
    let name =
        |path: &Path| path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    paths.filter_map(|path| Some((name(&path), fs::read_to_string(&path).ok()?))).collect()
}

fn resource(address: &str, instances: Value) -> Value {
    let (kind, name) = address.split_once('.').unwrap();
    json!({ "mode": "managed", "type": kind, "name": name, "provider": CLASSIC, "instances": instances })
}

fn single(address: &str, attributes: Value) -> Value {
    resource(address, json!([{ "schema_version": 0, "attributes": attributes }]))
}

fn state(resources: Vec<Value>) -> Value {
    json!({ "version": 4, "terraform_version": "1.8.0", "serial": 1, "lineage": "0", "resources": resources })
}

fn workspace() -> Workspace {
    let tf = Workspace::new(Provider::committed());
    fs::remove_file(tf.path().join("versions.tf.json")).unwrap();
    tf
}

/// The fixture, as the classic provider would have applied it.
fn shop() -> Workspace {
    let tf = workspace();
    for (name, text) in files(&repository().join("acceptance/fixtures/classic")) {
        tf.write_file(&name, &text);
    }
    let (env, all) = (json!({ "Key": "env", "Value": "prod" }), json!({ "env": "prod" }));
    let vpc = |index: u8| {
        let (name, cidr) = (format!("shop-{index}"), format!("10.{index}.0.0/16"));
        let group = format!("sg-0a1b2c3d4e5f0000{index}");
        let id = tf.cloud.insert(
            "AWS::EC2::VPC",
            json!({
                "CidrBlock": cidr, "EnableDnsHostnames": index == 0, "EnableDnsSupport": true,
                "DefaultSecurityGroup": group, "Tags": [{ "Key": "Name", "Value": name }, env],
            }),
        );
        json!({ "index_key": index, "attributes": {
            "id": id, "cidr_block": cidr, "enable_dns_hostnames": index == 0, "enable_dns_support": true,
            "default_security_group_id": group, "tags": { "Name": name }, "tags_all": { "Name": name, "env": "prod" },
        }})
    };
    let key = tf.cloud.insert("AWS::KMS::Key", json!({ "EnableKeyRotation": true, "Tags": [env] }));
    let key_arn = tf.cloud.model("AWS::KMS::Key")["Arn"].clone();
    let group_arn = "arn:aws:logs:us-east-1:123456789012:log-group:/shop/prod";
    tf.cloud.insert(
        LOG_GROUP,
        json!({
            "LogGroupName": "/shop/prod", "RetentionInDays": 30, "KmsKeyId": key_arn,
            "Arn": format!("{group_arn}:*"), "Tags": [env],
        }),
    );
    let (bucket, bucket_arn) = ("shop-logs-prod", "arn:aws:s3:::shop-logs-prod");
    let rules = [("https://cn.example.com", 60), ("https://ru.example.com", 120)];
    let ours = rules.map(|(origin, age)| json!({ "AllowedMethods": ["GET"], "AllowedOrigins": [origin], "MaxAge": age }));
    let classic = rules.map(|(origin, age)| json!({ "allowed_methods": ["GET"], "allowed_origins": [origin], "max_age_seconds": age }));
    // It lacks the default tag, so there is an update to foretell.
    tf.cloud.insert(
        "AWS::S3::Bucket",
        json!({
            "BucketName": bucket, "Arn": bucket_arn, "VersioningConfiguration": { "Status": "Enabled" },
            "CorsConfiguration": { "CorsRules": ours },
        }),
    );
    let trust = json!({ "Version": "2012-10-17", "Statement": [{
        "Effect": "Allow", "Principal": { "Service": "s3.amazonaws.com" }, "Action": "sts:AssumeRole",
        "Condition": { "ArnLike": { "aws:SourceArn": bucket_arn } },
    }]});
    let attached = ["arn:aws:iam::aws:policy/ReadOnlyAccess"];
    tf.cloud.insert(
        "AWS::IAM::Role",
        json!({ "RoleName": "shop-app", "AssumeRolePolicyDocument": trust, "ManagedPolicyArns": attached, "Tags": [env] }),
    );
    let queue = |(key, seconds): (&str, u8)| {
        let name = format!("shop-{key}");
        let model = json!({ "QueueName": name, "VisibilityTimeout": seconds, "DelaySeconds": 60 });
        let url = tf.cloud.at(Place::region("us-west-2")).insert("AWS::SQS::Queue", model);
        let mut queue = single(
            "aws_sqs_queue.this",
            json!({
                "url": url, "name": name, "visibility_timeout_seconds": seconds, "delay_seconds": 60,
                "kms_master_key_id": "", "region": "us-west-2", "tags_all": {},
            }),
        );
        queue["module"] = json!(format!("module.queue[{key:?}]"));
        queue["provider"] = json!(format!("{CLASSIC}.west"));
        queue
    };
    let mut resources = vec![
        resource("aws_vpc.main", json!([vpc(0), vpc(1)])),
        single(
            "aws_kms_key.main",
            json!({ "key_id": key, "arn": key_arn, "enable_key_rotation": true, "tags_all": all }),
        ),
        single(
            "aws_cloudwatch_log_group.app",
            json!({ "name": "/shop/prod", "arn": group_arn, "retention_in_days": 30, "kms_key_id": key_arn, "tags_all": all }),
        ),
        single(
            "aws_s3_bucket.logs",
            json!({ "id": bucket, "bucket": bucket, "arn": bucket_arn, "force_destroy": true, "tags_all": all }),
        ),
        single(
            "aws_s3_bucket_versioning.logs",
            json!({ "bucket": bucket, "versioning_configuration": [{ "status": "Enabled" }] }),
        ),
        single(
            "aws_s3_bucket_cors_configuration.logs",
            json!({ "bucket": bucket, "cors_rule": [classic[1], classic[0]] }),
        ),
        single(
            "aws_iam_role.app",
            json!({ "name": "shop-app", "assume_role_policy": trust.to_string(), "managed_policy_arns": attached, "tags_all": all }),
        ),
        single("aws_iam_role_policy_attachment.read", json!({ "role": "shop-app" })),
        single(
            "aws_cloudwatch_log_group.audit",
            json!({ "name": "/shop/audit", "skip_destroy": true }),
        ),
    ];
    resources.extend([("jobs", 60), ("mail", 120)].map(queue));
    tf.write_state(&state(resources)).run(&["get"]).assert_success();
    tf
}

/// Lets Terraform plan the rewritten fixture without the classic provider. Ours answers to its name,
/// and of the classic resources only those with a `moved` block are left, booked to ours.
fn leave_the_classic_provider_out(tf: &Workspace) {
    let Provider { source, binary, .. } = Provider::committed();
    let stand_in = tf.path().join("stand-in");
    fs::create_dir(&stand_in).unwrap();
    let link = stand_in.join(format!("terraform-provider-aws{}", std::env::consts::EXE_SUFFIX));
    fs::hard_link(binary, &link).or_else(|_| fs::copy(binary, &link).map(drop)).unwrap();
    let ours = binary.parent().unwrap();
    tf.write_file(
        "cli.tfrc",
        &format!("provider_installation {{\ndev_overrides {{\n{source:?} = {ours:?}\n\"hashicorp/aws\" = {stand_in:?}\n}}\n}}\n"),
    );
    fs::remove_file(tf.path().join("stays.tf")).unwrap();
    let configuration: String = files(tf.path())
        .into_iter()
        .filter(|(name, _)| name.ends_with(".tf"))
        .map(|(_, it)| it)
        .collect();
    let mut resources = tf.state()["resources"].as_array().unwrap().clone();
    resources.retain(|it| {
        configuration.contains(&format!(
            "\nmoved {{\n  from = {}.{}\n",
            it["type"].as_str().unwrap(),
            it["name"].as_str().unwrap()
        ))
    });
    for resource in &mut resources {
        let provider = resource["provider"]
            .as_str()
            .unwrap()
            .replace(CLASSIC, &format!("provider[{source:?}]"));
        resource["provider"] = json!(provider);
    }
    tf.write_state(&state(resources));
}

#[test]
fn a_module_keeps_its_expressions_and_plans_only_what_was_foretold() {
    let tf = shop();
    let before = files(tf.path());
    let summary = adopt(&tf, &[]);
    assert_has(
        &summary,
        &[
            "aws_s3_bucket_versioning.logs is folded into awscc_s3_bucket.logs",
            "module.queue.aws_sqs_queue.this becomes awscc_sqs_queue.this",
            "aws_cloudwatch_log_group.audit: it sets `skip_destroy`",
            "aws_iam_role_policy_attachment.read: it shares `ManagedPolicyArns`",
            "sends an update for: awscc_s3_bucket.logs: tags_all 8 of 10 resources move.",
        ],
    );
    let after = files(tf.path());
    assert_eq!(after["terraform.tfstate"], before["terraform.tfstate"]);
    assert!(tf.cloud.calls_of(Operation::Update).is_empty());
    assert_has(
        &after["main.tf"],
        &[
            "provider \"awscc\" { region = var.region default_tags = { tags = { env = var.env } } }",
            "# The network of the shop. resource \"awscc_ec2_vpc\" \"main\" { count = 2",
            "# One for each tier. cidr_block = cidrsubnet(\"10.0.0.0/8\", 8, count.index) enable_dns_hostnames = count.index == 0 tags =",
            "kms_key_id = awscc_kms_key.main.arn",
            "prevent_destroy = true ignore_changes = [log_group_name, retention_in_days]",
            "# The auditors want this. status = var.env == \"prod\" ?",
            "[for cors_rule_key, cors_rule in var.blocked : {",
            "max_age = cors_rule * 60",
            "# adopt: not carried over: force_destroy = true",
            "removed { from = aws_s3_bucket_versioning.logs lifecycle { destroy = false } }",
            "\"${awscc_s3_bucket.logs.arn}\"",
            "depends_on = [awscc_s3_bucket.logs]",
            "awscc = awscc.west",
            "[for vpc in awscc_ec2_vpc.main : vpc.default_security_group]",
            "trimsuffix(awscc_logs_log_group.app.arn, \":*\")",
        ],
    );
    assert!(!after["main.tf"].contains("managed_policy_arns"), "the attachment keeps that list");
    assert_has(&after["stays.tf"], &["role = awscc_iam_role.app.role_name"]);
    assert_has(
        &after["modules/queue/main.tf"],
        &[
            "visibility_timeout = var.seconds delay_seconds = 60 kms_master_key_id = var.key == \"\" ? null : var.key }",
            "value = awscc_sqs_queue.this.queue_url",
        ],
    );
    assert_has(&adopt(&tf, &[]), &["No file changes."]);
    assert_eq!(files(tf.path()), after);

    leave_the_classic_provider_out(&tf);
    let plan = tf.plan();
    assert_eq!(plan.actions().len(), 8, "{}", plan.text());
    let mut actions = plan.real_actions();
    assert_eq!(actions.remove("awscc_s3_bucket.logs"), Some(Action::Update));
    assert!(actions.values().all(|it| *it == Action::Move), "{}", plan.text());
    plan.apply();
    assert_eq!(tf.cloud.calls_of(Operation::Update).len(), 1);
    assert_eq!(tf.patched_paths(), ["/Tags"]);
    assert_eq!(tf.output("log_group"), "arn:aws:logs:us-east-1:123456789012:log-group:/shop/prod");
    tf.assert_empty_plan();
}

#[test]
fn imports_take_the_place_of_moves_and_windows_files_stay_so() {
    let tf = shop();
    let saved =
        format!("\u{feff}{}", files(tf.path())["modules/queue/main.tf"].replace('\n', "\r\n"));
    tf.write_file("modules/queue/main.tf", &saved);
    let state_file = tf.path().join("terraform.tfstate");
    adopt(&tf, &["--imports", "--state", state_file.to_str().unwrap()]);
    let after = files(tf.path());
    assert_has(
        &after["main.tf"],
        &["import { to = module.queue[\"mail\"].awscc_sqs_queue.this id ="],
    );
    let module = &after["modules/queue/main.tf"];
    assert_has(module, &["removed { from = aws_sqs_queue.this lifecycle { destroy = false } }"]);
    assert!(
        module.starts_with('\u{feff}') && !module.replace("\r\n", "").contains('\n'),
        "{module:?}"
    );

    leave_the_classic_provider_out(&tf);
    tf.apply();
    assert_eq!(tf.instances().len(), 8);
    assert!(tf.cloud.calls_of(Operation::Create).is_empty());
}

#[test]
fn what_would_break_or_change_stays_and_says_why() {
    let tf = workspace();
    let mut resources = Vec::new();
    let mut configuration = String::new();
    let cases = [
        ("whole", "", json!({}), "output whole uses it whole"),
        ("read", "", json!({ "creator": "someone" }), "output creator reads its `creator`"),
        (
            "lost",
            "colour = \"red\"",
            json!({ "colour": "red" }),
            "no attribute here takes its `colour`",
        ),
        ("gone", "", json!({ "name": "other" }), "Cloud Control cannot read it"),
        (
            "drifted",
            "retention_in_days = var.days",
            json!({ "retention_in_days": 5, "name": "drifted" }),
            "",
        ),
        (
            "tag",
            "tags = var.tags\nlifecycle { ignore_changes = [tags[\"a\"]] }",
            json!({}),
            "`tags[\"a\"]`, which cannot be said here",
        ),
    ];
    for (name, body, more, _) in &cases {
        tf.cloud.insert(LOG_GROUP, json!({ "LogGroupName": name, "RetentionInDays": 7 }));
        let mut attributes = json!({ "name": name, "retention_in_days": 7, "tags_all": {} });
        attributes.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        resources.push(single(&format!("aws_cloudwatch_log_group.{name}"), attributes));
        configuration += &format!(
            "resource \"aws_cloudwatch_log_group\" {name:?} {{\nname = {name:?}\n{body}\n}}\n"
        );
    }
    // No move is listed for this type, but one of ours has its name.
    tf.cloud.insert(LOG_GROUP, json!({ "LogGroupName": "namesake" }));
    resources.push(single("aws_logs_log_group.it", json!({ "name": "namesake" })));
    configuration += r#"
        resource "aws_logs_log_group" "it" { name = "namesake" }
        resource "aws_vpc" "none" { count = 0 }
        output "whole" { value = aws_cloudwatch_log_group.whole }
        output "creator" { value = aws_cloudwatch_log_group.read.creator }
    "#;
    tf.write(&configuration).write_state(&state(resources));
    let output = adopt(&tf, &["--dry-run"]);
    for (name, _, _, reason) in cases.iter().filter(|it| !it.3.is_empty()) {
        let line = output
            .lines()
            .find(|it| it.starts_with(&format!("  aws_cloudwatch_log_group.{name}: ")));
        assert!(line.is_some_and(|it| it.contains(reason)), "{name} in:\n{output}");
    }
    assert_has(
        &output,
        &[
            "aws_logs_log_group.it is imported as awscc_logs_log_group.it",
            "+import { + to = awscc_logs_log_group.it + id = \"namesake\"",
            "aws_vpc.none: the state has no instance of it",
            "+ # adopt: check the literals here, which were read from AWS. + retention_in_days = 7",
            "+ # adopt: not carried over: retention_in_days = var.days",
        ],
    );
    assert_eq!(files(tf.path())["main.tf"], configuration);
}

#[test]
fn uncommitted_changes_and_other_credentials_stop_it_before_it_writes() {
    let tf = shop();
    let git = |arguments: &[&str]| {
        let identity = [
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "commit.gpgsign=false",
        ];
        let output = Command::new("git")
            .current_dir(tf.path())
            .args(identity)
            .args(arguments)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    let assert_refused = |text: &str| {
        let before = files(tf.path());
        let output = try_adopt(&tf, &[]);
        assert_eq!(output.status.code(), Some(2));
        assert_has(&String::from_utf8_lossy(&output.stderr), &[text]);
        assert_eq!(files(tf.path()), before);
    };
    git(&["init"]);
    git(&["add", "modules"]);
    assert_refused("modules/queue/main.tf: it has uncommitted changes");

    git(&["commit", "-m", "Start"]);
    tf.cloud.add_key("test", "999999999999");
    assert_refused("999999999999");
}

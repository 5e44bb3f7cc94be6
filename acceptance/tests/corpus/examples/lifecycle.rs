//! The examples on the simulator: each applies, plans nothing afterwards, and is destroyed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use ccforge_acceptance::{Provider, Run, Workspace};
use serde_json::{Map, Value, json};

use super::{EXAMPLES, Example, chosen};

/// How many generated examples run unless all are asked for.
const SAMPLE: usize = 40;

/// Terraform's time grows faster than the number of resources.
const MAX_BATCH: usize = 120;

/// Why each example failed, by its number.
type Failures = BTreeMap<usize, String>;

#[test]
fn examples_apply_settle_and_are_destroyed() {
    let examples =
        Example::of_folder("resources", 1).into_iter().chain(Example::of_folder("guides", 1));
    let examples = examples.filter(|example| example.text.starts_with("resource "));
    let (mut examples, generated): (Vec<_>, Vec<_>) =
        examples.partition(|example| example.is_written);
    examples = chosen(examples, usize::MAX);
    let written = examples.len();
    examples.extend(chosen(generated, SAMPLE));

    let mut failures = Failures::new();
    for batch in batches(&examples) {
        run(&examples, &batch, &mut failures);
    }
    for (&number, why) in &failures {
        println!("{}: {why}", examples[number].page);
    }
    let generated = examples.len() - written;
    let failed = failures.range(written..).count();
    println!(
        "{} of {generated} generated examples pass, beside {written} written ones",
        generated - failed
    );
    assert_eq!(failures.range(..written).count(), 0, "written examples fail");
    assert!(failed * 20 <= generated, "over 5% fail");
}

/// Two examples that give one name to resources of one type cannot share a service.
fn batches(examples: &[Example]) -> Vec<Vec<usize>> {
    let mut batches: Vec<(Vec<usize>, BTreeSet<String>)> = Vec::new();
    for (number, example) in examples.iter().enumerate() {
        let names: BTreeSet<_> = example.text.split("resource \"").filter_map(identity).collect();
        let has_room = |(batch, taken): &(Vec<_>, BTreeSet<_>)| {
            batch.len() < MAX_BATCH && taken.is_disjoint(&names)
        };
        let index = batches.iter().position(has_room).unwrap_or(batches.len());
        batches.resize_with(batches.len().max(index + 1), Default::default);
        batches[index].0.push(number);
        batches[index].1.extend(names);
    }
    batches.into_iter().map(|(batch, _)| batch).collect()
}

/// A block's type and identifier, unless the service or another resource makes that unique.
fn identity(block: &str) -> Option<String> {
    let (name, body) = block.split_once('"')?;
    let body = body.split("\n}\n").next()?;
    let mut identity = name.to_owned();
    for part in &EXAMPLES.provider.resource(name)?.identifier {
        let assignments = body.lines().filter_map(|line| line.split_once(" = "));
        let mut values =
            assignments.filter(|(key, _)| Some(key.trim()) == part.path.last().map(String::as_str));
        let value = values
            .next()
            .map(|(_, value)| value)
            .or(part.name.ends_with("account_id").then_some(""))?;
        identity += Some(value).filter(|value| !value.starts_with("awscc_"))?;
    }
    Some(identity)
}

fn run(examples: &[Example], batch: &[usize], failures: &mut Failures) {
    let tf = Workspace::new(Provider::august());
    let mut values = Map::new();
    for &number in batch {
        tf.write_file(&format!("p{number}.tf"), &examples[number].isolated(number));
        let variables = variables(&examples[number]).into_iter();
        values.extend(variables.map(|(name, value)| (format!("p{number}_{name}"), value)));
    }
    tf.write_file("terraform.tfvars.json", &Value::Object(values).to_string());

    // An error in the plan keeps the whole batch from being applied.
    while blame(&tf, &tf.try_apply(), failures)
        && tf.instances().keys().all(|it| it.starts_with("data."))
    {}
    let plan = tf.try_plan();
    blame(&tf, &plan, failures);
    for message in plan.messages_of("planned_change") {
        let address = message["change"]["resource"]["addr"].as_str().unwrap();
        failures.entry(number_in(address).unwrap()).or_insert(format!("{address} plans a change"));
    }
    let applied: BTreeSet<_> = tf.instances().keys().filter_map(|it| number_in(it)).collect();
    for number in batch.iter().filter(|number| !applied.contains(number)) {
        failures.entry(*number).or_insert("it was not applied".into());
    }
    blame(&tf, &tf.run(&["destroy", "-json", "-auto-approve"]), failures);
    for address in tf.instances().keys().filter(|it| !it.starts_with("data.")) {
        failures
            .entry(number_in(address).unwrap())
            .or_insert(format!("{address} was not destroyed"));
    }
}

/// Records the examples that a run's errors are in, and removes them. Tells whether there were any.
fn blame(tf: &Workspace, run: &Run, failures: &mut Failures) -> bool {
    let errors = run
        .messages_of("diagnostic")
        .map(|it| &it["diagnostic"])
        .filter(|it| it["severity"] == "error");
    for error in errors {
        let in_file = error["range"]["filename"]
            .as_str()
            .and_then(|it| it.strip_prefix('p')?.strip_suffix(".tf")?.parse().ok());
        let number = in_file
            .or_else(|| number_in(error["address"].as_str()?))
            .unwrap_or_else(|| panic!("{run}"));
        if failures.insert(number, format!("{}: {}", error["summary"], error["detail"])).is_none() {
            fs::remove_file(tf.path().join(format!("p{number}.tf"))).unwrap();
        }
    }
    assert!(run.succeeded() || !run.errors.is_empty(), "{run}");
    !run.succeeded()
}

/// The number of the example that an address belongs to.
fn number_in(address: &str) -> Option<usize> {
    address.split_once(".p")?.1.split_once('_')?.0.parse().ok()
}

/// What a reader would give for the example's variables.
fn variables(example: &Example) -> Vec<(String, Value)> {
    if !example.is_written {
        let resource =
            EXAMPLES.provider.resource(&example.page.replace("resources/", "awscc_")).unwrap();
        let wired = EXAMPLES.wired(resource);
        assert_eq!(wired.text, example.text);
        return wired
            .variables
            .iter()
            .map(|it| (it.name.clone(), it.sample().unwrap_or_default()))
            .collect();
    }
    let names =
        example.text.lines().filter_map(|line| line.strip_prefix("variable \"")?.split_once('"'));
    names.map(|(name, _)| (name.to_owned(), written_variable(name))).collect()
}

fn written_variable(name: &str) -> Value {
    let arn = |service: &str, resource: &str| {
        format!("arn:aws:{service}:us-east-1:123456789012:{resource}")
    };
    let id = |kind: &str| format!("{kind}-0123456789abcdef0");
    let uuid = "a1b2c3d4-5678-90ab-cdef-123456789012";
    json!(match name {
        "private_subnet_ids" | "public_subnet_ids" =>
            return json!([id("subnet"), "subnet-0123456789abcdef1"]),
        "subnet_id" | "public_subnet_id" => id("subnet"),
        "security_group_id" | "client_security_group_id" => id("sg"),
        "vpc_id" => id("vpc"),
        "image_id" => id("ami"),
        "route_table_id" => id("rtb"),
        "nat_gateway_id" => id("nat"),
        "certificate_arn" => arn("acm", &format!("certificate/{uuid}")),
        "primary_key_arn" => arn("kms", &format!("key/{uuid}")),
        "function_arn" => arn("lambda", "function:example"),
        "load_balancer_arn" => arn("elasticloadbalancing", "loadbalancer/app/example/1"),
        "listener_arn" => arn("elasticloadbalancing", "listener/app/example/1/2"),
        "hosted_zone_id" => "Z0123456789ABCDEFGHIJ".into(),
        "email" => "user@example.com".into(),
        "function_name" | "subnet_group_name" => "example".into(),
        "api_key" | "password" | "secret_string" => "Change-me-1234".into(),
        _ => panic!("no value for the variable {name}"),
    })
}

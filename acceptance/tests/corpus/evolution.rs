//! From February's bundle to August's: `diff` tells what Terraform sees, and old state opens.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;
use std::{env, fs, thread};

use ccforge::Project;
use ccforge::model::{Attribute, Resource};
use ccforge::outputs::example::{self, Extras};
use ccforge_acceptance::{Action, Provider, Run, Workspace};
use serde_json::Value;

/// The changes that `diff` reports between the two bundles. The simulator checks no permission.
static CHANGES: LazyLock<Vec<&Value>> = LazyLock::new(|| {
    let changes = crate::release::REPORT.0["changes"].as_array().unwrap();
    changes.iter().filter(|change| !change["rule"].to_string().contains("permission")).collect()
});

/// What Terraform knows of each resource, plural data source and attribute, by path.
type Facts = BTreeMap<String, BTreeMap<&'static str, String>>;

fn facts(provider: &'static Provider) -> Facts {
    fn add(path: &str, attributes: &Value, facts: &mut Facts) {
        for (name, attribute) in attributes.as_object().into_iter().flatten() {
            let (path, nested) = (format!("{path}.{name}"), &attribute["nested_type"]);
            let settable = attribute["required"] == true || attribute["optional"] == true;
            let of_attribute = [
                ("type", format!("{} {}", attribute["type"], nested["nesting_mode"])),
                ("presence", format!("{settable} {}", attribute["required"])),
                ("sensitive", attribute["sensitive"].to_string()),
                ("deprecated", attribute["deprecated"].to_string()),
            ];
            facts.insert(path.clone(), of_attribute.into());
            add(&path, &nested["attributes"], facts);
        }
    }
    let schemas = Workspace::new(provider).run(&["providers", "schema", "-json"]).json();
    let schemas = schemas["provider_schemas"].as_object().unwrap().values().next().unwrap();
    let resources = schemas["resource_schemas"].as_object().unwrap();
    let data_sources = schemas["data_source_schemas"].as_object().unwrap().iter();
    let plurals = data_sources.filter(|(name, _)| !resources.contains_key(*name));
    let plurals = plurals.map(|(name, schema)| (format!("data.{name}"), schema));
    let mut facts = Facts::new();
    for (name, schema) in
        resources.iter().map(|(name, schema)| (name.clone(), schema)).chain(plurals)
    {
        add(&name, &schema["block"]["attributes"], &mut facts);
        facts.insert(name, BTreeMap::new());
    }
    facts
}

fn parents(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('.').map(|(end, _)| &path[..end]).filter(|parent| *parent != "data")
}

/// Each difference as a path and a fact. What comes or goes with its parent is left out.
fn differences(old: &Facts, new: &Facts) -> BTreeSet<(String, &'static str)> {
    let mut found = BTreeSet::new();
    for (this, other, fact) in [(old, new, "removed"), (new, old, "added")] {
        let alone = this.keys().filter(|path| !other.contains_key(*path));
        let highest = alone.filter(|path| parents(path).all(|parent| other.contains_key(parent)));
        found.extend(highest.map(|path| (path.clone(), fact)));
    }
    for (path, was) in old {
        let changed =
            was.keys().filter(|fact| new.get(path).is_some_and(|now| now[*fact] != was[*fact]));
        found.extend(changed.map(|fact| (path.clone(), *fact)));
    }
    found
}

#[test]
fn diff_names_what_terraform_sees_change_and_nothing_else() {
    let (old, new) = (facts(Provider::february()), facts(Provider::august()));
    let seen = differences(&old, &new);

    let mut announced = BTreeSet::new();
    // Terraform sees no difference between JSON and other strings, and nested members are
    // optional to it even where the provider requires them.
    let mut unseen = BTreeSet::new();
    for change in CHANGES.iter().filter(|change| change["json_path"][0].is_null()) {
        let text = |key: &str| change[key].as_str().unwrap_or_default();
        let fact = match text("rule") {
            "resource-added" | "listing-added" | "attribute-added" => "added",
            "resource-removed" | "listing-removed" | "attribute-removed" => "removed",
            "attribute-retyped" => "type",
            "now-required" | "now-optional" | "now-read-only" if text("before") != "absent" => {
                "presence"
            }
            "now-sensitive" | "no-longer-sensitive" => "sensitive",
            "deprecation-changed" => "deprecated",
            _ => continue,
        };
        let path = [text("resource"), text("attribute")].join(".").trim_end_matches('.').to_owned();
        let [before, after] =
            ["before", "after"].map(|key| text(key).replace("JSON string", "string"));
        let within_json = before == after || before.starts_with("JSON");
        let nested_requirement =
            text("attribute").contains('.') && before != "read-only" && after != "read-only";
        if (fact == "type" && within_json) || (fact == "presence" && nested_requirement) {
            unseen.insert((path.clone(), fact));
        }
        // A type's plural data source comes and goes with it.
        if text("rule").starts_with("resource-") {
            announced.extend(
                change["members"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|name| (name.as_str().unwrap().to_owned(), fact)),
            );
        }
        announced.insert((path, fact));
    }

    let with_parent = |(path, fact): &&(String, &'static str)| {
        *fact == "presence"
            && parents(path).any(|parent| announced.contains(&(parent.into(), *fact)))
    };
    let missed: Vec<_> = seen.difference(&announced).filter(|it| !with_parent(it)).collect();
    let invented: Vec<_> = announced.difference(&seen).filter(|it| !unseen.contains(it)).collect();
    assert!(missed.is_empty() && invented.is_empty(), "missed {missed:#?}\ninvented {invented:#?}");
    let is_new_resource = |(path, fact): &&(String, &str)| !path.contains('.') && *fact == "added";
    assert_eq!(seen.iter().filter(is_new_resource).count(), 171);
    println!("{} differences, all announced", seen.len());
}

/// Every optional attribute down to a depth.
struct Filled(usize);

impl Extras for Filled {
    fn wants(&mut self, _: &Attribute, depth: usize) -> bool {
        depth < self.0
    }
}

fn has_change(resource: &str, keep: impl Fn(&Value) -> bool) -> bool {
    CHANGES.iter().any(|change| change["resource"] == resource && keep(change))
}

/// Takes the types with a breaking or behavioural change, or with `CCFORGE_EVERY_TYPE` all.
#[test]
fn februarys_state_opens_in_august_with_no_surprise() {
    let february = Project::open(&Provider::february().project).unwrap().infer().unwrap();
    let every_type = env::var_os("CCFORGE_EVERY_TYPE").is_some();
    let is_wanted = |resource: &&Resource| {
        let serious =
            |change: &Value| change["class"] == "breaking" || change["class"] == "behavioural";
        !has_change(&resource.name, |change| change["rule"] == "resource-removed")
            && (every_type || has_change(&resource.name, serious))
    };
    let resources: Vec<_> = february.resources.iter().filter(is_wanted).collect();
    assert!(resources.len() > 50);

    // Terraform writes the whole state after each resource, so batches must not be too large.
    let batches: Vec<_> = resources.chunks(220).collect();
    let surprises: Vec<_> = thread::scope(|scope| {
        let work = |batches: &[&[&Resource]]| -> Vec<_> {
            batches.iter().flat_map(|batch| upgrade(batch)).collect()
        };
        let halves = batches.chunks(batches.len().div_ceil(2));
        let workers: Vec<_> = halves.map(|half| scope.spawn(move || work(half))).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
    println!("{} types", resources.len());
}

/// Creates each resource, with fewer attributes where February's schema refuses the fuller model.
pub fn create(tf: &Workspace, resources: &[&Resource]) {
    let mut errors = String::new();
    for deepest in [3, 0] {
        let created = tf.instances();
        for resource in
            resources.iter().filter(|it| !created.contains_key(&format!("{}.it", it.name)))
        {
            let mut models = (0..=deepest)
                .rev()
                .filter_map(|depth| example::model(resource, &mut Filled(depth), 0));
            let model =
                models.find(|model| model.to_string().len() < 20_000).expect(&resource.name);
            tf.write_file(
                &format!("{}.tf", resource.name),
                &example::block(resource, "it", &model),
            );
        }
        let apply = tf.run(&["apply", "-json", "-auto-approve", "-parallelism=40"]);
        if apply.succeeded() {
            return assert_eq!(tf.instances().len(), resources.len());
        }
        errors.extend(apply.errors.iter().map(|error| format!("{error}\n")));
    }
    panic!("{errors}");
}

/// Creates each resource with February's provider and plans it with August's.
fn upgrade(resources: &[&Resource]) -> Vec<String> {
    let mut tf = Workspace::new(Provider::february());
    create(&tf, resources);
    tf.switch_provider(Provider::august());
    let mut surprises = Vec::new();
    // A configuration that no longer holds goes, and its state is still opened, to plan the delete.
    let invalid = files_with_errors(&tf.validate());
    for (file, error) in &invalid {
        fs::remove_file(tf.path().join(file)).unwrap();
        let foretold =
            |change: &Value| change["class"] == "breaking" || change["rule"] == "pattern-changed";
        if !has_change(file.trim_end_matches(".tf"), foretold) {
            surprises.push(format!("{file} no longer validates: {error}"));
        }
    }
    let plan = tf.plan_with(&["-parallelism=40"]);
    for (address, action) in plan.actions() {
        let name = address.trim_end_matches(".it");
        let announced = match action {
            Action::Delete => invalid.contains_key(&format!("{name}.tf")),
            Action::Replace => has_change(name, |change| {
                change["rule"] == "identifier-changed" || change["rule"] == "create-only-read-back"
            }),
            _ => has_change(name, |change| {
                change["class"] == "breaking" || change["class"] == "behavioural"
            }),
        };
        println!("{name}: {action:?}");
        if !announced {
            surprises.push(format!("{name}: {action:?} {}", plan.change(&address)));
        }
    }
    surprises
}

fn files_with_errors(validate: &Run) -> BTreeMap<String, String> {
    let diagnostics = validate.messages[0]["diagnostics"].as_array().unwrap().iter();
    let errors = diagnostics.filter(|diagnostic| diagnostic["severity"] == "error");
    let mut files = BTreeMap::new();
    for error in errors {
        let detail = error["detail"].as_str().unwrap();
        if detail.contains("Code: unknown-member") {
            // One error lists the unknown members of every file.
            let slips = detail.lines().filter_map(|line| line.trim().split_once(".tf:"));
            files.extend(slips.map(|(stem, slip)| (format!("{stem}.tf"), slip.to_owned())));
        } else {
            let file = error["range"]["filename"].as_str().expect(detail);
            files.insert(file.to_owned(), detail.to_owned());
        }
    }
    files
}

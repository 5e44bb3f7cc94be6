//! What Cloud Control reports for each subject, and what Terraform would write for an import of it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use hcl_edit::expr::Expression;
use serde_json::Value;

use super::modules::parse;
use super::scratch::{self, Configurations, Failures, Scratch};
use super::subject::Subject;
use super::syntax::{key_name, label, quoted};

/// Fills in `reads` and `generated`. Takes out the subjects that cannot be read, and gives why.
pub fn read(subjects: &mut Vec<Subject>, scratch: &Scratch) -> Result<Failures> {
    // Generated configuration lacks what is read-only or sensitive, so data sources do the reading.
    let data_source = |subject: &Subject, name: &str, index: usize| {
        let instance = subject.declared.instances[index];
        let region = subject.region(instance).map(|(name, it)| format!("{name} = {}", quoted(it)));
        format!(
            "data {:?} {name:?} {{\nprovider = {}\nid = {}\n{}\n}}\n",
            subject.resource.name,
            scratch.aliases.of(instance),
            quoted(&subject.ids[index]),
            region.unwrap_or_default()
        )
    };
    let mut failures = Failures::new();
    let plan = loop {
        match scratch.plan(&configurations(subjects, data_source))? {
            Ok(plan) => break plan,
            Err(more) => failures.extend(more),
        }
        subjects.retain(|it| !failures.contains_key(&it.declared.number));
        if let (true, Some(failure)) = (subjects.is_empty(), failures.values().next()) {
            // One that is gone says nothing of the credentials.
            if failures.values().all(|it| it.contains("NotFound")) {
                return Ok(failures);
            }
            bail!(
                "no resource could be read. {failure}\n  help: check the credentials and the account"
            );
        }
    };
    let values = plan["prior_state"]["values"]["root_module"]["resources"].as_array();
    let values: BTreeMap<_, _> =
        values.into_iter().flatten().map(|it| (it["name"].as_str(), &it["values"])).collect();

    let import = |subject: &Subject, name: &str, index: usize| {
        format!(
            "import {{\nprovider = {}\nto = {}.{name}\nid = {}\n}}\n",
            scratch.aliases.of(subject.declared.instances[index]),
            subject.resource.name,
            quoted(&subject.import_id(index))
        )
    };
    let generated = scratch.generate(&configurations(subjects, import))?;
    let generated = parse("Terraform's generated configuration", &generated)?;
    let blocks: BTreeMap<_, _> = generated.blocks().map(|it| (label(it, 1), it)).collect();

    for subject in subjects {
        for index in 0..subject.ids.len() {
            let name = scratch::name(subject.declared.number, index);
            subject.reads.push(values.get(&Some(&*name)).map_or(Value::Null, |it| (*it).clone()));
            for attribute in blocks.get(&*name).into_iter().flat_map(|it| it.body.attributes()) {
                let path = vec![attribute.key.as_str().to_owned()];
                add_paths(path, &attribute.value, &mut subject.generated);
            }
        }
    }
    Ok(failures)
}

fn configurations(
    subjects: &[Subject],
    block: impl Fn(&Subject, &str, usize) -> String,
) -> Configurations {
    let of = |subject: &Subject| {
        let number = subject.declared.number;
        let blocks =
            (0..subject.ids.len()).map(|it| block(subject, &scratch::name(number, it), it));
        (number, blocks.collect())
    };
    subjects.iter().map(of).collect()
}

fn add_paths(path: Vec<String>, expression: &Expression, paths: &mut BTreeSet<Vec<String>>) {
    match expression {
        Expression::Null(_) => return,
        Expression::Array(elements) => {
            elements.iter().for_each(|it| add_paths(path.clone(), it, paths))
        }
        Expression::Object(members) => {
            for (key, value) in members {
                let name = key_name(key).unwrap_or_default().to_owned();
                add_paths([&path[..], &[name]].concat(), value.expr(), paths);
            }
        }
        _ => {}
    }
    paths.insert(path);
}

//! What a live test may create, and the user's word for it.

use std::io;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::commands::test::case::Case;
use crate::commands::test::frame::{Frame, Frames};
use crate::commands::test::terraform::{SAVE_PLAN, Workspace};
use crate::model::{Live, Provider, Resource};

const REGION_FILE: &str = "region.tf";

/// All that its example creates is free, and it needs nothing that exists.
pub fn is_free<'a>(provider: &Provider, frames: &Frames<'a>, resource: &'a Resource) -> bool {
    let is_classed_free =
        |name: &String| provider.resource(name).and_then(|it| it.live) == Some(Live::Free);
    let is_whole =
        |frame: &Frame| frame.inputs.is_empty() && frame.created.iter().all(is_classed_free);
    is_classed_free(&resource.name)
        && frames.of(resource, "example").is_some_and(|(it, _)| is_whole(&it))
}

pub fn check_classes(provider: &Provider, cases: &[Case], allowed: &[String]) -> Result<()> {
    let allowed: Vec<_> = allowed.iter().filter_map(|name| provider.resource(name)).collect();
    let mut refusals = Vec::new();
    for case in cases {
        let mut refuse =
            |why: String| refusals.push(format!("  {}: {why}", case.resource.type_name));
        if let Some(name) = case.frame.inputs.keys().next() {
            refuse(format!(
                "its example takes `{name}` from something that exists. Put one that needs no variable in schemas/overrides/{}.tf.",
                case.resource.name
            ));
        }
        for name in &case.frame.created {
            let Some(resource) = provider.resource(name) else {
                refuse(format!("its example creates {name}, which this provider does not have."));
                continue;
            };
            let created = &resource.type_name;
            match resource.live {
                Some(Live::Free | Live::Paid) => {}
                Some(Live::Commitment) => refuse(format!("{created} buys a commitment.")),
                Some(Live::AccountWide) => {
                    refuse(format!("{created} changes a setting of the whole account."))
                }
                Some(Live::Undeletable) => refuse(format!("{created} cannot be deleted.")),
                None if allowed.iter().any(|it| it.name == resource.name) => {}
                None => refuse(format!(
                    "nobody has classed what {created} costs or changes. If you have checked, give --allow-unclassed {created}."
                )),
            }
        }
    }
    refusals.dedup();
    ensure!(
        refusals.is_empty(),
        "nothing was created, because these cannot be tested live:\n{}",
        refusals.join("\n")
    );
    Ok(())
}

/// All that a first plan holds. Credentials for another account fail it.
pub fn plan(workspace: &Workspace) -> Result<Value> {
    let source = format!("{}_region", workspace.tools.built.name);
    let output = format!("output \"region\" {{\n  value = data.{source}.it.region\n}}\n");
    workspace.write(REGION_FILE, &format!("data \"{source}\" \"it\" {{}}\n\n{output}"))?;
    workspace.run(&["plan", "-json", SAVE_PLAN])?.checked().context("nothing was created")?;
    let shown = workspace.shown_plan();
    std::fs::remove_file(workspace.folder.join(REGION_FILE))?;
    shown
}

pub fn region(plan: &Value) -> Option<String> {
    plan["output_changes"]["region"]["after"].as_str().map(str::to_owned)
}

/// A resource that a plan would create.
pub struct Planned<'a> {
    pub resource: &'a Resource,
    pub values: &'a Value,
}

impl<'a> Planned<'a> {
    pub fn all(provider: &'a Provider, plan: &'a Value) -> impl Iterator<Item = Self> {
        plan["resource_changes"].as_array().into_iter().flatten().filter_map(|change| {
            let actions = change["change"]["actions"].as_array()?;
            let resource = provider.resource(change["type"].as_str()?)?;
            let planned = Self { resource, values: &change["change"]["after"] };
            if actions.iter().any(|action| action == "create") { Some(planned) } else { None }
        })
    }

    /// Absent while the service or another resource has yet to give a part of it.
    pub fn identifier(&self) -> Option<String> {
        let parts = self.resource.identifier.iter().map(|part| {
            match part.path.iter().fold(self.values, |value, name| &value[name]) {
                Value::Null => None,
                Value::String(text) => Some(text.clone()),
                other => Some(other.to_string()),
            }
        });
        Some(parts.collect::<Option<Vec<_>>>()?.join("|"))
    }
}

/// A line for each resource. Fails if one has a name that somebody else's could have.
pub fn listed(provider: &Provider, case: &Case, plan: &Value, unique: &str) -> Result<String> {
    let mut text = format!("  To test {}, as {unique}:\n", case.resource.type_name);
    for planned in Planned::all(provider, plan) {
        let (type_name, identifier) = (&planned.resource.type_name, planned.identifier());
        let name = identifier.as_deref().unwrap_or("(not named yet)");
        ensure!(
            identifier.is_none() || name.to_lowercase().contains(unique),
            "nothing was created, because the example of {} makes the {type_name} `{name}`, which may be somebody else's. Put an example with `example` in that name in schemas/overrides/{}.tf.",
            case.resource.type_name,
            case.resource.name
        );
        let cost = match planned.resource.live {
            Some(Live::Free) => "free",
            Some(_) => "COSTS MONEY",
            None => "NOT CLASSED",
        };
        text += &format!("    {type_name} {name}: {cost}\n");
    }
    Ok(text)
}

pub fn ask() -> Result<()> {
    eprint!("Type yes to go on: ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    ensure!(answer.trim() == "yes", "nothing was created: answer yes, or give --yes");
    Ok(())
}

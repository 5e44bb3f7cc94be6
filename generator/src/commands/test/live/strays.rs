//! Resources that a test created and its state lacks, since Terraform was killed or got no answer.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::consent::Planned;
use super::{PROVIDER_FILE, TAG};
use crate::commands::test::life::IMPORTED;
use crate::commands::test::terraform::{Reach, SAVE_PLAN, Workspace};
use crate::model::{Presence, Provider, Resource};
use crate::outputs::example::quoted;
use crate::support::names;

/// A shorter id may be a part of another's by chance.
const MIN_ID: usize = 8;

/// What Terraform says of an import that finds nothing.
const ABSENT: &str = "Cannot import non-existent remote object";

/// Destroys all that the state holds. The configuration goes first, since it may be what failed.
pub fn destroy_all(workspace: &Workspace) -> Result<()> {
    if workspace.instances()?.is_empty() {
        return Ok(());
    }
    for entry in fs::read_dir(&workspace.folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "tf") {
            fs::remove_file(path)?;
        }
    }
    // It is a second address, and two deletes of one resource would get in each other's way.
    workspace.edit_state(|resources| resources.retain(|it| it["name"] != IMPORTED))?;
    workspace.run(&["destroy", "-json", "-auto-approve"])?.checked()?;
    ensure!(workspace.instances()?.is_empty(), "Terraform has not destroyed everything");
    Ok(())
}

/// Looks for each resource that the configuration would still create, and destroys those that bear
/// the test's unique name.
pub fn destroy(
    provider: &Provider,
    workspace: &Workspace,
    unique: &str,
    account: &str,
) -> Result<()> {
    workspace.run(&["plan", "-json", SAVE_PLAN])?.checked()?;
    let plan = workspace.shown_plan()?;
    let Reach::Account(lock) = &workspace.reach else { bail!("only a live test leaves strays") };
    let folder = workspace.folder.join("strays");
    let mut aside = Workspace::new(workspace.tools, &folder, Reach::Account(lock.try_clone()?))?;
    aside.variables.extend(workspace.variables.clone());
    // The search reads what is none of the test's business.
    aside.variables.insert("CCFORGE_RECORD", aside.folder.join("search.jsonl").into());
    aside.write(PROVIDER_FILE, &fs::read_to_string(workspace.folder.join(PROVIDER_FILE))?)?;
    destroy_all(&aside)?;

    let known =
        workspace.instances()?.into_iter().map(|instance| (instance.name, instance.id)).collect();
    let (search, mut found) = (Search { aside: &aside, unique, account, known }, BTreeSet::new());
    for planned in Planned::all(provider, &plan) {
        let type_name = &planned.resource.type_name;
        let ids = search
            .find(&planned)
            .with_context(|| format!("cannot look for a stray {type_name}"))?;
        found.extend(ids.into_iter().map(|id| (&planned.resource.name, id)));
    }
    for (number, (name, id)) in found.iter().enumerate() {
        aside.write("main.tf", &format!("resource \"{name}\" \"stray_{number}\" {{}}\n"))?;
        let run = aside.run(&["import", "-no-color", &format!("{name}.stray_{number}"), id])?;
        ensure!(run.succeeded || run.trouble().contains(ABSENT), run.trouble());
    }
    destroy_all(&aside)
}

struct Search<'a> {
    aside: &'a Workspace<'a>,
    unique: &'a str,
    account: &'a str,
    /// The type and the id of each resource in the test's state.
    known: BTreeSet<(String, String)>,
}

impl Search<'_> {
    /// The ids that are ours, if they exist.
    fn find(&self, planned: &Planned) -> Result<Vec<String>> {
        let resource = planned.resource;
        let mut ids = match planned.identifier() {
            Some(id) if self.is_our_id(&id) => return Ok(vec![id]),
            Some(id) => vec![id],
            None => self.list(planned)?,
        };
        ids.retain(|id| !self.known.contains(&(resource.name.clone(), id.clone())));
        let (mut ours, others): (Vec<_>, Vec<_>) =
            ids.into_iter().partition(|id| self.is_our_id(id));
        if ours.is_empty() && !others.is_empty() {
            let block = |(number, id): (usize, &String)| {
                let (name, id) = (&resource.name, quoted(id));
                format!("data \"{name}\" \"it_{number}\" {{\n  id = {id}\n}}\n")
            };
            // One that cannot be read keeps Terraform from showing any. Ours would be readable.
            let blocks: Vec<_> = others.iter().enumerate().map(block).collect();
            self.aside.write("main.tf", &blocks.concat())?;
            let run = self.aside.run(&["plan", "-json"])?;
            let was_read = |number| run.completed().any(|label| label == format!("it_{number}"));
            let readable = blocks.iter().enumerate().filter(|(number, _)| was_read(*number));
            let read = self.read(&readable.map(|(_, block)| block.as_str()).collect::<String>())?;
            let marked = read.iter().filter(|values| self.is_marked(resource, values));
            ours.extend(marked.filter_map(|values| values["id"].as_str().map(str::to_owned)));
        }
        Ok(ours)
    }

    /// A type that is listed by a parent has nothing to list until that parent is in the state.
    fn list(&self, planned: &Planned) -> Result<Vec<String>> {
        let Some(listing) = &planned.resource.listing else { return Ok(Vec::new()) };
        let shape = listing.arguments.iter().map(|name| planned.resource.shape(name));
        let mut arguments = String::new();
        for argument in shape.flat_map(|shape| &shape.attributes) {
            match planned.values[&argument.name].as_str() {
                Some(text) => arguments += &format!("  {} = {}\n", argument.name, quoted(text)),
                None if argument.presence == Presence::Required => return Ok(Vec::new()),
                None => {}
            }
        }
        let block = format!("data \"{}\" \"all\" {{\n{arguments}}}\n", listing.plural_name);
        let listed = self.read(&block)?.pop().unwrap_or_default();
        Ok(serde_json::from_value(listed["ids"].clone())?)
    }

    /// The values of some data sources.
    fn read(&self, blocks: &str) -> Result<Vec<Value>> {
        self.aside.write("main.tf", blocks)?;
        self.aside.run(&["plan", "-json", SAVE_PLAN])?.checked()?;
        let shown = self.aside.shown_plan()?;
        let sources = shown["prior_state"]["values"]["root_module"]["resources"].as_array();
        Ok(sources.into_iter().flatten().map(|source| source["values"].clone()).collect())
    }

    /// It holds the unique name, or one of its parts is a resource of ours.
    fn is_our_id(&self, id: &str) -> bool {
        let is_ours = |part: &str| {
            part.len() >= MIN_ID
                && part != self.account
                && self.known.iter().any(|(_, known)| known == part)
        };
        id.to_lowercase().contains(self.unique) || id.split('|').any(is_ours)
    }

    /// A mention elsewhere is not enough: somebody else's policy may name a resource of ours.
    fn is_marked(&self, resource: &Resource, values: &Value) -> bool {
        let at = |path: &[String]| {
            let attributes = resource.attributes_along(path).into_iter();
            attributes.fold(values, |value, attribute| &value[&attribute.name])
        };
        let tags =
            resource.tags.as_ref().map(|tags| at(&tags.path).to_string()).unwrap_or_default();
        let own_name = format!("{}Name", names::short_name(&resource.type_name));
        let is_named = ["Name".to_owned(), own_name].into_iter().any(|property| {
            at(&[property]).as_str().is_some_and(|name| name.to_lowercase().contains(self.unique))
        });
        is_named || (tags.contains(TAG) && tags.contains(self.unique))
    }
}

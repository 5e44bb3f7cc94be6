//! What a run of Terraform says, and about which type.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use ccforge_constraints::codes;
use serde_json::Value;

use crate::model::Provider;

pub const VALUES_DIFFER: &str = codes::plans::VALUES_DIFFER.id;
pub const REMOVAL_IGNORED: &str = codes::plans::REMOVAL_IGNORED.id;
pub const UPDATE_REFUSED: &str = codes::requests::UPDATE_REFUSED.id;

/// What a run planned, by address.
pub type Actions = BTreeMap<String, String>;

pub struct Run {
    pub succeeded: bool,
    /// The JSON documents on standard output.
    pub messages: Vec<Value>,
    stderr: String,
}

#[derive(Clone, Copy)]
pub struct Diagnostic<'a>(&'a Value);

impl Run {
    pub fn new(succeeded: bool, stdout: &str, stderr: String) -> Self {
        let messages = stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        Self { succeeded, messages, stderr }
    }

    pub fn checked(self) -> Result<Self> {
        if self.succeeded { Ok(self) } else { bail!(self.trouble()) }
    }

    /// Why it failed.
    pub fn trouble(&self) -> String {
        let errors = self.faults(&[]).map(Diagnostic::cause);
        errors.chain([self.stderr.clone()]).collect::<Vec<_>>().join("\n").trim().to_owned()
    }

    /// The errors, and then the warnings with one of these codes.
    pub fn faults<'a>(&'a self, codes: &'a [&str]) -> impl Iterator<Item = Diagnostic<'a>> {
        let all = || self.of_type("diagnostic").map(|message| Diagnostic(&message["diagnostic"]));
        let counts = |it: &Diagnostic| !it.is_error() && codes.contains(&it.code());
        all().filter(|it| it.is_error()).chain(all().filter(counts))
    }

    /// The first fault of each module. Fails if one is about no module.
    pub fn blame<'a>(&'a self, codes: &'a [&str]) -> Result<BTreeMap<&'a str, Diagnostic<'a>>> {
        let mut blamed = BTreeMap::new();
        for diagnostic in self.faults(codes) {
            // A provider that has died fails every resource in flight, whichever killed it.
            let has_died = diagnostic.0["summary"] == "Plugin did not respond";
            match diagnostic.module() {
                Some(module) if !has_died => blamed.entry(module).or_insert(diagnostic),
                _ => bail!("{}\n{}", diagnostic.cause(), self.stderr),
            };
        }
        Ok(blamed)
    }

    /// What it began to do to resources.
    pub fn begun(&self) -> impl Iterator<Item = &str> {
        let actions = self.of_type("apply_start").map(|message| text(&message["hook"]["action"]));
        actions.filter(|action| *action != "read")
    }

    /// The labels of the blocks that it has read or applied.
    pub fn completed(&self) -> impl Iterator<Item = &str> {
        self.of_type("apply_complete")
            .map(|message| text(&message["hook"]["resource"]["resource_name"]))
    }

    pub fn actions(&self) -> Actions {
        let changes = self.of_type("planned_change").map(|message| &message["change"]);
        let named = changes.map(|it| (text(&it["resource"]["addr"]), text(&it["action"])));
        let real = named.filter(|(_, action)| !matches!(*action, "noop" | "read"));
        real.map(|(address, action)| (address.to_owned(), action.to_owned())).collect()
    }

    fn of_type(&self, kind: &'static str) -> impl Iterator<Item = &Value> {
        self.messages.iter().filter(move |message| message["type"] == kind)
    }
}

impl<'a> Diagnostic<'a> {
    pub fn is_error(self) -> bool {
        self.0["severity"] == "error"
    }

    /// The stable name that ends the detail of the provider's diagnostics.
    pub fn code(self) -> &'a str {
        let last = text(&self.0["detail"]).lines().last();
        last.and_then(|line| line.strip_prefix("Code: ")).unwrap_or_default()
    }

    /// On one line.
    pub fn cause(self) -> String {
        let detail: Vec<_> = text(&self.0["detail"]).split_whitespace().collect();
        format!("{}: {}", text(&self.0["summary"]), detail.join(" "))
    }

    /// A module's folder, and the file that calls it, are named after it.
    fn module(self) -> Option<&'a str> {
        let in_address = |text: &'a str| Some(text.split_once("module.")?.1.split_once('.')?.0);
        let in_file = || self.0["range"]["filename"].as_str()?.split(['/', '\\', '.']).next();
        in_address(text(&self.0["address"]))
            .or_else(in_file)
            .or_else(|| in_address(text(&self.0["detail"])))
    }
}

/// A saved plan.
pub struct Plan<'a> {
    provider: &'a Provider,
    pub actions: Actions,
    /// What `terraform show -json` gives, or null if it was not asked.
    shown: Value,
}

impl<'a> Plan<'a> {
    /// An update that changes only the provider's record of what is configured sends nothing, and
    /// so does not count.
    pub fn new(provider: &'a Provider, mut actions: Actions, shown: Value) -> Self {
        actions.retain(|address, _| {
            !Change::find(provider, &shown, address).is_some_and(|it| it.is_bookkeeping())
        });
        Self { provider, actions, shown }
    }

    pub fn action(&self, address: &str) -> Option<&str> {
        self.actions.get(address).map(String::as_str)
    }

    /// What it does at an address, for a failure's cause.
    pub fn described(&self, address: &str) -> String {
        let action = self.action(address).unwrap_or("nothing");
        let change = Change::find(self.provider, &self.shown, address).and_then(|it| it.first());
        format!("planned {action} for {address} {}", change.unwrap_or_default()).trim().to_owned()
    }

    /// At this address it only sets values that state lacked.
    pub fn only_fills_gaps(&self, address: &str) -> bool {
        Change::find(self.provider, &self.shown, address)
            .is_some_and(|it| it.edits().all(|(_, before, after)| fills_gaps(before, after)))
    }
}

/// One resource's change in `terraform show -json`.
struct Change<'a> {
    /// The attribute that holds the provider's record.
    record: &'a String,
    change: &'a Value,
}

impl<'a> Change<'a> {
    fn find(provider: &'a Provider, shown: &'a Value, address: &str) -> Option<Self> {
        let found =
            shown["resource_changes"].as_array()?.iter().find(|it| it["address"] == address)?;
        let record = &provider.resource(text(&found["type"]))?.own.managed_attributes;
        Some(Self { record, change: &found["change"] })
    }

    /// The first value that it changes, but for the provider's own record of what is configured.
    fn first(&self) -> Option<String> {
        self.edits()
            .find_map(|(name, before, after)| first_difference(before, after, &format!("/{name}")))
    }

    fn is_bookkeeping(&self) -> bool {
        let Self { record, change } = *self;
        let (before, after) = (&change["before"], &change["after"]);
        let mut members = before.as_object().into_iter().flatten();
        change["actions"][0] == "update"
            && before[record] != after[record]
            && members.all(|(name, value)| name == record || after.get(name) == Some(value))
    }

    fn edits(&self) -> impl Iterator<Item = (&'a String, &'a Value, &'a Value)> {
        let Self { record, change } = *self;
        let after = change["after"].as_object().into_iter().flatten();
        let real = after.filter(move |(name, _)| *name != record);
        real.map(move |(name, after)| (name, &change["before"][name], after))
    }
}

fn fills_gaps(before: &Value, after: &Value) -> bool {
    match after {
        Value::Object(members) => members.iter().all(|(name, it)| fills_gaps(&before[name], it)),
        Value::Array(items) => items.iter().enumerate().all(|(at, it)| fills_gaps(&before[at], it)),
        _ => before.is_null() || before == after,
    }
}

pub fn first_difference(before: &Value, after: &Value, path: &str) -> Option<String> {
    let within = |step: &dyn std::fmt::Display, before, after| {
        first_difference(before, after, &format!("{path}/{step}"))
    };
    match (before, after) {
        _ if before == after => None,
        // What the plan leaves unknown is absent from `after`, and is a consequence, not a cause.
        (Value::Object(_), Value::Object(members)) => {
            members.iter().find_map(|(name, member)| within(name, &before[name], member))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            (0..old.len()).find_map(|index| within(&index, &old[index], &new[index]))
        }
        _ => Some(format!("{path} from {before} to {after}")),
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

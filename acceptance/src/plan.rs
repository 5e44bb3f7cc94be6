//! Making a plan, and looking into it.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::Path;
use std::sync::OnceLock;

use serde_json::Value;
use tempfile::{NamedTempFile, TempPath};

use crate::{Run, Workspace};

/// What a plan does to one resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    NoOp,
    Create,
    Read,
    Update,
    Replace,
    Delete,
    /// An import that changes nothing. One that does is an update or a replacement.
    Import,
    Move,
    Forget,
}

impl Workspace {
    #[track_caller]
    pub fn plan(&self) -> Plan<'_> {
        self.plan_with(&[])
    }

    #[track_caller]
    pub fn plan_with(&self, flags: &[&str]) -> Plan<'_> {
        let file = NamedTempFile::new_in(self.path())
            .expect("cannot make a temporary file")
            .into_temp_path();
        let run =
            self.run(&[&["plan", "-json", &format!("-out={}", file.display())], flags].concat());
        Plan::new(self, run.assert_success(), file)
    }

    pub fn try_plan(&self) -> Run {
        self.run(&["plan", "-json"])
    }

    #[track_caller]
    pub fn assert_empty_plan(&self) -> Plan<'_> {
        self.plan().assert_actions(&[])
    }

    /// Asserts that the plan at most imports, moves, and records which attributes are configured.
    #[track_caller]
    pub fn assert_no_real_change(&self) -> Plan<'_> {
        let plan = self.plan();
        let is_harmless = |action: &Action| matches!(action, Action::Import | Action::Move);
        assert!(plan.real_actions().values().all(is_harmless), "the plan is:\n{}", plan.text());
        plan
    }

    /// Asserts that the plan does this to one resource, and nothing to any other.
    #[track_caller]
    pub fn assert_plan(&self, address: &str, action: Action) -> Plan<'_> {
        self.plan().assert_actions(&[(address, action)])
    }

    /// Writes and applies a configuration, and asserts that the next plan is empty.
    #[track_caller]
    pub fn converge(&self, configuration: impl AsRef<str>) -> Run {
        let run = self.write(configuration).apply();
        self.assert_empty_plan();
        run
    }

    /// The same, for a configuration that must plan one update in place and nothing else.
    #[track_caller]
    pub fn update(&self, address: &str, configuration: impl AsRef<str>) -> Run {
        let run = self.write(configuration).assert_plan(address, Action::Update).apply();
        self.assert_empty_plan();
        run
    }
}

/// Dereferences to the run that made it, for its warnings.
pub struct Plan<'a> {
    workspace: &'a Workspace,
    run: Run,
    file: TempPath,
    document: OnceLock<Value>,
}

impl<'a> Plan<'a> {
    fn new(workspace: &'a Workspace, run: Run, file: TempPath) -> Self {
        Self { workspace, run, file, document: OnceLock::new() }
    }

    /// Everything that it does, by resource address.
    pub fn actions(&self) -> BTreeMap<String, Action> {
        let changes = self.run.messages_of("planned_change").map(|message| &message["change"]);
        changes
            .map(|change| {
                (change["resource"]["addr"].as_str().unwrap_or_default().to_owned(), action(change))
            })
            .filter(|(_, action)| *action != Action::NoOp)
            .collect()
    }

    /// The same, where an update of `managed_attributes` alone counts as no update.
    pub fn real_actions(&self) -> BTreeMap<String, Action> {
        let mut actions = self.actions();
        actions.retain(|address, action| {
            if *action != Action::Update || !only_records_ownership(self.change(address)) {
                return true;
            }
            let is_import = !self.change(address)["importing"].is_null();
            *action = if is_import { Action::Import } else { Action::Move };
            is_import || !self.resource(address)["previous_address"].is_null()
        });
        actions
    }

    pub fn action(&self, address: &str) -> Action {
        self.actions().get(address).copied().unwrap_or(Action::NoOp)
    }

    /// Asserts that it does this and nothing else.
    #[track_caller]
    pub fn assert_actions(self, expected: &[(&str, Action)]) -> Self {
        let expected: BTreeMap<_, _> =
            expected.iter().map(|&(address, action)| (address.to_owned(), action)).collect();
        assert_eq!(self.actions(), expected, "the plan is:\n{}", self.text());
        self
    }

    /// A resource's `before`, `after`, `after_unknown` and `replace_paths`.
    #[track_caller]
    pub fn change(&self, address: &str) -> &Value {
        &self.resource(address)["change"]
    }

    #[track_caller]
    fn resource(&self, address: &str) -> &Value {
        let mut changes = self.json()["resource_changes"].as_array().into_iter().flatten();
        let found = changes.find(|change| change["address"] == address);
        found.unwrap_or_else(|| panic!("the plan has no {address}"))
    }

    /// All of `terraform show -json`, which costs a run the first time.
    pub fn json(&self) -> &Value {
        self.document.get_or_init(|| self.on_file(&["show", "-json"]).json())
    }

    /// The file that Terraform saved, which is a zip.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The plan as a user reads it.
    pub fn text(&self) -> String {
        self.on_file(&["show", "-no-color"]).stdout
    }

    #[track_caller]
    pub fn apply(self) -> Run {
        self.try_apply().assert_success()
    }

    pub fn try_apply(self) -> Run {
        self.on_file(&["apply", "-json"])
    }

    fn on_file(&self, arguments: &[&str]) -> Run {
        self.workspace.run(&[arguments, &[&self.file.to_string_lossy()]].concat())
    }
}

impl Deref for Plan<'_> {
    type Target = Run;

    fn deref(&self) -> &Run {
        &self.run
    }
}

fn only_records_ownership(change: &Value) -> bool {
    fn has_unknown(marks: &Value) -> bool {
        match marks {
            Value::Array(elements) => elements.iter().any(has_unknown),
            Value::Object(members) => members.values().any(has_unknown),
            mark => *mark == true,
        }
    }
    let [before, after, unknown] = ["before", "after", "after_unknown"].map(|side| {
        let mut attributes = change[side].as_object().cloned().unwrap_or_default();
        attributes.remove("managed_attributes");
        Value::Object(attributes)
    });
    before == after && !has_unknown(&unknown)
}

fn action(change: &Value) -> Action {
    match change["action"].as_str().unwrap_or_default() {
        "noop" => Action::NoOp,
        "create" => Action::Create,
        "read" => Action::Read,
        "update" => Action::Update,
        "replace" => Action::Replace,
        "delete" => Action::Delete,
        "import" => Action::Import,
        "move" => Action::Move,
        "remove" | "forget" => Action::Forget,
        other => panic!("Terraform planned the unknown action {other:?}"),
    }
}

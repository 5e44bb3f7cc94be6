//! Many resources in each run of Terraform. Each has a file of its own, so that a diagnostic names
//! it, and one that stops the plan leaves while the others go on.

pub mod compare;
pub mod evidence;
mod member;

use std::collections::{BTreeMap, BTreeSet};

use ccforge_acceptance::{Diagnostic, Run, Running, Workspace};
use serde_json::{Value, json};

pub use self::member::Member;

/// Enough to hide the waits between polls.
const PARALLELISM: &str = "-parallelism=40";

pub struct Crowd {
    pub workspace: Workspace,
}

/// What one command did to each member.
pub struct Outcome {
    pub run: Run,
    /// By label.
    pub errors: BTreeMap<String, String>,
    /// By address.
    actions: BTreeMap<String, String>,
}

impl Crowd {
    pub fn new(mut workspace: Workspace) -> Self {
        // With a small heap, Terraform spends a third of its time collecting garbage.
        workspace.set_env("GOGC", "400");
        Self { workspace }
    }

    pub fn configure(&self, member: &Member, configuration: &Value) {
        self.workspace.write_file(&member.file(), &format!("{configuration:#}"));
    }

    pub fn plan(&self, members: &[&Member]) -> Outcome {
        self.run(members, &["plan"])
    }

    pub fn apply(&self, members: &[&Member]) -> Outcome {
        self.run(members, &["apply", "-auto-approve"])
    }

    /// An error while planning stops every member, so the run is repeated without those to blame.
    pub fn run(&self, members: &[&Member], arguments: &[&str]) -> Outcome {
        let mut errors = BTreeMap::new();
        loop {
            let run = self.terraform(members, &[arguments, &["-json", PARALLELISM]].concat());
            let mut blamed = Vec::new();
            for member in members {
                let own = member.among(&run.errors);
                if !own.is_empty() && !errors.contains_key(&member.label) {
                    errors.insert(member.label.clone(), in_words(&own));
                    blamed.push(*member);
                }
            }
            assert!(run.succeeded() || !blamed.is_empty(), "no resource is to blame: {run}");
            if run.succeeded() || run.messages_of("apply_start").next().is_some() {
                return Outcome { actions: actions(&run), run, errors };
            }
            self.dismiss(&blamed);
        }
    }

    /// Serves only the members' types, since Terraform decodes every schema in every run.
    pub fn terraform(&self, members: &[&Member], arguments: &[&str]) -> Run {
        let types: BTreeSet<_> = members.iter().map(|it| it.resource.name.as_str()).collect();
        let mut command = self.workspace.command(arguments);
        command.env("CCFORGE_ONLY_TYPES", Vec::from_iter(types).join(","));
        Running::start(command).wait()
    }

    /// Takes them out of the configuration and the state, and leaves them in the service.
    pub fn dismiss(&self, members: &[&Member]) {
        for member in members {
            self.configure(member, &json!({}));
        }
        self.forget(members);
    }

    /// Takes them out of the state.
    pub fn forget(&self, members: &[&Member]) {
        let mut state = self.workspace.state();
        if let Some(resources) = state.get_mut("resources").and_then(Value::as_array_mut) {
            resources.retain(|each| members.iter().all(|member| each["name"] != member.label));
            self.workspace.write_state(&state);
        }
    }

    /// The identifier of each resource in state, by address.
    pub fn identifiers(&self) -> BTreeMap<String, String> {
        let identifier = |(address, instance): (String, Value)| {
            Some((address, instance["attributes"]["id"].as_str()?.to_owned()))
        };
        self.workspace.instances().into_iter().filter_map(identifier).collect()
    }

    /// The model that the service stores, with its write-only values.
    pub fn stored(&self, member: &Member, identifier: &str) -> Value {
        let mut models = self.workspace.cloud.models(&member.resource.type_name);
        models.remove(identifier).unwrap_or_default()
    }
}

impl Outcome {
    /// What the plan does to the member, if anything.
    pub fn action(&self, member: &Member) -> Option<&str> {
        self.actions.get(&member.address()).map(String::as_str)
    }

    pub fn warnings(&self, member: &Member) -> Vec<&Diagnostic> {
        member.among(&self.run.warnings)
    }
}

fn actions(run: &Run) -> BTreeMap<String, String> {
    let changes = run.messages_of("planned_change").map(|message| &message["change"]);
    let named = changes.filter_map(|change| {
        Some((change["resource"]["addr"].as_str()?, change["action"].as_str()?))
    });
    let real = named.filter(|(_, action)| *action != "noop");
    real.map(|(address, action)| (address.to_owned(), action.to_owned())).collect()
}

/// On one line.
pub fn in_words(diagnostics: &[&Diagnostic]) -> String {
    let texts: Vec<_> =
        diagnostics.iter().map(|it| format!("{}: {}", it.summary, it.detail)).collect();
    texts.join("; ").split_whitespace().collect::<Vec<_>>().join(" ")
}

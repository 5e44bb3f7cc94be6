//! Works out which written objects reach the provider's blocks, and which members anything reads.
//!
//! Every expression of every module is evaluated, as far as its source alone decides it. A module
//! is evaluated once for each call, and a loop once for each element, so that a condition on an
//! element keeps out just what it keeps out in Terraform.

mod constraint;
mod expression;
mod functions;
mod modules;

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use crate::configuration::Configuration;
use crate::module::{Address, LOCAL, Module, VALUE};
use crate::schema::Kind;
use crate::syntax::{Block, Entry, Reference};
use crate::value::{Candidate, Certainty, Literal, Value};

/// After this many steps, a loop runs once for all of its remaining elements.
const STEPS_IN_DETAIL: usize = 400_000;
const MOST_STEPS: usize = 5_000_000;
/// How many expressions may wait on each other, so that the stack holds.
const MOST_DEPTH: usize = 2_000;
/// A larger `count` is taken as unknown.
const MOST_COUNT: u64 = 1_000;

/// What Terraform itself reads in a provider's block. `_` is the block that escapes those names.
const META: [&str; 6] = ["_", "connection", "dynamic", "lifecycle", "provider", "provisioner"];

#[derive(Default)]
pub struct Outcome<'a> {
    /// Each instance of each of the provider's blocks, with its arguments as an object.
    pub blocks: Vec<(&'a Block, Value)>,
    /// The references to resources and data sources, with the block that each is in.
    pub references: Vec<(&'a Block, &'a Reference)>,
    /// No reference was followed, so only what is written in a block itself is known.
    pub is_shallow: bool,
    /// What `file` was asked for, by real path.
    files: HashMap<PathBuf, File>,
}

struct File {
    /// As it was first written.
    path: PathBuf,
    text: Value,
    decoded: Option<Value>,
}

impl Outcome<'_> {
    /// A file whose text goes somewhere as it is may have its members for that reader.
    pub fn count_whole_files_as_read(&self) {
        let whole = self.files.values().filter(|file| file.text.is_used_whole());
        whole.filter_map(|file| file.decoded.as_ref()).for_each(Value::use_whole);
    }
}

pub fn evaluate<'a>(configuration: &'a Configuration, ours: &'a Address) -> Outcome<'a> {
    let run = |is_shallow| {
        let mut evaluator = Evaluator {
            configuration,
            instances: Vec::new(),
            outcome: Outcome { is_shallow, ..Outcome::default() },
            steps: 0,
            depth: 0,
            inspections: 0,
            has_gaps: false,
        };
        evaluator.run(ours);
        (evaluator.outcome, evaluator.has_gaps)
    };
    // What was not evaluated may read any member that a reference can reach.
    match run(configuration.is_partial) {
        (outcome, true) if !outcome.is_shallow => run(true).0,
        (outcome, _) => outcome,
    }
}

struct Evaluator<'a> {
    configuration: &'a Configuration,
    instances: Vec<Instance<'a>>,
    outcome: Outcome<'a>,
    steps: usize,
    depth: usize,
    /// How often something has looked into a known value. A condition that does so may be there to
    /// keep out the very values that would not fit.
    inspections: usize,
    has_gaps: bool,
}

/// One call of a module.
struct Instance<'a> {
    module: &'a Module,
    /// The scope of its `module` block.
    caller: Option<Scope<'a>>,
    /// Locals, variables and outputs by position, with whether they looked into a known value.
    values: HashMap<usize, Option<(Value, bool)>>,
    /// By the position of a `module` block, the key and the position of each of its instances.
    calls: HashMap<usize, Option<Calls>>,
}

type Calls = Rc<[(Value, usize)]>;

#[derive(Clone)]
struct Scope<'a> {
    instance: usize,
    block: &'a Block,
    /// The variables of loops, `each` and `count`.
    bound: Vec<(&'a str, Value)>,
    /// The most that a value can have which is referred to here, and not written here.
    certainty: Certainty,
}

impl<'a> Scope<'a> {
    fn new(instance: usize, block: &'a Block) -> Self {
        Self { instance, block, bound: Vec::new(), certainty: Certainty::Sure }
    }

    fn at_most(&self, certainty: Certainty) -> Self {
        Self { certainty: self.certainty.min(certainty), ..self.clone() }
    }

    fn with(mut self, name: &'a str, value: Value) -> Self {
        self.bound.push((name, value));
        self
    }
}

impl<'a> Evaluator<'a> {
    fn run(&mut self, ours: &Address) {
        let Some(root) = self.configuration.modules.first() else { return };
        self.add_instance(root, None);
        let mut instance = 0;
        while instance < self.instances.len() && self.steps <= MOST_STEPS {
            let module = self.instances[instance].module;
            for (position, block) in module.blocks.iter().enumerate() {
                let scope = Scope::new(instance, block);
                match &*block.word {
                    "module" if self.callee(instance, position).is_some() => {
                        self.calls(instance, position);
                    }
                    LOCAL | "output" | "variable" => {
                        let value = self.named(instance, position);
                        if instance == 0 && &*block.word == "output" {
                            value.use_whole();
                        }
                        let is_rest = |it: &&Entry| {
                            !["default", "type", VALUE].iter().any(|name| it.is(name))
                        };
                        self.use_whole(block.entries.iter().filter(is_rest), &scope);
                    }
                    _ => self.block(&scope, module.provider_of(block).as_ref() == Some(ours)),
                }
            }
            instance += 1;
        }
    }

    fn add_instance(&mut self, module: &'a Module, caller: Option<Scope<'a>>) -> usize {
        let (values, calls) = Default::default();
        self.steps += 1 + module.blocks.len();
        self.has_gaps |= self.steps > MOST_STEPS;
        self.instances.push(Instance { module, caller, values, calls });
        self.instances.len() - 1
    }

    fn block(&mut self, scope: &Scope<'a>, is_ours: bool) {
        let block = scope.block;
        let is_own = |entry: &&Entry| !entry.is("count") && !entry.is("for_each");
        let (mut arguments, mut rest) = (Vec::new(), Vec::new());
        let is_list = block.kind() == Some(Kind::List);
        for entry in block.entries.iter().filter(is_own) {
            let is_meta = entry.is("depends_on") || META.iter().any(|it| entry.is(it));
            if is_ours && is_list && entry.is("config") {
                arguments.extend(entry.value.entries());
            } else if is_ours && !is_list && !is_meta {
                arguments.push(entry);
            } else {
                rest.push(entry);
            }
        }
        for (_, scope) in self.repetitions(scope) {
            self.use_whole(rest.iter().copied(), &scope);
            if is_ours {
                let body = self.object(arguments.iter().copied(), &scope);
                self.outcome.blocks.push((block, body));
            }
        }
    }

    fn use_whole(&mut self, entries: impl Iterator<Item = &'a Entry>, scope: &Scope<'a>) {
        for entry in entries {
            let value = self.expression(&entry.value, scope);
            if !entry.is("depends_on") {
                value.use_whole();
            }
        }
    }

    /// The key and the scope of each instance of a block. There is always one, so that a block
    /// which is switched off still has what is written in it checked.
    fn repetitions(&mut self, scope: &Scope<'a>) -> Vec<(Value, Scope<'a>)> {
        let before = self.inspections;
        if let Some(for_each) = scope.block.argument("for_each") {
            let collection = self.expression(for_each, scope);
            let is_set = |it: &Candidate| matches!(it.literal(), Literal::Many(_));
            let is_set = collection.candidates().iter().any(is_set);
            let repetition = |(key, value): (Value, Value)| {
                let value = value.read();
                let key = if is_set { value.clone() } else { key };
                let scope = scope.at_most(use_of(&value));
                (key.clone(), scope.with("each", Value::object([("key", key), ("value", value)])))
            };
            return self.rounds(collection.entries()).into_iter().map(repetition).collect();
        }
        let Some(count) = scope.block.argument("count") else {
            return vec![(Value::unknown(), scope.clone())];
        };
        let count = self.expression(count, scope);
        let (indexes, certainty) = match count.as_scalar().and_then(|it| it.as_u64()) {
            Some(0) => (vec![Value::unknown()], Certainty::Unused),
            Some(count @ ..=MOST_COUNT) if self.steps < STEPS_IN_DETAIL => {
                ((0..count).map(Value::scalar).collect(), Certainty::Sure)
            }
            _ => (vec![Value::unknown()], self.undecided_since(before)),
        };
        let repetition = |index: Value| {
            let count = Value::object([("index", index.clone())]);
            (index, scope.at_most(certainty).with("count", count))
        };
        indexes.into_iter().map(repetition).collect()
    }

    /// The turns of a loop. One over nothing takes an unused turn, for what its body reads.
    fn rounds(&mut self, entries: Vec<(Value, Value)>) -> Vec<(Value, Value)> {
        self.steps += entries.len();
        if entries.is_empty() {
            vec![(Value::unknown(), Value::unknown().at_most(Certainty::Unused))]
        } else if self.steps > STEPS_IN_DETAIL && entries.len() > 1 {
            let elements: Value = entries.into_iter().map(|(_, element)| element).collect();
            vec![(Value::unknown(), elements.picked())]
        } else {
            entries
        }
    }

    /// What a condition leaves of the values behind it, if it could not be decided.
    fn undecided_since(&self, inspections: usize) -> Certainty {
        if self.inspections > inspections { Certainty::Doubtful } else { Certainty::Sure }
    }
}

/// Whether the turn of a loop that has this element is really taken.
fn use_of(element: &Value) -> Certainty {
    if element.is_live() { Certainty::Sure } else { Certainty::Unused }
}

//! Terraform's part: it drives the engine, reorders sets, and holds plans and results to its rules.

use std::sync::LazyLock;

use ccforge_runtime::diagnostic::Diagnostic;
use ccforge_runtime::engine::{Engine, Plan, Refusals, Settings, Stored, TagPolicy};
use ccforge_runtime::schema::{Attribute, Resource, Type};
use ccforge_runtime::value::{Number, Value};
use json_patch::Patch;
use serde_json::Value as Json;

/// A service that has one resource.
pub trait Cloud {
    fn read(&self) -> Json;
    fn update(&mut self, patch: &Patch);
}

/// The engine under an empty provider block.
pub fn engine(resource: &'static Resource) -> Engine<'static> {
    static SETTINGS: LazyLock<Settings> = LazyLock::new(Settings::default);
    Engine::new(resource, &SETTINGS)
}

pub struct World<S> {
    resource: &'static Resource,
    pub settings: Settings,
    pub state: Stored,
    pub service: S,
    /// Those of every apply so far.
    pub warnings: Vec<Diagnostic>,
}

impl<S: Cloud> World<S> {
    pub fn create(
        resource: &'static Resource,
        tags: TagPolicy,
        config: &Value,
        start: impl FnOnce(Json) -> S,
    ) -> Self {
        let settings = Settings { tags, ..Settings::default() };
        let engine = Engine::new(resource, &settings);
        let planned = engine.plan(config, None).unwrap().planned;
        assert_valid_plan(Type::Object(resource.shape), config, &Value::Null, &planned.value);
        let service = start(engine.creation(&planned).unwrap().to_json());
        let (state, warnings) = (Stored::default(), Vec::new());
        let mut world = Self { resource, settings, state, service, warnings };
        world.settle(None, &planned);
        world
    }

    pub fn engine(&self) -> Engine<'_> {
        Engine::new(self.resource, &self.settings)
    }

    pub fn ty(&self) -> Type {
        Type::Object(self.resource.shape)
    }

    pub fn import(&mut self) {
        self.state = self.engine().import(&self.service.read());
    }

    /// Refreshes and plans. `None` is an empty plan, whose private state Terraform drops.
    pub fn plan(&mut self, config: &Value) -> Option<Plan> {
        self.state = self.engine().refresh(&self.state, &self.service.read()).unwrap();
        self.state.value = normalised(self.ty(), &self.state.value);
        let plan = self.plan_again(config);
        (plan.planned.value != self.state.value).then_some(plan)
    }

    /// Plans without a refresh, as an apply does.
    pub fn plan_again(&self, config: &Value) -> Plan {
        let mut plan = self.engine().plan(config, Some(&self.state)).unwrap();
        if !plan.departs_from_config {
            assert_valid_plan(self.ty(), config, &self.state.value, &plan.planned.value);
        }
        plan.planned.value = normalised(self.ty(), &plan.planned.value);
        plan
    }

    #[track_caller]
    pub fn assert_empty_plan(&mut self, config: &Value) {
        if let Some(plan) = self.plan(config) {
            panic!(
                "config  {}\nread    {}\nstate   {}\nplanned {}\nrecords {:?}",
                json(config),
                self.service.read(),
                json(&self.state.value),
                json(&plan.planned.value),
                plan.planned.value.get(MANAGED),
            );
        }
    }

    pub fn patch(&self, plan: &Plan) -> Option<Patch> {
        let (prior, read) = (&self.state.value, self.service.read());
        let update = self.engine().update(prior, &plan.planned, &read, &Refusals::default());
        Some(serde_json::from_str(&update.unwrap()?.patch.to_string()).unwrap())
    }

    pub fn update(&mut self, plan: &Plan) {
        let (prior, found) = (self.state.value.clone(), self.service.read());
        if let Some(patch) = self.patch(plan) {
            self.service.update(&patch);
            let (read, refusals) = (self.service.read(), Refusals::default());
            let clearing =
                self.engine().clearing((&prior, &found), &plan.planned, &read, &refusals);
            if let Some(patch) = clearing.unwrap() {
                self.service.update(&serde_json::from_str(&patch.to_string()).unwrap());
            }
        }
        self.settle(Some((&prior, &found)), &plan.planned);
    }

    fn settle(&mut self, prior: Option<(&Value, &Json)>, planned: &Stored) {
        let (state, warnings) = self.engine().settle(prior, planned, &self.service.read()).unwrap();
        self.warnings.extend(warnings);
        let value = normalised(self.ty(), &state.value);
        assert!(
            value.is_known() && fulfils(self.ty(), &planned.value, &value),
            "{} became {}",
            json(&planned.value),
            json(&value)
        );
        self.state = Stored { value, ..state };
    }
}

/// A value as Terraform hands it back: with every attribute present, and sets in its own order.
fn normalised(ty: Type, value: &Value) -> Value {
    match (ty, value) {
        (Type::Object(shape), Value::Object(members)) => {
            let declared = shape
                .attributes
                .iter()
                .map(|each| (each.name.to_owned(), normalised(each.ty, value.get(each.name))));
            Value::Object(members.clone().into_iter().chain(declared).collect())
        }
        (Type::List(element, ..) | Type::Set(element, _), Value::List(elements)) => {
            let mut elements: Vec<_> =
                elements.iter().map(|each| normalised(*element, each)).collect();
            if matches!(ty, Type::Set(..)) {
                elements.sort_by_cached_key(|each| format!("{each:?}"));
            }
            Value::List(elements)
        }
        _ => value.clone(),
    }
}

/// Terraform's rule: a configured value is planned as it is written, or as it is at the same place in state.
fn assert_valid_plan(ty: Type, config: &Value, prior: &Value, planned: &Value) {
    let same = |other: &Value| normalised(ty, planned) == normalised(ty, other);
    if config.is_null() || same(config) || (same(prior) && !prior.is_null()) {
        return;
    }
    match ty {
        Type::Object(shape) => {
            shape.attributes.iter().for_each(|Attribute { name, ty, .. }| {
                assert_valid_plan(*ty, config.get(name), prior.get(name), planned.get(name));
            })
        }
        Type::Set(Type::Object(_), _) => {
            assert_eq!(config.elements().len(), planned.elements().len());
        }
        Type::List(element @ Type::Object(_), ..) => {
            assert_eq!(config.elements().len(), planned.elements().len());
            for (index, (config, planned)) in
                config.elements().iter().zip(planned.elements()).enumerate()
            {
                assert_valid_plan(
                    *element,
                    config,
                    prior.elements().get(index).unwrap_or(&Value::Null),
                    planned,
                );
            }
        }
        _ => panic!("invalid plan: {planned:?} is neither {config:?} nor {prior:?}"),
    }
}

/// Everything that was known in the plan is so in the result. Sets are held to that loosely.
pub fn fulfils(ty: Type, planned: &Value, later: &Value) -> bool {
    let (ours, theirs) = (planned.elements(), later.elements());
    match (planned, later, ty) {
        (Value::Unknown, ..) => true,
        (Value::Object(a), Value::Object(b), _) => a.keys().chain(b.keys()).all(|name| {
            let inner = match ty {
                Type::Object(shape) => shape.attribute(name).map_or(Type::Any, |each| each.ty),
                Type::Map(element, _) => *element,
                _ => Type::Any,
            };
            fulfils(inner, planned.get(name), later.get(name))
        }),
        (Value::List(_), Value::List(_), Type::Set(element, _)) => {
            ours.len() >= theirs.len()
                && ours.iter().all(|a| theirs.iter().any(|b| fulfils(*element, a, b)))
                && theirs.iter().all(|b| ours.iter().any(|a| fulfils(*element, a, b)))
        }
        (Value::List(_), Value::List(_), Type::List(element, ..)) => {
            ours.len() == theirs.len()
                && ours.iter().zip(theirs).all(|(a, b)| fulfils(*element, a, b))
        }
        _ => planned == later,
    }
}

pub const MANAGED: &str = "managed_attributes";

/// How [`value`] and [`json`] spell an unknown value.
pub const UNKNOWN: &str = "(unknown)";

pub fn value(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => Value::Number(Number::parse(&number.to_string()).unwrap()),
        Json::String(text) if text == UNKNOWN => Value::Unknown,
        Json::String(text) => text.as_str().into(),
        Json::Array(elements) => Value::List(elements.iter().map(value).collect()),
        Json::Object(members) => {
            Value::Object(members.iter().map(|(name, each)| (name.clone(), value(each))).collect())
        }
    }
}

/// The value without its null members, and without the record of managed attributes.
pub fn json(value: &Value) -> Json {
    match value {
        Value::Null => Json::Null,
        Value::Unknown => UNKNOWN.into(),
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.as_str().parse().unwrap(),
        Value::String(text) => text.as_str().into(),
        Value::List(elements) => elements.iter().map(json).collect(),
        Value::Object(members) => members
            .iter()
            .filter(|(name, each)| !each.is_null() && *name != MANAGED)
            .map(|(name, each)| (name, json(each)))
            .collect(),
    }
}

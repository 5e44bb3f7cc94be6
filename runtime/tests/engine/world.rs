//! Terraform's part: it drives the engine, reorders sets, and holds plans and results to its rules.

use ccforge_runtime::engine::{Engine, Plan, Refusals, Stored, TagPolicy};
use ccforge_runtime::schema::{Attribute, Resource, Type};
use ccforge_runtime::value::{Number, Value};
use serde_json::Value as Json;

use crate::service::Service;

pub struct World {
    resource: &'static Resource,
    pub tags: TagPolicy,
    pub state: Stored,
    pub service: Service,
}

impl World {
    pub fn create(resource: &'static Resource, tags: TagPolicy, config: &Value, seed: u64) -> Self {
        let (ty, engine) = (Type::Object(resource.shape), Engine { resource, tags: &tags });
        let planned = engine.plan(config, None).unwrap().planned;
        assert_valid_plan(ty, config, &Value::Null, &planned.value);
        let service = Service::create(ty, engine.creation(&planned).unwrap().to_json(), seed);
        let mut world = Self { resource, tags, state: Stored::default(), service };
        world.settle(None, &planned);
        world
    }

    fn engine(&self) -> Engine<'_> {
        Engine { resource: self.resource, tags: &self.tags }
    }

    fn ty(&self) -> Type {
        Type::Object(self.resource.shape)
    }

    pub fn import(&mut self) {
        self.state = self.engine().import(&self.service.read());
    }

    /// Refreshes and plans. `None` is an empty plan, whose private state Terraform drops.
    pub fn plan(&mut self, config: &Value) -> Option<Plan> {
        self.state = self.engine().refresh(&self.state, &self.service.read()).unwrap();
        self.state.value = normalised(self.ty(), &self.state.value);
        let mut plan = self.engine().plan(config, Some(&self.state)).unwrap();
        assert_valid_plan(self.ty(), config, &self.state.value, &plan.planned.value);
        plan.planned.value = normalised(self.ty(), &plan.planned.value);
        (plan.planned.value != self.state.value).then_some(plan)
    }

    #[track_caller]
    pub fn assert_empty_plan(&mut self, config: &Value) {
        if let Some(plan) = self.plan(config) {
            panic!(
                "config  {}\nstate   {}\nplanned {}",
                json(config),
                json(&self.state.value),
                json(&plan.planned.value)
            );
        }
    }

    pub fn update(&mut self, plan: &Plan) {
        let prior = self.state.value.clone();
        let update =
            self.engine().update(&prior, &plan.planned, &self.service.read(), &Refusals::default());
        if let Some(update) = update.unwrap() {
            self.service.update(&serde_json::from_str(&update.patch.to_string()).unwrap());
        }
        self.settle(Some(&prior), &plan.planned);
    }

    fn settle(&mut self, prior: Option<&Value>, planned: &Stored) {
        let (state, warnings) =
            self.engine().settle(prior, planned, Some(&self.service.read())).unwrap();
        assert_eq!(
            warnings,
            [],
            "planned {}\nservice {}",
            json(&planned.value),
            self.service.model
        );
        assert!(
            state.value.is_known() && fulfils(&planned.value, &state.value),
            "{planned:?} became {state:?}"
        );
        self.state = Stored { value: normalised(self.ty(), &state.value), ..state };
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
        Type::List(element @ Type::Object(_), ..) | Type::Set(element @ Type::Object(_), _) => {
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

/// Everything that was known in the plan is so in the result.
pub fn fulfils(planned: &Value, state: &Value) -> bool {
    match planned {
        Value::Unknown => true,
        Value::Object(members) => {
            !state.is_null() && members.iter().all(|(name, each)| fulfils(each, state.get(name)))
        }
        Value::List(elements) => {
            elements.len() == state.elements().len()
                && elements.iter().zip(state.elements()).all(|(a, b)| fulfils(a, b))
        }
        known => known == state,
    }
}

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

/// The value without its null members.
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
            .filter(|(_, each)| !each.is_null())
            .map(|(name, each)| (name, json(each)))
            .collect(),
    }
}

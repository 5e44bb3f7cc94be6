//! Breaking any of cfn-lint's rules is named by `terraform validate`.

use std::collections::BTreeSet;

use ccforge::Project;
use ccforge::model::{Attribute, Presence, Resource, Shape, Type};
use ccforge_acceptance::{Provider, Workspace};
use serde_json::{Value, json};

use crate::inference::table;

/// Validation lets an unknown value pass, so it stands for whatever else is required.
const UNKNOWN: &str = "${var.unknown}";

#[test]
fn validate_names_every_broken_rule() {
    let provider = Provider::august();
    let model = Project::open(&provider.project).unwrap().infer().unwrap();
    let rows = table("evidence/limits.tsv");
    let mut tf = Workspace::new(provider);
    let (mut types, mut unbreakable) = (BTreeSet::new(), Vec::new());
    let mut cases = Vec::new();
    for (number, row) in rows.iter().enumerate() {
        let resource = model.resource(&row["type"]).unwrap();
        let path: Vec<_> = row["pointer"].split('/').skip(2).filter(|it| *it != "*").collect();
        let rule = (row["keyword"].as_str(), serde_json::from_str(&row["value"]).unwrap());
        let root = Type::Object(resource.root.clone());
        let Some(body) = (Breaker { resource, rule }).breaking(&root, &path) else {
            unbreakable.push(format!("{} {}", row["type"], row["pointer"]));
            continue;
        };
        // Terraform parses a diagnostic's whole file again, so each has its own.
        let block = json!({"resource": {&resource.name: {format!("r{number}"): body}}});
        tf.write_file(&format!("r{number}.tf.json"), &block.to_string());
        types.insert(resource.name.as_str());
        cases.push((format!("{}.r{number}", resource.name), row));
    }
    tf.set_env("CCFORGE_ONLY_TYPES", Vec::from_iter(types).join(","));
    let run = tf.write("variable \"unknown\" {}").validate();

    // The schema's own limit may be the stricter one.
    let found = run.warnings.iter().chain(&run.errors);
    let naming =
        found.filter(|it| it.code() == Some("beyond-schema") || it.summary == SCHEMA_ERROR);
    let named: BTreeSet<_> = naming.filter_map(|it| it.address.as_deref()).collect();
    cases.retain(|(address, _)| !named.contains(address.as_str()));
    println!(
        "{} of {} rules are named; nothing can break {unbreakable:#?}",
        named.len(),
        rows.len()
    );
    assert!(cases.is_empty(), "{} are not named: {cases:#?}", cases.len());
    assert!(unbreakable.len() * 100 <= rows.len(), "{unbreakable:#?}");
}

const SCHEMA_ERROR: &str = "Invalid value";

struct Breaker<'a> {
    resource: &'a Resource,
    rule: (&'a str, Value),
}

impl Breaker<'_> {
    /// A value that breaks the rule at this path. None where no configuration can reach it.
    fn breaking(&self, ty: &Type, path: &[&str]) -> Option<Value> {
        match (ty, path) {
            (Type::List(element, ..) | Type::Set(element, _), _) => {
                Some(json!([self.breaking(element, path)?]))
            }
            (Type::Map(element, _), _) => Some(json!({"k": self.breaking(element, path)?})),
            (Type::Object(name), [property, rest @ ..]) => {
                let shape = self.resource.shape(name);
                let member = shape.property(property).filter(|it| is_settable(it))?;
                let mut object = required(shape);
                object[&member.name] = self.breaking(&member.ty, rest)?;
                Some(object)
            }
            (Type::Object(name), []) => self.broken_object(self.resource.shape(name)),
            (Type::String(_) | Type::Integer(_) | Type::Number(_), []) => {
                Some(self.broken_scalar())
            }
            _ => None,
        }
    }

    fn broken_scalar(&self) -> Value {
        let beyond = |limit: &Value, sign: f64| {
            let limit = limit.as_f64().unwrap();
            json!(format!("{:.0}", (limit + sign * (1.0 + limit.abs() / 1e6)).round()))
        };
        match &self.rule {
            ("minimum", limit) => beyond(limit, -1.0),
            ("maximum", limit) => beyond(limit, 1.0),
            _ => json!("987654"),
        }
    }

    fn broken_object(&self, shape: &Shape) -> Option<Value> {
        // A limit on an object can only mean its one member.
        if let ([only], "minimum" | "maximum") = (&shape.attributes[..], self.rule.0) {
            return Some(json!({ &only.name: self.broken_scalar() }));
        }
        let mut object = required(shape);
        let mut set = |property: &str| {
            let member = shape.property(property).filter(|it| is_settable(it))?;
            object[&member.name] = self.sample(&member.ty);
            Some(())
        };
        if let (keyword, Value::Object(pairs)) = &self.rule {
            let (first, others) = pairs.iter().next()?;
            set(first)?;
            if *keyword == "dependentExcluded" {
                set(others[0].as_str()?)?;
            }
        }
        Some(object)
    }

    fn sample(&self, ty: &Type) -> Value {
        match ty {
            Type::Bool => json!(true),
            Type::List(element, ..) | Type::Set(element, _) => json!([self.sample(element)]),
            Type::Map(element, _) => json!({"k": self.sample(element)}),
            Type::Object(name) => required(self.resource.shape(name)),
            Type::Json(..) => json!("{}"),
            _ => json!("1"),
        }
    }
}

fn is_settable(attribute: &Attribute) -> bool {
    attribute.presence != Presence::ReadOnly
}

fn required(shape: &Shape) -> Value {
    let required = shape.attributes.iter().filter(|it| it.presence == Presence::Required);
    Value::Object(required.map(|it| (it.name.clone(), json!(UNKNOWN))).collect())
}

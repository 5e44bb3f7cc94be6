//! What the engine does with each kind in the table of behaviours.

mod service;
mod spellings;
mod unread;

use ccforge_runtime::diagnostic::Diagnostic;
use ccforge_runtime::engine::{Engine, Plan, Refusals, Stored};
use ccforge_runtime::schema::*;
use serde_json::{Value as Json, json};

use crate::table::{self, Entry, Kind};
use crate::widget::{TEXT, create_only, optional, required, write_only};
use crate::world::{self, UNKNOWN, value};

const TEXTS: Type = Type::List(&TEXT, Order::Ordered, &[]);

static KIOSK: Shape = Shape {
    attributes: &[
        optional("code", "Code", Type::Object(&CODE)),
        optional("entries", "Entries", Type::List(&Type::Object(&ENTRY), Order::Ordered, &[])),
        create_only(optional("fixed", "Fixed", TEXT)),
        optional("json", "Json", Type::Json(&Type::Map(&Type::Any, &[]))),
        optional("list", "List", TEXTS),
        optional("login", "Login", Type::Object(&LOGIN)),
        optional("map", "Map", Type::Map(&TEXT, &[])),
        optional("note", "Note", TEXT),
        Attribute { name: "revision", property: "Revision", ty: TEXT, ..Attribute::READ_ONLY },
        write_only(optional("secret", "Secret", TEXT)),
        optional("text", "Text", TEXT),
        Attribute { sensitive: true, ..write_only(optional("token", "Token", TEXT)) },
    ],
    ..Shape::BASE
};

static CODE: Shape = Shape {
    attributes: &[
        write_only(optional("bucket", "Bucket", TEXT)),
        write_only(optional("key", "Key", TEXT)),
    ],
    ..Shape::BASE
};

static ENTRY: Shape = Shape {
    attributes: &[
        optional("copy", "Copy", TEXT),
        required("label", "Label", TEXT),
        optional("value", "Value", TEXT),
    ],
    ..Shape::BASE
};

static LOGIN: Shape = Shape {
    attributes: &[
        optional("hint", "Hint", TEXT),
        write_only(required("password", "Password", TEXT)),
    ],
    ..Shape::BASE
};

/// A kiosk with a table, a read and a state.
struct Case {
    resource: &'static Resource,
    read: Json,
    state: Stored,
    warnings: Vec<Diagnostic>,
}

type Entries<'a> = &'a [(&'static str, Kind)];

impl Case {
    fn imported(trust: Trust, entries: Entries, read: Json) -> Self {
        let entry = |(path, kind): &(&'static str, Kind)| Entry {
            path: path.split('/').collect::<Vec<_>>().leak(),
            kind: *kind,
            trust,
        };
        let resource = table::resource(&KIOSK, &entries.iter().map(entry).collect::<Vec<_>>());
        let mut case = Self { resource, read, state: Stored::default(), warnings: Vec::new() };
        case.state = case.engine().import(&case.read);
        case
    }

    fn created(trust: Trust, entries: Entries, config: &Json, read: Json) -> Self {
        let mut case = Self::imported(trust, entries, read);
        let planned = case.engine().plan(&value(config), None).unwrap().planned;
        (case.state, case.warnings) = case.engine().settle(None, &planned, &case.read).unwrap();
        case.state = case.engine().refresh(&case.state, &case.read).unwrap();
        case
    }

    fn engine(&self) -> Engine<'static> {
        world::engine(self.resource)
    }

    fn plan(&self, config: &Json) -> Plan {
        self.engine().plan(&value(config), Some(&self.state)).unwrap()
    }

    /// Applies a configuration, after which the service reports `read`, and refreshes.
    fn apply(&mut self, config: &Json, read: Json) {
        let (planned, prior) = (self.plan(config).planned, Some((&self.state.value, &self.read)));
        let (state, warnings) = self.engine().settle(prior, &planned, &read).unwrap();
        self.state = self.engine().refresh(&state, &read).unwrap();
        (self.read, self.warnings) = (read, warnings);
    }

    fn planned(&self, config: &Json) -> Json {
        world::json(&self.plan(config).planned.value)
    }

    fn changes(&self, config: &Json) -> bool {
        self.planned(config) != world::json(&self.state.value)
    }

    fn drifts(&self, read: &Json) -> bool {
        let fresh = self.engine().refresh(&self.state, read).unwrap();
        world::json(&fresh.value) != world::json(&self.state.value)
    }

    fn patch(&self, config: &Json) -> String {
        let (planned, refusals) = (self.plan(config).planned, Refusals::default());
        let update = self.engine().update(&self.state.value, &planned, &self.read, &refusals);
        update.unwrap().map(|update| update.patch.to_string()).unwrap_or_default()
    }

    /// The model that the service is left with.
    fn sent(&self, config: &Json) -> Json {
        let patch: json_patch::Patch = serde_json::from_str(&self.patch(config)).unwrap();
        let mut model = self.read.clone();
        json_patch::patch(&mut model, &patch).unwrap();
        model
    }
}

fn summaries(warnings: &[Diagnostic]) -> Vec<String> {
    warnings.iter().map(|each| format!("{}: {}", each.path, each.summary)).collect()
}

//! A service that answers with the recorded read, whatever was sent.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use ccforge::model::Resource;
use ccforge_acceptance::{Catalog, Options, Simulator};
use serde_json::{Value, json};

use super::case::Case;
use crate::crowd::compare;
use crate::crowd::evidence::Recording;

/// The property under which the simulator stores the recording's identifier.
const STORED: &str = "Recording";
/// The account in the recordings' ARNs.
const RECORDED_ACCOUNT: &str = "111111111111";

/// One resource in the service.
pub struct Played {
    recording: Recording,
    /// What the simulator stores: the identifier, whole and as the parts of its JSON form.
    stored: Value,
    /// What reads report.
    pub read: Value,
    /// The model that the create sent.
    pub created: Option<Value>,
    /// The read with the latest update's patch applied.
    pub patched: Option<Value>,
}

type Resources = BTreeMap<String, Played>;

pub struct Service {
    pub cloud: Arc<Simulator>,
    /// By the recording's name.
    resources: Arc<Mutex<Resources>>,
}

impl Service {
    pub fn start(cases: &[&Case]) -> Self {
        let played = |case: &&Case| {
            let (recording, read) = (case.recording.clone(), case.recording.read.clone());
            let parts = identifier_parts(case.member.resource).zip(recording.identifier.split('|'));
            let stored = parts.chain([(STORED, &*recording.identifier)]).collect();
            let played = Played { recording, stored, read, created: None, patched: None };
            (case.recording.name.clone(), played)
        };
        let resources = Arc::new(Mutex::new(cases.iter().map(played).collect()));
        let types: BTreeMap<_, _> = cases
            .iter()
            .map(|case| (&case.member.resource.type_name, case.member.resource))
            .collect();
        let catalog = Catalog::new(types.values().copied().map(schema_that_takes_anything));
        let cloud = Arc::new(Simulator::start(&catalog.unwrap(), Options::default()).unwrap());
        // A name equals an ARN only in the caller's own account.
        cloud.add_key("test", RECORDED_ACCOUNT);
        let service = Self { cloud, resources };
        types.keys().for_each(|name| service.play(name));
        service
    }

    pub fn resources(&self) -> MutexGuard<'_, Resources> {
        self.resources.lock().unwrap()
    }

    fn play(&self, type_name: &str) {
        let (resources, name) = (Arc::clone(&self.resources), type_name.to_owned());
        self.cloud.on_write(type_name, move |model, stored| {
            let resources = &mut resources.lock().unwrap();
            let played = match stored {
                Some(stored) => find(resources, &name, stored),
                None => likeliest(resources, &name, model),
            };
            let sent = std::mem::replace(model, played.stored.clone());
            *(if stored.is_some() { &mut played.patched } else { &mut played.created }) =
                Some(sent);
            Ok(())
        });
        let (resources, name) = (Arc::clone(&self.resources), type_name.to_owned());
        self.cloud.on_read(type_name, move |model| {
            *model = find(&mut resources.lock().unwrap(), &name, model).read.clone();
        });
    }
}

fn find<'a>(resources: &'a mut Resources, type_name: &str, stored: &Value) -> &'a mut Played {
    let key = (type_name, stored[STORED].as_str().unwrap());
    resources.values_mut().find(|played| played.recording.key() == key).unwrap()
}

/// A create does not say which case it is, so it is the fullest declaration that it carries.
/// Equal declarations arrive in the order of their names.
fn likeliest<'a>(resources: &'a mut Resources, type_name: &str, sent: &Value) -> &'a mut Played {
    let waiting = resources
        .values_mut()
        .filter(|played| played.recording.type_name == type_name && played.created.is_none());
    let distance = |played: &&mut Played| {
        let declared = &played.recording.declared;
        (compare::unmet(declared, sent, "").len(), Reverse(declared.to_string().len()))
    };
    waiting.min_by_key(distance).expect("the provider created more than was configured")
}

fn identifier_parts(resource: &Resource) -> impl Iterator<Item = &str> {
    resource.identifier.iter().filter_map(|part| part.pointer.rsplit('/').next())
}

fn schema_that_takes_anything(resource: &Resource) -> Value {
    let parts: Vec<_> = identifier_parts(resource).map(|it| format!("/properties/{it}")).collect();
    json!({
        "typeName": resource.type_name,
        "properties": { STORED: { "type": "string" } },
        "additionalProperties": true,
        "primaryIdentifier": [format!("/properties/{STORED}")],
        "additionalIdentifiers": [parts],
        "tagging": { "taggable": false },
        "handlers": { "create": {}, "read": {}, "update": {}, "delete": {} },
    })
}

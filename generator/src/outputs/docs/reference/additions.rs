//! The attributes that the provider adds to those of a schema.

use super::{Subject, Writer};
use crate::model::supplement::Secret;
use crate::model::{Attribute, Presence};
use crate::outputs::docs::outline::Section;
use crate::outputs::docs::view::{Item, Members};

impl<'a> Writer<'a> {
    pub(super) fn secret(&self, section: &Section, attribute: &Attribute) -> Option<&'a Secret> {
        let secrets = self.supplement.secrets.iter().filter(|_| self.subject == Subject::Resource);
        let mut named = secrets.filter(|secret| secret.path.last() == Some(&attribute.name));
        named.find(|secret| secret.path.join(".") == section.path_to(attribute))
    }

    /// Adds the argument that picks the region, unless the type is global or the name is taken.
    pub fn add_region(&self, members: &mut Members, sentence: &str) {
        let name = &self.supplement.region_name;
        if !self.resource.global && self.outline.sections[0].shape.attribute(name).is_none() {
            let sentence = format!(
                "{sentence} Defaults to the provider's. See [Regions](../guides/regions.md)."
            );
            let mut item = Item::new(name, "String", sentence);
            let replaces = self.subject == Subject::Resource;
            item.labels.extend(replaces.then(|| "**forces replacement**".into()));
            members.add(Presence::Optional, item);
        }
    }

    pub fn add_match(&self, members: &mut Members, sentence: &str) {
        let sentence = format!("{sentence} See [Lookups](../guides/lookups.md).");
        let item = Item::new(&self.supplement.match_name, "Map of String", sentence);
        members.add(Presence::Optional, item);
    }
}

/// Adds a secret in both of its forms, either of which will do.
pub fn add_secret(members: &mut Members, mut item: Item, attribute: &Attribute, secret: &Secret) {
    let (name, Secret { value_name, version_name, .. }) = (&attribute.name, secret);
    let mut value = Item::new(
        value_name,
        "String",
        format!(
            "`{name}`, [kept out of state and plan files](../guides/secrets.md). It is sent on create, and when `{version_name}` changes. Conflicts with `{name}`."
        ),
    );
    value.labels.extend(["sensitive".into(), "never stored".into()]);
    let mut version = Item::new(
        version_name,
        "Number",
        format!(
            "Change it to send `{value_name}` again. Needs `{value_name}`, and defaults to `0` with it."
        ),
    );
    version.labels.extend(item.labels.iter().filter(|it| it.contains("replacement")).cloned());
    item.sentences.push(match attribute.presence {
        Presence::Required => {
            format!("Set either this or `{value_name}`, which stays out of state.")
        }
        _ => format!("State holds it, so prefer `{value_name}`."),
    });
    [item, value, version].into_iter().for_each(|item| members.add(Presence::Optional, item));
}

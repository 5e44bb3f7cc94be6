//! The attributes that the provider adds to those of a schema.

use crate::model::own::{Added, Block, Form, Giver, Purpose};
use crate::model::{Attribute, Presence, Resource, Secret};
use crate::outputs::docs::identifier;
use crate::outputs::docs::view::{Item, Members};
use crate::outputs::prose::code;

/// Adds the attributes that the provider gives the top level of a block.
pub fn add_own(members: &mut Members, resource: &Resource, block: Block) {
    for added in resource.own.in_block(block) {
        let ty = match added.form {
            Form::String => "String",
            Form::SetOfStrings => "Set of String",
            Form::MapOfStrings => "Map of String",
            Form::TimeoutsBlock => "Block",
        };
        let mut item = Item::new(&added.name, ty, sentence(&added, resource, block));
        if (added.purpose, block) == (Purpose::Region, Block::Resource) {
            item.labels.push("**forces replacement**".into());
        }
        let presence = match added.giver {
            Giver::User => Presence::Required,
            Giver::UserOrNobody | Giver::UserOrProvider => Presence::Optional,
            Giver::Provider => Presence::ReadOnly,
        };
        members.add(presence, item);
    }
}

fn sentence(added: &Added<String>, resource: &Resource, block: Block) -> String {
    const REGIONS: &str = "Defaults to the provider's. See [Regions](../guides/regions.md).";
    const LOOKUPS: &str = "See [Lookups](../guides/lookups.md).";
    let id = || code(&identifier::pattern(resource));
    match (added.purpose, block) {
        (Purpose::Id, Block::Resource) => "The resource's [identifier](#identifier).".into(),
        (Purpose::Id, Block::Singular) => {
            format!("The identifier of the resource to read: {}.", id())
        }
        (Purpose::Ids, _) => format!("The identifier of each resource found: {}.", id()),
        (Purpose::Region, Block::Resource) => {
            format!("The region that the resource is in. {REGIONS}")
        }
        (Purpose::Region, Block::Singular) => format!("The region to read in. {REGIONS}"),
        (Purpose::Region, _) => format!("The region to list. {REGIONS}"),
        (Purpose::Match, Block::Singular) => format!(
            "In place of `id`, values by attribute path, which exactly one resource must have. {LOOKUPS}"
        ),
        (Purpose::Match, _) => format!(
            "Values by attribute path. Only the resources that have them all are listed. {LOOKUPS}"
        ),
        (Purpose::Timeouts, _) => {
            "How long each operation may take. See [Timeouts](#nestedblock--timeouts).".into()
        }
        (Purpose::Id | Purpose::AllTags | Purpose::ManagedAttributes, _) => {
            added.description.into()
        }
    }
}

/// Adds a secret in both of its forms, either of which will do.
pub fn add_secret(members: &mut Members, mut item: Item, attribute: &Attribute, secret: &Secret) {
    let (name, Secret { value_name, version_name, .. }) = (&attribute.name, secret);
    let about_value = format!(
        "`{name}`, [kept out of state and plan files](../guides/secrets.md). It is sent on create, and when `{version_name}` changes. Conflicts with `{name}`."
    );
    let about_version = format!(
        "Change it to send `{value_name}` again. Needs `{value_name}`, and defaults to `0` with it."
    );
    let mut value = Item::new(value_name, &super::type_label(&attribute.ty), about_value);
    value.labels.extend(["sensitive".into(), "never stored".into()]);
    let mut version = Item::new(version_name, "Number", about_version);
    version.labels.extend(item.labels.iter().filter(|it| it.contains("replacement")).cloned());
    item.sentences.push(match attribute.presence {
        Presence::Required => {
            format!("Set either this or `{value_name}`, which stays out of state.")
        }
        _ => format!("State holds it, so prefer `{value_name}`."),
    });
    [item, value, version].into_iter().for_each(|item| members.add(Presence::Optional, item));
}

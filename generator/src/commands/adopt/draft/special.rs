//! The arguments that the provider adds to every type, which no value can pair: tags, the region and
//! the write-only forms of secrets.

use serde_json::Value;

use super::group::Group;
use super::lifecycle::Renaming;
use super::pairing::Conversion;
use super::render::Rendered;
use super::written::Written;
use crate::commands::adopt::subject::Subject;
use crate::commands::adopt::syntax::operand;
use crate::model::{Provider, TagForm, Type};

/// Stands for a write-only value in a trial plan. The state has none.
const PLACEHOLDER: &str = "Placeholder0Of0A0Trial0Plan";

#[derive(Default)]
pub struct Special<'a> {
    pub group: Group,
    /// The names of our attributes that need nothing else.
    pub settled: Vec<&'a str>,
    /// The classic arguments that are carried or left out here.
    pub handled: Vec<&'a str>,
    /// Why some are left out. One that means nothing here has no note.
    pub notes: Vec<String>,
}

impl<'a> Special<'a> {
    pub fn new(subject: &Subject<'a>, arguments: &'a [Written<'a>], provider: &Provider) -> Self {
        let (mut special, instances) = (Self::default(), &subject.declared.instances);
        let find =
            |name: &str| arguments.iter().find(|it| it.name == name && it.expression.is_some());
        let stored = |written: &Written| -> Vec<Value> {
            instances.iter().map(|it| it.attributes[written.name].clone()).collect()
        };
        match (find("region"), &subject.resource.own.region) {
            (Some(region), Some(name)) => special.carry(name, region, None, stored(region)),
            (Some(region), None) => special.handled.push(region.name),
            (None, _) => {}
        }

        let resource = subject.resource;
        if let Some(tags) = &resource.tags
            && let [property] = &tags.path[..]
            && let Some(attribute) = resource.root_shape().property(property)
            && instances[0].attributes.get("tags_all").is_some()
        {
            special.settled.push(&attribute.name);
            let member = |property: &str| {
                let shape = resource.shape(attribute.ty.nested_shape()?);
                Some(shape.property(property)?.name.clone())
            };
            let conversion = match (&tags.form, &attribute.ty) {
                (TagForm::Map, Type::Json(..)) => Some(Conversion::Encode),
                (TagForm::Map, _) => Some(Conversion::None),
                (TagForm::Pairs { key, value }, _) => {
                    member(key).zip(member(value)).map(|(a, b)| Conversion::Pairs(a, b))
                }
            };
            if let (Some(written), Some(conversion)) = (find("tags"), conversion) {
                let expression = written.expression.unwrap_or_default();
                let text = if conversion == Conversion::Pairs("key".into(), "value".into()) {
                    format!("provider::{}::tags({})", provider.name, operand(expression))
                } else {
                    conversion.text(expression)
                };
                let converted = |it: Value| conversion.value(&it).unwrap_or_default();
                let values = stored(written).into_iter().map(converted).collect();
                special.carry(&attribute.name, written, Some(text), values);
            }
        }

        for secret in &resource.secrets {
            let [name] = &secret.path[..] else { continue };
            let mut versions = subject.known.iter().flat_map(|it| &it.versions);
            let version =
                versions.find(|it| it.0 == *name).map_or(&secret.version_name, |it| &it.1);
            let plain = version.trim_end_matches("_wo_version");
            if let Some(written) = find(version) {
                special.carry(&secret.version_name, written, None, stored(written));
            }
            for (ours, classic) in
                [(name, plain.to_owned()), (&secret.value_name, format!("{plain}_wo"))]
            {
                let Some(written) = find(&classic) else { continue };
                special.settled.push(name);
                if written.constant.is_some() {
                    special.handled.push(written.name);
                    special.notes.push(format!(
                        "`{classic}` was a literal and is left out. AWS keeps the secret. Give it as `{}`",
                        secret.value_name
                    ));
                } else if ours == name {
                    special.carry(ours, written, None, stored(written));
                } else {
                    special.carry(ours, written, None, vec![PLACEHOLDER.into(); subject.ids.len()]);
                }
            }
        }
        special
    }

    fn carry(&mut self, name: &str, from: &Written<'a>, text: Option<String>, values: Vec<Value>) {
        let text = text.unwrap_or_else(|| from.expression.unwrap_or_default().to_owned());
        let rendered = Rendered::carried(text, values, &from.comments, from.position);
        self.group.arguments.push((name.to_owned(), rendered));
        let (classic, ours) = (vec![from.name.to_owned()], vec![name.to_owned()]);
        self.group.renamings.push(Renaming { classic, ours, is_cut: false });
        self.handled.push(from.name);
    }
}

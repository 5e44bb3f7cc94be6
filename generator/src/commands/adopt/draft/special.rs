//! The arguments that the provider adds to every type, which no value can pair: tags, the region and
//! the write-only forms of secrets.

use serde_json::Value;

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
    /// Our arguments, each with the classic one that it comes from.
    pub arguments: Vec<(String, &'a str, Rendered)>,
    /// The names of our attributes that need nothing else.
    pub settled: Vec<&'a str>,
    /// Classic arguments that are left out, each with a note unless it means nothing here.
    pub dropped: Vec<(&'a str, Option<String>)>,
}

impl<'a> Special<'a> {
    pub fn new(subject: &Subject<'a>, arguments: &'a [Written<'a>], provider: &Provider) -> Self {
        let mut special = Self::default();
        let find =
            |name: &str| arguments.iter().find(|it| it.name == name && it.expression.is_some());
        let stored = |written: &Written| -> Vec<Value> {
            subject
                .declared
                .instances
                .iter()
                .map(|it| it.attributes[written.name].clone())
                .collect()
        };
        match (find("region"), subject.region_name()) {
            (Some(region), Some(name)) => special.carry(name, region, None, stored(region)),
            (Some(region), None) => special.dropped.push((region.name, None)),
            (None, _) => {}
        }

        let resource = subject.resource;
        if let Some(tags) = &resource.tags
            && let [property] = &tags.path[..]
            && let Some(attribute) = resource.root_shape().property(property)
            && subject.declared.instances[0].attributes.get("tags_all").is_some()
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
                let values = stored(written)
                    .iter()
                    .map(|it| conversion.value(it).unwrap_or_default())
                    .collect();
                special.carry(&attribute.name, written, Some(text), values);
            }
        }

        for secret in &resource.secrets {
            let [name] = &secret.path[..] else { continue };
            let versions = subject.known.iter().flat_map(|it| &it.versions);
            let version =
                versions.filter(|(ours, _)| ours == name).map(|(_, classic)| classic).next();
            let version = version.unwrap_or(&secret.version_name);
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
                    let note = format!(
                        "`{classic}` was a literal and is left out. AWS keeps the secret. Give it as `{}`",
                        secret.value_name
                    );
                    special.dropped.push((written.name, Some(note)));
                } else if ours == name {
                    special.carry(ours, written, None, stored(written));
                } else {
                    special.carry(ours, written, None, vec![PLACEHOLDER.into(); subject.ids.len()]);
                }
            }
        }
        special
    }

    fn carry(
        &mut self,
        name: &str,
        written: &Written<'a>,
        text: Option<String>,
        values: Vec<Value>,
    ) {
        let text = text.unwrap_or_else(|| written.expression.unwrap_or_default().to_owned());
        let comments = written
            .comments
            .iter()
            .filter(|it| !text.contains(**it))
            .map(|it| it.to_string())
            .collect();
        let rendered =
            Rendered { comments, text, values, has_doubt: false, position: written.position };
        self.arguments.push((name.to_owned(), written.name, rendered));
    }

    pub fn has(&self, classic: &str) -> bool {
        self.arguments.iter().any(|(_, it, _)| *it == classic)
            || self.dropped.iter().any(|(it, _)| *it == classic)
    }
}

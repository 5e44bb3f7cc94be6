//! Everything that validation says of a configuration.

use crate::diagnostic::{Diagnostic, Path, Step};
use crate::engine;
use crate::schema::{Shape, Type};
use crate::value::Value;

/// The engine's errors, and a warning for each deprecated attribute that is set. Terraform shows
/// the schema's flag to editors, and leaves the warning to the provider.
pub fn check(shape: &'static Shape, config: &Value) -> Vec<Diagnostic> {
    let mut diagnostics = engine::validate(shape, config);
    warn_of_deprecated(Type::Object(shape), config, &Path::default(), &mut diagnostics);
    diagnostics
}

fn warn_of_deprecated(ty: Type, value: &Value, path: &Path, found: &mut Vec<Diagnostic>) {
    match ty {
        Type::Object(shape) => {
            // An unknown value may turn out to be null.
            let set = value.members().filter(|(_, it)| !matches!(it, Value::Null | Value::Unknown));
            for (member, value) in set.filter_map(|(name, it)| Some((shape.attribute(name)?, it))) {
                let path = path.attribute(member.name);
                if member.deprecated {
                    let detail = format!("`{path}` is deprecated. {}", member.description);
                    found.push(
                        Diagnostic::warning("Deprecated attribute", detail.trim_end()).at(path),
                    );
                } else {
                    warn_of_deprecated(member.ty, value, &path, found);
                }
            }
        }
        Type::List(element, ..) | Type::Set(element, _) => {
            for (index, value) in value.elements().iter().enumerate() {
                let step = if let Type::Set(..) = ty { Step::Element } else { Step::Index(index) };
                warn_of_deprecated(*element, value, &path.join(step), found);
            }
        }
        Type::Map(element, _) => {
            for (key, value) in value.members() {
                warn_of_deprecated(*element, value, &path.join(Step::Key(key.clone())), found);
            }
        }
        _ => {}
    }
}

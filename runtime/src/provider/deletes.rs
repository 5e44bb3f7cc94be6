//! What a delete would lose. Cloud Control hands a delete handler nothing but the identifier.

use ccforge_constraints::codes;

use super::Answer;
use super::walk::{self, Setting};
use crate::diagnostic::{Diagnostic, Path};
use crate::schema::{KeepsData, Resource};
use crate::value::Value;

/// Fails if a state or a configuration asks that a delete keep something.
pub fn refuse_if_data_is_to_stay(resource: &Resource, model: &Value) -> Answer<()> {
    if !resource.facts.any(&|facts| facts.delete_only.is_some()) {
        return Ok(());
    }
    let asking = walk::settings(resource.shape, resource.facts, model, asks_to_keep);
    let Some(Setting { path, facts, .. }) = asking.into_iter().next() else { return Ok(()) };
    let take_back = match facts.delete_only {
        Some(KeepsData::WhenSet) => format!("remove `{path}`"),
        _ => format!("give `{path}` another value"),
    };
    let detail = format!(
        "`{path}` asks that something be kept when this {name} is deleted. Cloud Control passes a \
         delete nothing but the identifier, so the service would never see that, and this change \
         deletes or replaces the resource. Do one of these:

  - Save what you need, for instance by taking a snapshot. Then {take_back},
    apply that alone, and make this change afterwards.
    A tainted resource needs `terraform untaint` first. A value that came
    with a move or from awscc must be configured and applied once before.
  - Delete it with the service's own command, which takes the setting.
    The next plan finds it gone.",
        name = resource.name
    );
    Err(Diagnostic::error("A delete would not keep the data", detail)
        .at(path)
        .code(codes::configuration::KEEPS_DATA))
}

/// The warning for a plan that these attributes make a replacement.
pub fn data_goes(resource: &Resource, causes: &[Path]) -> Option<Diagnostic> {
    if !resource.stateful {
        return None;
    }
    let cause = causes.first()?;
    let detail = format!(
        "A change of `{cause}` replaces this {}. The old one is deleted with the data that it \
         holds, and the new one starts without it. Make a backup first, or undo the change.",
        resource.name
    );
    let warning = Diagnostic::warning("A replacement deletes data", detail);
    Some(warning.at(cause.clone()).code(codes::configuration::DATA_GOES))
}

fn asks_to_keep(setting: &Setting) -> bool {
    let Setting { holder, attribute, value, .. } = *setting;
    match setting.facts.delete_only {
        None | Some(KeepsData::Never) => false,
        Some(KeepsData::WhenSet) => value.as_str() != Some(""),
        Some(KeepsData::When(values)) => {
            values.iter().any(|each| walk::literal(holder, attribute, *each) == *value)
        }
    }
}

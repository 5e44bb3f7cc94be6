//! The argument that picks a region, and what a change of region plans.

use ccforge_constraints::codes;

use super::envelope::Envelope;
use super::server::Server;
use crate::diagnostic::{Diagnostic, Path};
use crate::schema::Resource;
use crate::value::Value;

/// The region argument's value.
pub fn given<'a>(resource: &'static Resource, block: &'a Value) -> Option<&'a str> {
    block.get(resource.own.region?).as_str()
}

pub fn check(resource: &'static Resource, block: &Value) -> Option<Diagnostic> {
    check_name(resource.own.region?, block)
}

/// The same during validation, which is all that `terraform test` asks of a mocked provider.
pub fn validate(argument: Option<&str>, block: &Value) -> Option<Diagnostic> {
    let argument = argument?;
    let text = block.get(argument).as_str()?;
    // A mock makes up a run of letters and digits. A real plan refuses that.
    let may_be_mocked = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if may_be_mocked { None } else { check_name(argument, block) }
}

/// The name becomes part of a host name, so a slip would otherwise show as a network failure.
pub fn check_name(argument: &str, block: &Value) -> Option<Diagnostic> {
    let region = block.get(argument).as_str()?;
    if words(region).is_some() {
        return None;
    }
    let detail = format!("{region:?} is not the name of a region, such as \"eu-west-1\".");
    Some(Diagnostic::error("Invalid region", detail).at(Path::of([argument])))
}

/// The words before the number, in a text of the form that every region has.
fn words(text: &str) -> Option<Vec<&str>> {
    let made_of =
        |text: &str, is: fn(&u8) -> bool| !text.is_empty() && text.bytes().all(|b| is(&b));
    let (words, number) = text.rsplit_once('-')?;
    let words: Vec<_> = words.split('-').collect();
    let is_lettered = words.iter().all(|word| made_of(word, u8::is_ascii_lowercase));
    if words.len() < 2 || !is_lettered || !made_of(number, u8::is_ascii_digit) {
        return None;
    }
    Some(words)
}

/// Whether a text that may be anything names a region: it must have a point of the compass too.
pub fn is_region(text: &str) -> bool {
    let points = ["north", "south", "east", "west", "central"];
    let direction = words(text).and_then(|words| words.last().copied());
    direction.is_some_and(|word| points.iter().any(|point| word.starts_with(point)))
}

/// What a plan does about the region.
pub struct Placement {
    pub region: Value,
    /// The configuration puts the resource outside the provider's region.
    pub placed: bool,
    pub replace: Option<Path>,
    pub warning: Option<Diagnostic>,
}

impl Server {
    /// A resource moves only when its own argument changes. Were it to follow the provider, a stray
    /// `AWS_REGION` would plan to destroy everything.
    pub(super) fn plan_region(&self, config: &Envelope, prior: Option<&Envelope>) -> Placement {
        let (resource, own) = (config.instance.resource, self.own_region());
        let default = own.map_or(Value::Unknown, Value::from);
        let (region, replace, warning) = (config.region.clone(), None, None);
        let mut placement = Placement { region, placed: false, replace, warning };
        if config.region.is_null() {
            placement.region = prior.map_or(default.clone(), |prior| prior.region.clone());
        }
        // A global type's argument says only where to call, so no change of it touches the resource.
        let (Some(name), false) = (resource.own.region, resource.global) else { return placement };
        placement.placed = config.region.as_str().is_some_and(|given| Some(given) != own);
        let Some(prior) = prior else { return placement };

        let moves = match (&config.region, prior.home().or(own), own) {
            (Value::Null, Some(home), Some(own)) if home != own => {
                if prior.marks.placed {
                    placement.region = default;
                } else {
                    placement.warning = Some(stays_behind(resource, name, home, own));
                }
                prior.marks.placed
            }
            (Value::Null, ..) => false,
            (Value::String(given), home, _) => home.is_some_and(|home| home != given),
            _ => true,
        };
        if moves {
            placement.replace = Some(Path::of([name]));
        }
        placement
    }

    /// The region for a generated configuration, which leaves out the provider's own.
    pub(super) fn region_to_write(&self, region: Value) -> Value {
        if region.as_str() == self.own_region() { Value::Null } else { region }
    }
}

fn stays_behind(resource: &'static Resource, argument: &str, home: &str, own: &str) -> Diagnostic {
    let detail = format!(
        "This {} lives in {home}, and the provider's region is {own}. It is still managed in \
         {home}. Set `{argument} = {home:?}` on it to keep it there, or `{argument} = {own:?}` to \
         replace it with one in {own}.",
        resource.name
    );
    Diagnostic::warning("Resource outside the provider's region", detail)
        .code(codes::configuration::OTHER_REGION)
}

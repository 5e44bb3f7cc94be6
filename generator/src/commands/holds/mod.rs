//! `schemas/holds.toml`: the types that `sync` leaves as they are, and how far behind each is.

mod shelf;

use std::cell::LazyCell;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::shelf::Shelf;
use crate::commands::comparison::{Inferred, without_schemas};
use crate::commands::stored;
use crate::load::cfn;
use crate::load::policy::Class;
use crate::outputs::prose;
use crate::support::text;
use crate::{Error, Project, Result, Sources};

const FILE: &str = "schemas/holds.toml";

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Holds {
    format: u32,
    /// By CloudFormation name.
    pub types: BTreeMap<String, Hold>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hold {
    pub reason: String,
    /// `update` made it, and ends it when the break goes away.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_update: bool,
}

impl Hold {
    /// `update` writes its reasons in markdown. A person's is text.
    pub fn reason_in_markdown(&self) -> String {
        if self.by_update { self.reason.clone() } else { prose::escape(&self.reason) }
    }
}

/// Where the newest schema of a held type waits.
pub fn waiting_path(type_name: &str) -> String {
    format!("schemas/waiting/{}", stored::file_name(type_name))
}

impl Holds {
    pub fn of(sources: &Sources) -> Result<Self> {
        let text = text::decode(FILE, sources.get(FILE).unwrap_or_default())?;
        let holds: Self = text::parse_toml(FILE, &text)?;
        if let Some(name) = holds.types.keys().find(|name| !cfn::is_type_name(name)) {
            let remedy = "give the CloudFormation name, such as \"AWS::S3::Bucket\"";
            let error = Error::new(FILE, format!("{name:?} is not a type name"), remedy);
            return Err(error.at("types").into());
        }
        Ok(holds)
    }

    /// The name under which a type is held.
    pub fn find(&self, type_name: &str) -> Option<&str> {
        self.types.keys().map(String::as_str).find(|name| name.eq_ignore_ascii_case(type_name))
    }
}

/// What there is to say of each held type, by its name.
pub fn statuses(sources: &Sources) -> Result<BTreeMap<String, String>> {
    let holds = Holds::of(sources)?;
    let bare = LazyCell::new(|| Project::from_sources(without_schemas(sources)));
    let status = |(type_name, hold): (String, Hold)| {
        let waiting = waiting_path(&type_name);
        let lag = match (stored::locate(sources, &type_name), sources.get(&waiting)) {
            (None, _) => "the project has no schema for it".into(),
            (_, None) => "`sync` has seen no newer schema".into(),
            (Some((path, _)), Some(newer)) => {
                let schemas = [sources.get(&path).unwrap_or_default(), newer];
                let bare = bare.as_ref().map_err(Clone::clone);
                match bare.and_then(|bare| lag(bare, &path, schemas)) {
                    Ok(lag) => format!("it is behind {waiting} by {lag}"),
                    Err(why) => {
                        format!("it cannot be compared with {waiting}: {}", why.0[0].message)
                    }
                }
            }
        };
        let reason = hold.reason.trim_end_matches('.').replace(char::is_control, " ");
        (type_name, format!("{reason}; {lag}"))
    };
    Ok(holds.types.into_iter().map(status).collect())
}

/// The changes from the first schema to the second, counted by class.
fn lag(bare: &Project, path: &str, schemas: [&[u8]; 2]) -> Result<String> {
    let [held, newer] = schemas.map(|schema| Inferred::alone(bare, [(path, schema)]));
    let report = newer?.changes_since(&held?);
    let counts = Class::ALL.into_iter().filter(|class| report.count(*class) > 0);
    let counts: Vec<_> = counts.map(|it| format!("{} {}", report.count(it), it.label())).collect();
    Ok(match counts.as_slice() {
        [] => "no change that users see".into(),
        [only] if only.starts_with("1 ") => format!("{only} change"),
        _ => format!("{} changes", counts.join(", ")),
    })
}

/// A line for each held type.
pub fn report(sources: &Sources) -> Result<String> {
    Ok(statuses(sources)?.iter().map(|(name, status)| format!("held {name}: {status}\n")).collect())
}

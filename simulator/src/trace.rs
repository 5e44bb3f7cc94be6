//! The calls that a provider recorded under `CCFORGE_RECORD`, and the resources that they were about.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::patch;
use crate::place::DEFAULT_REGION;

const FORMAT: u64 = 1;

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub events: Vec<Event>,
}

/// One finished call.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Event {
    #[serde(skip)]
    pub line: usize,
    #[serde(rename = "type")]
    pub type_name: String,
    pub region: String,
    pub call: Verb,
    pub identifier: Option<String>,
    /// What a create sent, or the filter of a list.
    #[serde(default)]
    pub model: Value,
    #[serde(default)]
    pub patch: Vec<Value>,
    /// What a read gave.
    #[serde(default)]
    pub properties: Value,
    /// What a list gave.
    #[serde(default)]
    pub identifiers: Vec<String>,
    outcome: Outcome,
    #[serde(default)]
    pub code: String,
    #[serde(default)]
    pub message: String,
    #[serde(default)]
    pub(crate) stage: Stage,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    Create,
    #[default]
    Read,
    Update,
    Delete,
    List,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    #[default]
    Success,
    Failure,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Stage {
    #[default]
    Call,
    Handler,
}

/// One resource, from its create or the first call about it until its delete.
#[derive(Clone, Debug)]
pub struct History<'a> {
    /// Never empty, and without lists.
    pub events: Vec<&'a Event>,
    /// An earlier history has the same identifier.
    pub(crate) is_successor: bool,
}

impl Trace {
    /// Reads JSON lines. An error starts with `file_name` and the line.
    pub fn parse(file_name: &str, text: &str) -> Result<Self> {
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let events = lines.map(|(line, text)| {
            Event::parse(line, text).map_err(|error| anyhow!("{file_name}:{line}: {error}"))
        });
        let events = events.collect::<Result<Vec<_>>>()?;
        ensure!(
            !events.is_empty(),
            "{file_name}: it holds no call; record some with CCFORGE_RECORD"
        );
        Ok(Self { events })
    }

    /// Reads what `aws cloudcontrol get-resource` prints, once or several times over.
    pub fn of_reads(file_name: &str, text: &str) -> Result<Self> {
        let wrong = || {
            format!(
                "{file_name}: this is not what `aws cloudcontrol get-resource --output json` prints"
            )
        };
        let mut events = Vec::new();
        for output in serde_json::Deserializer::from_str(text).into_iter::<Value>() {
            events.push(Event::of_read(&output.with_context(wrong)?).with_context(wrong)?);
        }
        ensure!(!events.is_empty(), wrong());
        Ok(Self { events })
    }

    /// In the order of their first calls. A create that failed has a history too.
    pub fn histories(&self) -> Vec<History<'_>> {
        let mut histories: Vec<History> = Vec::new();
        let mut latest: HashMap<_, usize> = HashMap::new();
        for event in self.events.iter().filter(|event| event.call != Verb::List) {
            let key = event.identifier.as_ref().map(|id| (&event.type_name, &event.region, id));
            let known = key.and_then(|key| latest.get(&key).copied());
            match known {
                Some(index) if event.call != Verb::Create && !histories[index].has_ended() => {
                    histories[index].events.push(event);
                }
                _ => {
                    latest.extend(key.map(|key| (key, histories.len())));
                    histories.push(History { events: vec![event], is_successor: known.is_some() });
                }
            }
        }
        histories
    }
}

impl History<'_> {
    fn has_ended(&self) -> bool {
        self.events.last().is_some_and(|event| event.call == Verb::Delete && event.succeeded())
    }
}

impl Event {
    pub fn succeeded(&self) -> bool {
        self.outcome == Outcome::Success
    }

    pub fn is_not_found(&self) -> bool {
        matches!(self.code.as_str(), "NotFound" | "ResourceNotFoundException")
    }

    /// The model that this update makes of a read. Its `test` operations are passed over.
    pub fn patched(&self, read: &Value) -> Option<Value> {
        let writes: Value =
            self.patch.iter().filter(|step| step["op"] != "test").cloned().collect();
        patch::unrestricted(read, &writes.to_string()).ok()
    }

    fn parse(line: usize, text: &str) -> Result<Self> {
        let wrong = |error| {
            anyhow!(
                "this is no call as CCFORGE_RECORD writes it ({error}); mend or delete the line"
            )
        };
        let json: Value = serde_json::from_str(text).map_err(wrong)?;
        let format = json["format"].as_u64();
        let format =
            format.context("this line has no `format`, so CCFORGE_RECORD did not write it")?;
        ensure!(format <= FORMAT, "this trace has format {format}; upgrade ccforge to read it");
        let event: Self = serde_json::from_value(json).map_err(wrong)?;
        let is_whole = match event.call {
            Verb::Create => event.model.is_object(),
            Verb::Read => event.properties.is_object() || !event.succeeded(),
            _ => true,
        };
        ensure!(is_whole, "this call lacks its `model` or `properties`; mend or delete the line");
        Ok(Self { line, ..event })
    }

    /// A resource lives in the region of its own ARN, if it shows one.
    fn of_read(output: &Value) -> Option<Self> {
        let description = &output["ResourceDescription"];
        let identifier = description["Identifier"].as_str()?;
        let properties: Value = serde_json::from_str(description["Properties"].as_str()?).ok()?;
        let arn = properties.as_object()?.get("Arn").and_then(Value::as_str).unwrap_or(identifier);
        let region = arn.strip_prefix("arn:").and_then(|rest| rest.split(':').nth(2));
        Some(Self {
            type_name: output["TypeName"].as_str()?.to_owned(),
            region: region.filter(|name| !name.is_empty()).unwrap_or(DEFAULT_REGION).to_owned(),
            identifier: Some(identifier.to_owned()),
            properties,
            ..Self::default()
        })
    }
}

/// Whether a trace has this text in place of a secret, or of a write-only value.
pub fn is_placeholder(text: &str) -> bool {
    text.starts_with("<secret-") && text.ends_with('>')
}

//! ListResources.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::call::Call;
use crate::catalog::Schema;
use crate::errors::Exception;
use crate::json::members;
use crate::options::Listing;
use crate::place::Place;
use crate::resource::Resource;
use crate::service::State;

impl State {
    /// An empty page comes before each full one. A token holds the last identifier returned, so
    /// that resources which come and go between pages make no other one go missing.
    pub fn list(&self, schema: &Schema, place: &Place, call: &Call) -> Result<Value, Exception> {
        let filter = filter(schema, call)?;
        let quirks = self.quirks(&schema.name);
        let endless = match quirks.listing {
            Listing::EndlessEmpty => Some(format!("page-{}", self.calls.len())),
            Listing::SameToken => Some("again".to_owned()),
            _ => None,
        };
        let mut output = json!({ "TypeName": schema.name, "ResourceDescriptions": [] });
        if let Some(token) = endless {
            output["NextToken"] = token.into();
            return Ok(output);
        }
        let (is_full, after) = match call.text("NextToken").map(|token| token.split_once(':')) {
            None => (false, ""),
            Some(Some(("empty", after))) => (false, after),
            Some(Some(("full", after))) => (true, after),
            Some(_) => return Err(invalid("The NextToken is not valid")),
        };
        let home = self.home(schema, place);
        let is_seen = |place: &Place| {
            *place == home || (quirks.lists_every_region && place.account == home.account)
        };
        let seen = self.store.all(&schema.name).filter(|(address, _)| is_seen(&address.place));
        let seen: BTreeMap<_, _> =
            seen.map(|(address, resource)| (address.identifier.as_str(), resource)).collect();
        let mut left = seen.into_iter().filter(|(identifier, resource)| {
            !quirks.is_hidden && *identifier > after && selects(schema, &filter, resource)
        });
        let page: Vec<_> =
            left.by_ref().take(if is_full { self.options.page_size.max(1) } else { 0 }).collect();
        output["ResourceDescriptions"] =
            page.iter().map(|(id, it)| self.describe(schema, id, it)).collect();
        if left.next().is_some() {
            output["NextToken"] = match page.last() {
                Some((last, _)) => format!("empty:{last}").into(),
                None => format!("full:{after}").into(),
            };
        }
        Ok(output)
    }

    /// Only the primary identifier is sure to be in a list.
    fn describe(&self, schema: &Schema, identifier: &str, resource: &Resource) -> Value {
        let mut properties = match &self.quirks(&schema.name).listing {
            Listing::Whole => self.report(schema, resource),
            Listing::With(names) => {
                let read = self.report(schema, resource);
                names.iter().filter_map(|name| Some((name, read.get(name)?.clone()))).collect()
            }
            _ => json!({}),
        };
        for part in &schema.identifier {
            part.set(&mut properties, part.value(&resource.model).cloned().unwrap_or_default());
        }
        json!({ "Identifier": identifier, "Properties": properties.to_string() })
    }
}

fn filter(schema: &Schema, call: &Call) -> Result<Value, Exception> {
    let filter =
        if call.text("ResourceModel").is_some() { call.model("ResourceModel")? } else { json!({}) };
    match schema.list_validator().and_then(|validator| validator.violations(&filter).pop()) {
        Some(violation) => Err(invalid(&format!(
            "Missing or invalid ResourceModel property in {} list handler request input. {}",
            schema.name, violation.message
        ))),
        None => Ok(filter),
    }
}

fn invalid(message: &str) -> Exception {
    Exception::new("InvalidRequestException", message)
}

/// A key that is no property of the type means something to the real handler only.
fn selects(schema: &Schema, filter: &Value, resource: &Resource) -> bool {
    members(filter).all(|(key, value)| {
        schema.document["properties"].get(key).is_none() || resource.model[key] == *value
    })
}

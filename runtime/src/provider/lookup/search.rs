//! Listing a type, and keeping the resources that meet some criteria.

use ccforge_constraints::codes;
use tokio::task::JoinSet;

use super::criteria::Criteria;
use crate::cloud_control::{Client, Code, Failure, Live, Stop};
use crate::diagnostic::{Diagnostic, Path, Severity};
use crate::engine;
use crate::provider::lifecycle::Subject;
use crate::provider::lifecycle::identifier::{address, split};
use crate::provider::{Answer, check};
use crate::schema::{Listing, Presence, Resource, Type};
use crate::value::{Members, Number, Value};

/// Terraform runs ten lookups at once, and they all share the account's rate of calls.
const CONCURRENT_READS: usize = 8;

pub struct Search {
    resource: &'static Resource,
    listing: &'static Listing,
    arguments: Value,
    criteria: Criteria,
}

/// What a search came to.
#[derive(Default)]
pub struct Found {
    /// In the order of the listing.
    pub matches: Vec<Match>,
    /// The error of each read that was denied. Any of those resources may match too.
    denied: Vec<Diagnostic>,
}

pub struct Match {
    pub id: String,
    /// None where the listing was enough.
    pub read: Option<Live>,
}

/// How much of a search's result its caller needs.
#[derive(Clone, Copy)]
pub struct Needs {
    pub limit: usize,
    /// Each match is to be read.
    pub reads: bool,
}

impl Needs {
    pub const ALL_IDS: Self = Self { limit: usize::MAX, reads: false };
}

impl Search {
    /// For a plural data source or a list resource, which has the list handler's arguments.
    pub fn of_many(
        resource: &'static Resource,
        listing: &'static Listing,
        config: &Value,
    ) -> Result<Self, Vec<Diagnostic>> {
        refuse(check::listing(resource, listing, config))?;
        let criteria = match resource.own.criteria {
            Some(name) => Criteria::parse(resource, name, config.get(name).members())?,
            None => Criteria::default(),
        };
        Ok(Self { resource, listing, arguments: config.clone(), criteria })
    }

    /// For a singular data source, unless it has an id. Its `match` gives those arguments too.
    pub fn of_one(
        resource: &'static Resource,
        config: &Value,
    ) -> Result<Option<Self>, Vec<Diagnostic>> {
        let Some((name, listing)) = resource.own.criteria.zip(resource.listing.as_ref()) else {
            return Ok(None);
        };
        let entries = match (config.get("id"), config.get(name)) {
            (Value::Null, Value::Null) | (Value::String(_), Value::Object(_)) => {
                let detail = format!("Set either `id` or `{name}`.");
                return Err(vec![Diagnostic::error("Invalid combination of attributes", detail)]);
            }
            (_, Value::Object(entries)) => entries,
            _ => return Ok(None),
        };
        let given = listing.arguments.attributes.iter().filter_map(|attribute| {
            Some((attribute.name.to_owned(), typed(attribute.ty, entries.get(attribute.name)?)?))
        });
        let arguments = Value::Object(given.collect::<Members>());
        // A required argument names the parent, which a read may leave out or spell another way.
        let is_parent = |key: &str| {
            let argument = listing.arguments.attribute(key);
            !arguments.get(key).is_null()
                && argument.is_some_and(|it| it.presence == Presence::Required)
        };
        let criteria =
            Criteria::parse(resource, name, entries.iter().filter(|(key, _)| !is_parent(key)))?;
        let mut found = check::listing(resource, listing, &arguments);
        for finding in &mut found {
            finding.path = Path::of([name]);
            finding.detail = format!(
                "The entries of `{name}` are also the arguments for listing {}, of which {}",
                resource.type_name, finding.detail
            );
        }
        refuse(found)?;
        Ok(Some(Self { resource, listing, arguments, criteria }))
    }

    /// A resource is read only if the listing leaves open whether it matches, or whether it lives
    /// in the client's region.
    pub async fn run(&self, client: &Client, needs: Needs, stop: &Stop) -> Answer<Found> {
        let resource = self.resource;
        let mut listed = self.list(client, needs.limit).await?.into_iter().enumerate();
        let (mut matches, mut denied, mut reads) = (Vec::new(), Vec::new(), JoinSet::new());
        loop {
            while reads.len() < CONCURRENT_READS
                && matches.len() + reads.len() < needs.limit
                && let Some((position, live)) = listed.next()
            {
                let (verdict, id) = (self.judge(&live.identifier, &live), live.identifier);
                match verdict {
                    Some(false) => {}
                    Some(true) if !needs.reads && !self.listing.spans_regions => {
                        matches.push((position, Match { id, read: None }));
                    }
                    _ => {
                        let client = client.clone();
                        reads.spawn(async move {
                            let read = client.get(&address(resource, &id, &Value::Null)).await;
                            (position, verdict, id, read)
                        });
                    }
                }
            }
            let Some(finished) = reads.join_next().await else { break };
            let (position, verdict, id, read) = finished.map_err(|_| Diagnostic::interrupted())?;
            let explain = |failure: &Failure| {
                Subject::named(resource, Some(id.as_str())).explain("read", failure)
            };
            match read {
                _ if stop.is_asked() => return Err(Diagnostic::interrupted()),
                Ok(Some(live)) if verdict.or_else(|| self.judge(&id, &live)) == Some(true) => {
                    matches.push((position, Match { id, read: Some(live) }));
                }
                // It does not match, or it has gone since.
                Ok(_) => {}
                // The list gave a resource that only another region's endpoint can read.
                Err(failure) if failure.code == Code::Redirected => {}
                Err(failure) if failure.code == Code::AccessDenied => {
                    denied.push(explain(&failure))
                }
                Err(failure) => return Err(explain(&failure)),
            }
        }
        matches.sort_by_key(|(position, _)| *position);
        Ok(Found { matches: matches.into_iter().map(|(_, each)| each).collect(), denied })
    }

    async fn list(&self, client: &Client, limit: usize) -> Answer<Vec<Live>> {
        let model = engine::to_document(self.listing.arguments, &self.arguments);
        let has_arguments = model.as_object().is_some_and(|members| !members.is_empty());
        let model = if has_arguments { Some(&model) } else { None };
        let keeps_all = self.criteria.is_empty() && !self.listing.spans_regions;
        let limit = if keeps_all { limit } else { usize::MAX };
        let listed = client.list_live(model, limit).await;
        listed.map_err(|failure| Subject::named(self.resource, None).explain("list", &failure))
    }

    /// Judges the reported attributes, with the id and the parts that it is made of.
    fn judge(&self, id: &str, live: &Live) -> Option<bool> {
        let resource = self.resource;
        let mut value = match engine::from_document(resource.shape, &live.properties) {
            Value::Null => Value::Object(Default::default()),
            value => value,
        };
        for (part, text) in resource.identifier.iter().zip(split(resource, id).unwrap_or_default())
        {
            let [name] = part.path else { continue };
            let is_text =
                resource.shape.attribute(name).is_some_and(|it| matches!(it.ty, Type::String(_)));
            if is_text && value.get(name).is_null() {
                value.set(name, Value::String(text));
            }
        }
        value.set("id", id.into());
        self.criteria.judge(&value)
    }
}

impl Found {
    /// An error that says how many reads were denied, and what follows from that.
    pub fn denial(&self, consequence: &str) -> Option<Diagnostic> {
        let first = self.denied.iter().min_by_key(|error| &error.detail)?;
        let detail = format!(
            "The provider may not read {} of the listed resources, so {consequence}. One read \
             failed with {}",
            self.denied.len(),
            first.detail
        );
        Some(Diagnostic::error(&first.summary, detail).code(codes::configuration::LOOKUP_DENIED))
    }

    /// The matches, unless some may be missing.
    pub fn all(self) -> Answer<Vec<Match>> {
        match self.denial("the results could be incomplete") {
            Some(error) => Err(error),
            None => Ok(self.matches),
        }
    }
}

fn refuse(mut found: Vec<Diagnostic>) -> Result<(), Vec<Diagnostic>> {
    found.retain(|finding| finding.severity == Severity::Error);
    if found.is_empty() { Ok(()) } else { Err(found) }
}

/// An entry of `match` as a value of this type.
fn typed(ty: Type, entry: &Value) -> Option<Value> {
    let Value::String(text) = entry else { return Some(entry.clone()) };
    match ty {
        Type::String(_) | Type::Json(_) => Some(entry.clone()),
        Type::Bool => text.parse().ok().map(Value::Bool),
        Type::Integer(_) | Type::Number(_) => Number::parse(text).map(Value::Number),
        Type::List(element, ..) | Type::Set(element, _) => {
            Some(Value::List(vec![typed(*element, entry)?]))
        }
        _ => None,
    }
}

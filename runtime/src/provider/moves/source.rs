//! The resource that a `moved` block starts from, as its provider stored it.

use ccforge_constraints::moves;
use serde_json::Value as Json;

use super::GENERIC_TYPE;
use crate::protocol::{MoveRequest, RawState};
use crate::provider::identity::{self, ACCOUNT, REGION};
use crate::provider::wire::parse;
use crate::provider::{Answer, region};
use crate::schema::{Move, Resource};

pub struct Source<'a> {
    /// Its type in Terraform.
    pub name: &'a str,
    pub attributes: Json,
    /// Null where its provider, or Terraform, keeps none.
    identity: Json,
}

impl<'a> Source<'a> {
    pub fn of(request: &'a MoveRequest) -> Answer<Self> {
        let json = |stored: &Option<RawState>| match stored {
            Some(RawState { json }) if !json.is_empty() => parse(json),
            _ => Ok(Json::Null),
        };
        let (attributes, identity) = (json(&request.source)?, json(&request.source_identity)?);
        Ok(Self { name: &request.source_type_name, attributes, identity })
    }

    /// The CloudFormation type that it manages, if it is the generic resource.
    pub fn generic_type(&self) -> Option<&str> {
        if self.name == GENERIC_TYPE { self.attributes["type_name"].as_str() } else { None }
    }

    /// The type's moves that start from the same classic type.
    pub fn entries(&self, resource: &Resource) -> impl Iterator<Item = &'static Move> {
        resource.moves.iter().filter(|entry| entry.from == self.name)
    }

    /// The first of those that fits, with the parts of the identifier that it gives.
    pub fn fit(&self, resource: &Resource) -> Option<(&'static Move, Vec<String>)> {
        self.entries(resource).find_map(|entry| {
            Some((entry, moves::identifier(entry.identifier, entry.when, &self.attributes)?))
        })
    }

    /// The region and the account, where the identity has the form of this type's.
    pub fn place_in_identity(&self, resource: &Resource) -> (Option<&str>, Option<&str>) {
        let scope = |name: &str| {
            let name = identity::scope(resource).find(|each| *each == name)?;
            self.identity[name].as_str()
        };
        (scope(REGION), scope(ACCOUNT))
    }

    /// Before its version 6, the classic provider shows the region only in an ARN.
    pub fn region(&self) -> Option<&str> {
        let in_arn = self.attributes["arn"].as_str().and_then(|arn| arn.split(':').nth(3));
        let named = [&self.attributes, &self.identity].map(|it| it[REGION].as_str());
        [in_arn].into_iter().chain(named).flatten().find(|text| region::is_region(text))
    }

    /// The ARN comes last, since a subscription's names the account of its topic.
    pub fn account(&self) -> Option<&str> {
        let named = [&self.identity[ACCOUNT], &self.attributes["owner_id"]];
        let named = named.into_iter().filter_map(Json::as_str).find(|text| is_account(text));
        named.or_else(|| account_in(self.attributes["arn"].as_str()?))
    }
}

/// The account that the ARNs among these texts name, if they agree.
pub fn account_of_all<'a>(texts: &[&'a str]) -> Option<&'a str> {
    let mut accounts = texts.iter().filter_map(|text| account_in(text));
    let first = accounts.next()?;
    accounts.all(|other| other == first).then_some(first)
}

fn account_in(arn: &str) -> Option<&str> {
    arn.strip_prefix("arn:")?.split(':').nth(3).filter(|field| is_account(field))
}

fn is_account(text: &str) -> bool {
    text.len() == 12 && text.bytes().all(|byte| byte.is_ascii_digit())
}

//! Chooses the members of an object, so that its rules hold.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Mention;
use super::synthesis::{Slot, Synthesis};
use crate::model::{Attribute, Branch, JsonCause, Presence, Rule, Shape, Type};

/// How deep objects nest at most, far below what would exhaust the stack.
const MAX_DEPTH: usize = 64;

/// How many repairs in a row may be tried on one object.
const MAX_REPAIRS: usize = 8;

/// Values by attribute name.
type Members<'a> = BTreeMap<&'a str, Value>;

/// An object that is being built.
#[derive(Clone, Copy)]
struct Site<'a> {
    shape: &'a Shape,
    /// The property that holds it.
    property: &'a str,
    variant: usize,
}

pub fn is_worth_setting(attribute: &Attribute) -> bool {
    attribute.presence == Presence::Optional && !attribute.deprecated
}

impl<'a> Synthesis<'a> {
    pub fn object(
        &mut self,
        shape: &'a Shape,
        holder: Option<&'a Attribute>,
        variant: usize,
    ) -> Option<Value> {
        // A recursive shape may appear inside itself once, after which another branch must end it.
        if self.open.iter().filter(|&&open| open == shape.name).count() > 1
            || self.open.len() > MAX_DEPTH
        {
            return None;
        }
        let site = Site { shape, property: holder.map_or("", |holder| &holder.property), variant };
        self.open.push(&shape.name);
        let is_required = holder.is_some_and(|holder| holder.presence == Presence::Required);
        let members = self.members(site, is_required);
        self.open.pop();
        let spelt = members?
            .into_iter()
            .filter_map(|(name, value)| Some((shape.attribute(name)?.property.clone(), value)));
        Some(Value::Object(spelt.collect()))
    }

    fn members(&mut self, site: Site<'a>, required: bool) -> Option<Members<'a>> {
        let Shape { attributes, rules, .. } = site.shape;
        let mut members = Members::new();
        for attribute in attributes.iter().filter(|it| it.presence == Presence::Required) {
            if self.set(site, &mut members, &attribute.name).is_none() && !self.lenient {
                return None;
            }
        }
        // Where branches give a member different types, the model keeps only their union, and the
        // member's value is of the first. So the first branch is the one that is known to fit.
        if attributes.iter().any(|it| matches!(it.ty, Type::Json(_, JsonCause::Union))) {
            let first_branches = rules.iter().filter_map(|rule| rule.branches().first());
            for branch in first_branches.filter(|branch| !branch.values.is_empty()) {
                members = self.following(site, &members, branch).unwrap_or(members);
            }
        }
        if let Some(repaired) = self.repaired(site, &members, MAX_REPAIRS) {
            members = repaired;
        } else if !self.lenient {
            return None;
        }
        for attribute in attributes.iter().filter(|it| it.presence == Presence::Optional) {
            if !members.contains_key(attribute.name.as_str())
                && self.extras.wants(attribute, self.open.len() - 1)
            {
                self.try_adding(site, &mut members, attribute);
            }
        }
        // A required object is seldom meant to be empty, whatever its schema allows.
        for attribute in attributes.iter().filter(|attribute| is_worth_setting(attribute)) {
            if required && members.is_empty() {
                self.try_adding(site, &mut members, attribute);
            }
        }
        Some(members)
    }

    fn set(&mut self, site: Site<'a>, members: &mut Members<'a>, name: &str) -> Option<()> {
        if !members.contains_key(name) {
            let attribute =
                site.shape.attribute(name).filter(|it| it.presence != Presence::ReadOnly)?;
            let mention = Mention { owner: self.resource, parent: site.property, attribute };
            let variant = site.variant + self.extras.lead(attribute);
            members.insert(&attribute.name, self.value(&attribute.ty, Slot { mention, variant })?);
        }
        Some(())
    }

    /// Adds the attribute and those that it needs, unless that breaks a rule.
    fn try_adding(&mut self, site: Site<'a>, members: &mut Members<'a>, attribute: &'a Attribute) {
        if site.shape.rules.is_empty() {
            self.set(site, members, &attribute.name);
            return;
        }
        // Most rules ask only whether a member is set, so a stand-in saves building its value.
        let mut more = members.clone();
        more.insert(&attribute.name, Value::Null);
        let by_presence = |rule: &&Rule| {
            !matches!(rule, Rule::Needs(..))
                && rule.branches().iter().all(|it| it.values.is_empty())
        };
        if !site.shape.rules.iter().filter(by_presence).all(|rule| holds(rule, &more)) {
            return;
        }
        more.remove(attribute.name.as_str());
        if self.set(site, &mut more, &attribute.name).is_some()
            && let Some(more) = self.repaired(site, &more, 1)
        {
            *members = more;
        }
    }

    /// The members with what it takes for every rule to hold, by backtracking.
    fn repaired(
        &mut self,
        site: Site<'a>,
        members: &Members<'a>,
        repairs: usize,
    ) -> Option<Members<'a>> {
        let Some(broken) = site.shape.rules.iter().find(|rule| !holds(rule, members)) else {
            return Some(members.clone());
        };
        let repairs = repairs.checked_sub(1)?;
        let needing = |names: &[String]| Branch { required: names.into(), ..Branch::default() };
        let setting = |name| needing(std::slice::from_ref(name));
        let mut options: Vec<Branch> = match broken {
            Rule::ExactlyOne(branches) | Rule::AtLeastOne(branches) => {
                // Where too many branches hold, setting what one of them forbids rules it out.
                let holding = branches.iter().filter(|branch| fits(branch, members));
                let forbidden = holding.flat_map(|branch| &branch.forbidden);
                branches.iter().cloned().chain(forbidden.map(setting)).collect()
            }
            Rule::Needs(_, needed) => vec![needing(needed)],
            Rule::MinMembers(_) => {
                site.shape.attributes.iter().map(|it| setting(&it.name)).collect()
            }
            Rule::MaxMembers(_) => Vec::new(),
        };
        // Variants take turns at the branches, so that between them they show more of the schema.
        let branch_count = broken.branches().len();
        options[..branch_count].rotate_left(site.variant.checked_rem(branch_count).unwrap_or(0));
        options.iter().find_map(|option| {
            let changed = self.following(site, members, option).filter(|it| it != members)?;
            self.repaired(site, &changed, repairs)
        })
    }

    fn following(
        &mut self,
        site: Site<'a>,
        members: &Members<'a>,
        branch: &Branch,
    ) -> Option<Members<'a>> {
        self.step()?;
        if branch.forbidden.iter().any(|name| members.contains_key(name.as_str())) {
            return None;
        }
        let mut members = members.clone();
        for (name, allowed) in &branch.values {
            let attribute = site.shape.attribute(name)?;
            let is_allowed = members.get(name.as_str()).is_some_and(|it| allowed.contains(it));
            if attribute.presence != Presence::ReadOnly && !is_allowed {
                members.insert(&attribute.name, allowed.first()?.clone());
            }
        }
        for name in &branch.required {
            self.set(site, &mut members, name)?;
        }
        Some(members)
    }
}

fn holds(rule: &Rule, members: &Members) -> bool {
    let is_set = |name: &String| members.contains_key(name.as_str());
    let fitting = rule.branches().iter().filter(|branch| fits(branch, members)).count();
    match rule {
        Rule::ExactlyOne(_) => fitting == 1,
        Rule::AtLeastOne(_) => fitting >= 1,
        Rule::Needs(name, needed) => !is_set(name) || needed.iter().all(is_set),
        Rule::MinMembers(least) => members.len() as u64 >= *least,
        Rule::MaxMembers(most) => members.len() as u64 <= *most,
    }
}

fn fits(branch: &Branch, members: &Members) -> bool {
    let get = |name: &String| members.get(name.as_str());
    let is_allowed =
        |(name, allowed): &(_, Vec<_>)| get(name).is_none_or(|it| allowed.contains(it));
    branch.required.iter().all(|name| get(name).is_some())
        && branch.forbidden.iter().all(|name| get(name).is_none())
        && branch.values.iter().all(is_allowed)
}

//! The `explain` command: each inferred fact and the reason for it.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{anyhow, bail};

use crate::Project;
use crate::commands::stdout;
use crate::model::{
    Branch, Check, DefaultValue, Fact, Order, Place, Presence, Provider, Reasons, Replace,
    Resource, Rule, Supplier, Type,
};
use crate::support::{names, pointer};

/// Show each flag of a resource or an attribute, and the reason for it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ccforge explain awscc_s3_bucket\n  \
                        ccforge explain AWS::EC2::VPC tags.key")]
pub struct Args {
    /// The type's name in Terraform or in CloudFormation
    #[arg(value_name = "TYPE")]
    resource: String,
    /// An attribute, as `rules.name`, `Rules.Name` or `/properties/Rules/*/Name`
    attribute: Option<String>,
}

impl Args {
    pub fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        let provider = Project::open(root)?.infer()?;
        stdout::print(&explain(&provider, &self.resource, self.attribute.as_deref())?)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Explains a resource and its top-level attributes, or one attribute and its members.
fn explain(provider: &Provider, name: &str, attribute: Option<&str>) -> anyhow::Result<String> {
    let resource = find_resource(provider, name)?;
    let places = resource.places();
    let chosen = attribute.map(|path| find_place(resource, &places, path)).transpose()?;
    let parent = chosen.map(|place| place.path.as_str());
    let members = places.iter().filter(|p| p.path.rsplit_once('.').map(|(up, _)| up) == parent);
    let mut sections = Vec::from_iter(chosen.is_none().then(|| resource_section(resource)));
    sections.extend(chosen.into_iter().chain(members).map(|p| place_section(resource, &places, p)));
    Ok(sections.join("\n"))
}

fn find_resource<'a>(provider: &'a Provider, name: &str) -> anyhow::Result<&'a Resource> {
    let by_other_name = |resource: &&Resource| {
        resource.stem == name || resource.listing.as_ref().is_some_and(|l| l.plural_name == name)
    };
    if let Some(resource) =
        provider.resource(name).or(provider.resources.iter().find(by_other_name))
    {
        return Ok(resource);
    }
    let as_stem = |type_name| format!("{}_{}", provider.name, names::stem(type_name));
    let skipped = (provider.skipped.iter())
        .find(|each| each.type_name.eq_ignore_ascii_case(name) || as_stem(&each.type_name) == name);
    if let Some(skipped) = skipped {
        bail!("{} is not a resource, because {}", skipped.type_name, skipped.reason);
    }
    let known =
        provider.resources.iter().flat_map(|resource| [&resource.name, &resource.type_name]);
    let help = suggestion(name, known).unwrap_or("add its schema with `ccforge sync`".into());
    bail!("there is no type {name} in schemas/types/\n  help: {help}")
}

fn find_place<'p, 'a>(
    resource: &Resource,
    places: &'p [Place<'a>],
    path: &str,
) -> anyhow::Result<&'p Place<'a>> {
    let steps = path.split(['.', '/']).filter(|step| !["", "*"].contains(step));
    let properties = pointer::properties(path).unwrap_or_else(|| steps.map(String::from).collect());
    let by_pointer =
        |place: &&Place| pointer::properties(&place.pointer).as_ref() == Some(&properties);
    let found = places.iter().find(|place| place.path == path).or(places.iter().find(by_pointer));
    found.ok_or_else(|| {
        let help = suggestion(path, places.iter().map(|place| &place.path))
            .unwrap_or(format!("`ccforge explain {}` lists its attributes", resource.name));
        anyhow!(
            "{} has no attribute {path} that comes from its schema\n  help: {help}",
            resource.name
        )
    })
}

fn suggestion<'a>(wanted: &str, known: impl Iterator<Item = &'a String>) -> Option<String> {
    let scored = known.map(|name| (strsim::normalized_damerau_levenshtein(wanted, name), name));
    let (score, name) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score > 0.75).then(|| format!("did you mean {name}?"))
}

/// A heading, and under it one line for each fact.
struct Section(String);

impl Section {
    fn add(&mut self, label: &str, value: impl AsRef<str>, reason: Option<&str>) {
        let because = reason.map(|reason| format!(", because {reason}")).unwrap_or_default();
        self.0 += &format!("  {label:<12}{}{because}\n", value.as_ref());
    }
}

fn reason(reasons: &Reasons, fact: Fact) -> Option<&str> {
    reasons.get(&fact).map(|reason| &**reason)
}

fn resource_section(resource: &Resource) -> String {
    let why = |fact| reason(&resource.reasons, fact);
    let mut section = Section(format!("{} ({})\n", resource.name, resource.type_name));
    section.add("schema", &resource.file, None);
    if why(Fact::Name).is_some() {
        section.add("name", &resource.name, why(Fact::Name));
    }
    match resource.updatable() {
        true => section.add("updates", "in place", Some("the type has an update handler")),
        false => section.add("updates", "none", Some("the type has no update handler")),
    }
    match &resource.listing {
        Some(listing) => {
            let reason = why(Fact::PluralName).or(Some("the type has a list handler"));
            section.add("listed by", &listing.plural_name, reason)
        }
        None => section.add("listed by", "nothing", Some("the type has no list handler")),
    }
    section.add("scope", if resource.global { "global" } else { "regional" }, why(Fact::Global));
    let tags = resource
        .tags
        .as_ref()
        .map(|tags| format!("{} (all in {})", tags.path.join("."), tags.all_name));
    section.add("tags", tags.as_deref().unwrap_or("none"), why(Fact::Tags));
    if let Some(depth) = resource.cut_depth {
        section.add("cut", format!("JSON strings below level {depth}"), why(Fact::Cut));
    }
    let parts: Vec<_> = resource.identifier.iter().map(|part| part.path.join(".")).collect();
    section.add("id", parts.join("|"), Some("that is the schema's primary identifier"));
    for rule in &resource.root_shape().rules {
        section.add("rule", rule_text(rule), None);
    }
    for warning in &resource.warnings {
        section.add("warning", format!("{}: {}", warning.pointer, warning.message), None);
    }
    section.0
}

fn place_section(resource: &Resource, places: &[Place], place: &Place) -> String {
    let attribute = place.attribute;
    let why = |fact| reason(&attribute.reasons, fact);
    let mut section = Section(format!("{} ({})\n", place.path, place.pointer));
    section.add("name", &attribute.name, why(Fact::Name));
    let json = if matches!(attribute.ty.leaf(), Type::Json(..)) { " of JSON" } else { "" };
    section.add("type", format!("{}{json}", attribute.ty.terraform()), why(Fact::Type));
    if let Some(reason) = why(Fact::Ordering) {
        let ordered = matches!(attribute.ty, Type::List(_, Order::Ordered, _));
        section.add("order", if ordered { "matters" } else { "does not matter" }, Some(reason));
    }
    for part in resource.identifier.iter().filter(|part| part.path.join(".") == place.path) {
        let supplier = match part.supplier {
            Supplier::Service => "assigned by the service",
            Supplier::Caller | Supplier::Presumed => "supplied by the caller",
            Supplier::Either => "may be left out",
            Supplier::Unverified => "may be left out, unverified",
        };
        section.add(
            "identifier",
            format!("{supplier} (rule {})", part.rule as u8),
            Some(&part.reason),
        );
    }
    add_flags(&mut section, places, place);
    let types = std::iter::successors(Some(&attribute.ty), |ty| ty.element());
    for (label, ty) in ["checks", "each"].into_iter().chain(std::iter::repeat("each")).zip(types) {
        if !ty.checks().is_empty() {
            section.add(label, checks_text(ty.checks()), why(Fact::Checks));
        }
    }
    for rule in attribute.ty.nested_shape().iter().flat_map(|name| &resource.shape(name).rules) {
        section.add("rule", rule_text(rule), None);
    }
    if let Some(transform) = &attribute.transform {
        section.add("compared by", transform, why(Fact::Transform));
    }
    for reference in &attribute.references {
        let target = format!("{}.{}", reference.resource, reference.attribute);
        section.add("refers to", target, why(Fact::Reference));
    }
    if let Some(note) = &attribute.note {
        section.add("note", format!("{note:?}"), why(Fact::Note));
    }
    section.0
}

fn add_flags(section: &mut Section, places: &[Place], place: &Place) {
    let attribute = place.attribute;
    // A flag that is inherited is explained by the nearest attribute that has it of its own.
    let why = |fact, has: &dyn Fn(&Place) -> bool| {
        let is_parent =
            |p: &&Place| place.path.strip_prefix(&p.path).is_some_and(|r| r.starts_with('.'));
        let source =
            std::iter::once(place).chain(places.iter().rev().filter(is_parent)).find(|p| has(p))?;
        let reason = reason(&source.attribute.reasons, fact)?;
        Some(if source.path == place.path {
            reason.into()
        } else {
            format!("it is inside {}, and {reason}", source.path)
        })
    };
    let presence = match place.presence {
        Presence::Required => "Required",
        Presence::Optional => "Optional + Computed",
        Presence::ReadOnly => "Computed (read-only)",
    };
    section.add(
        "presence",
        presence,
        why(Fact::Presence, &|p| p.attribute.presence == place.presence).as_deref(),
    );
    if let Some(reason) = why(Fact::Replace, &|p| p.attribute.replace == place.replace) {
        let replace = match place.replace {
            Replace::Always => "forces replacement (RequiresReplace)",
            Replace::Sometimes => "updates in place with a warning",
            Replace::Never => "updates in place",
        };
        section.add("change", replace, Some(&reason));
    }
    if let Some(reason) = reason(&attribute.reasons, Fact::Default) {
        let default = match &attribute.default {
            Some(DefaultValue::Shown(value)) => format!("{value}, planned but not sent"),
            Some(DefaultValue::Sent(value)) => format!("{value}, planned and sent"),
            None => "none".into(),
        };
        section.add("default", default, Some(reason));
    }
    let own = |p: &Place| p.path == place.path;
    for (label, value, reason) in [
        (
            "write-only",
            place.write_only,
            why(Fact::WriteOnly, &|p| p.attribute.write_only == place.write_only),
        ),
        ("sensitive", attribute.sensitive, why(Fact::Sensitive, &own)),
        ("deprecated", attribute.deprecated, why(Fact::Deprecated, &own)),
        ("volatile", attribute.changes_on_update, why(Fact::ChangesOnUpdate, &own)),
    ] {
        if reason.is_some() {
            section.add(label, if value { "yes" } else { "no" }, reason.as_deref());
        }
    }
}

fn checks_text(checks: &[Check]) -> String {
    let text = |check: &Check| match check {
        Check::Enum(values) => format!("one of {values:?}"),
        Check::NumberEnum(values) => format!("one of {values:?}"),
        Check::Pattern(pattern) => format!("matches /{pattern}/"),
        Check::KeyPattern(pattern) => format!("keys match /{pattern}/"),
        Check::MinSize(size) => format!("length >= {size}"),
        Check::MaxSize(size) => format!("length <= {size}"),
        Check::Minimum(limit) => format!(">= {limit}"),
        Check::Maximum(limit) => format!("<= {limit}"),
        Check::Above(limit) => format!("> {limit}"),
        Check::Below(limit) => format!("< {limit}"),
        Check::MultipleOf(step) => format!("a multiple of {step}"),
        Check::Unique => "no duplicates".into(),
        Check::AnyOf(groups) => groups
            .iter()
            .map(|group| format!("({})", checks_text(group)))
            .collect::<Vec<_>>()
            .join(" or "),
    };
    checks.iter().map(text).collect::<Vec<_>>().join(", ")
}

fn rule_text(rule: &Rule) -> String {
    let branch = |branch: &Branch| {
        let forbidden = branch.forbidden.iter().map(|name| format!("no {name}"));
        let values = (branch.values.iter())
            .map(|(name, values)| format!("{name} in {}", serde_json::Value::from(values.clone())));
        let terms: Vec<_> =
            branch.required.iter().cloned().chain(forbidden).chain(values).collect();
        format!("({})", terms.join(", "))
    };
    let branches = |branches: &[Branch]| branches.iter().map(branch).collect::<Vec<_>>().join(" ");
    match rule {
        Rule::ExactlyOne(all) => format!("exactly one of {}", branches(all)),
        Rule::AtLeastOne(all) => format!("at least one of {}", branches(all)),
        Rule::Needs(member, needed) => format!("{member} needs {}", needed.join(", ")),
        Rule::MinMembers(count) => format!("at least {count} members set"),
        Rule::MaxMembers(count) => format!("at most {count} members set"),
    }
}

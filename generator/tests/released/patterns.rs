//! Every public struct and enum of the generator as dddc436 released it, taken apart exhaustively.
//! A field or a variant that is added, removed or retyped stops this from compiling.

#![expect(dead_code, reason = "compiling is the test")]

use std::collections::BTreeMap;
use std::path::PathBuf;

use ccforge::cli::{Cli, Command};
use ccforge::config::*;
use ccforge::model::*;
use ccforge::overrides::*;
use ccforge::{Error, Errors, Output, Sources};
use serde_json::Value;
use toml::Spanned;

fn cli(it: Cli) {
    let Cli { dir, command } = it;
    let _: PathBuf = dir;
    let _: Command = command;
}

fn command(it: Command) {
    match it {
        Command::Generate(_)
        | Command::Docs(_)
        | Command::Explain(_)
        | Command::Sync(_)
        | Command::Diff(_)
        | Command::Lint(_)
        | Command::Init(_)
        | Command::Completions(_) => {}
    }
}

fn config(it: Config) {
    let Config { format, provider, types, runtime } = it;
    let _: Option<u32> = format;
    let _: ProviderConfig = provider;
    let _: TypesConfig = types;
    let _: RuntimeSource = runtime;
}

fn provider_config(it: ProviderConfig) {
    let ProviderConfig { name, source, version } = it;
    let _: String = name;
    let _: Option<String> = source;
    let _: String = version;
}

fn types_config(it: TypesConfig) {
    let TypesConfig { include, exclude } = it;
    let _: Vec<String> = include;
    let _: Vec<String> = exclude;
}

fn runtime_source(it: RuntimeSource) {
    match it {
        RuntimeSource::Bundled
        | RuntimeSource::Path(_)
        | RuntimeSource::Git(_)
        | RuntimeSource::Version(_) => {}
    }
}

fn error(it: Error) {
    let Error { file, place, message, remedy } = it;
    let _: String = file;
    let _: Option<String> = place;
    let _: String = message;
    let _: String = remedy;
}

fn overrides_file(it: OverridesFile) {
    let OverridesFile { format, baseline, resource, property } = it;
    let _: Option<u32> = format;
    let _: bool = baseline;
    let _: Vec<Spanned<ResourceOverride>> = resource;
    let _: Vec<Spanned<PropertyOverride>> = property;
}

fn resource_override(it: ResourceOverride) {
    let ResourceOverride { type_name, plural_name, global, note, reason } = it;
    let _: String = type_name;
    let _: Option<String> = plural_name;
    let _: Option<bool> = global;
    let _: Option<String> = note;
    let _: String = reason;
}

fn property_override(it: PropertyOverride) {
    let PropertyOverride {
        type_name,
        pointer,
        identifier,
        default,
        no_default,
        presence,
        replace,
        write_only,
        sensitive,
        deprecated,
        name,
        ordering,
        changes_on_update,
        pattern,
        transform,
        note,
        reference,
        reason,
    } = it;
    let _: String = type_name;
    let _: String = pointer;
    let _: Option<IdentifierSource> = identifier;
    let _: Option<Value> = default;
    let _: Option<bool> = no_default;
    let _: Option<Presence> = presence;
    let _: Option<Replace> = replace;
    let _: Option<bool> = write_only;
    let _: Option<bool> = sensitive;
    let _: Option<bool> = deprecated;
    let _: Option<String> = name;
    let _: Option<Order> = ordering;
    let _: Option<bool> = changes_on_update;
    let _: Option<String> = pattern;
    let _: Option<String> = transform;
    let _: Option<String> = note;
    let _: Option<PropertyRef> = reference;
    let _: String = reason;
}

fn identifier_source(it: IdentifierSource) {
    match it {
        IdentifierSource::Caller
        | IdentifierSource::Generated
        | IdentifierSource::Defaulted
        | IdentifierSource::Unverified => {}
    }
}

fn property_ref(it: PropertyRef) {
    let PropertyRef { type_name, pointer } = it;
    let _: String = type_name;
    let _: String = pointer;
}

fn origin(it: Origin) {
    let Origin { file, line } = it;
    let _: String = file;
    let _: usize = line;
}

fn entry(it: Entry<PropertyOverride>) {
    let Entry { origin, baseline, value } = it;
    let _: Origin = origin;
    let _: bool = baseline;
    let _: PropertyOverride = value;
}

fn type_overrides(it: TypeOverrides) {
    let TypeOverrides { resource, properties } = it;
    let _: Vec<Entry<ResourceOverride>> = resource;
    let _: Vec<Entry<PropertyOverride>> = properties;
}

fn provider(it: Provider) {
    let Provider { name, source, version, resources, skipped } = it;
    let _: String = name;
    let _: String = source;
    let _: String = version;
    let _: Vec<Resource> = resources;
    let _: Vec<Skipped> = skipped;
}

fn skipped(it: Skipped) {
    let Skipped { type_name, reason } = it;
    let _: String = type_name;
    let _: String = reason;
}

fn resource(it: Resource) {
    let Resource {
        name,
        stem,
        type_name,
        file,
        description,
        documentation_url,
        note,
        root,
        shapes,
        identifier,
        global,
        handlers,
        replacement_strategy,
        tags,
        listing,
        timeouts_name,
        cut_depth,
        reasons,
        warnings,
        overrides_used,
    } = it;
    let _: String = name;
    let _: String = stem;
    let _: String = type_name;
    let _: String = file;
    let _: String = description;
    let _: Option<String> = documentation_url;
    let _: Option<String> = note;
    let _: String = root;
    let _: BTreeMap<String, Shape> = shapes;
    let _: Vec<IdentifierPart> = identifier;
    let _: bool = global;
    let _: Handlers = handlers;
    let _: ReplacementStrategy = replacement_strategy;
    let _: Option<Tags> = tags;
    let _: Option<Listing> = listing;
    let _: String = timeouts_name;
    let _: Option<usize> = cut_depth;
    let _: Reasons = reasons;
    let _: Vec<Warning> = warnings;
    let _: Vec<Origin> = overrides_used;
}

fn identifier_part(it: IdentifierPart) {
    let IdentifierPart { name, path, pointer, supplier, rule, reason } = it;
    let _: String = name;
    let _: Vec<String> = path;
    let _: String = pointer;
    let _: Supplier = supplier;
    let _: IdentifierRule = rule;
    let _: String = reason;
}

fn supplier(it: Supplier) {
    match it {
        Supplier::Service
        | Supplier::Caller
        | Supplier::Presumed
        | Supplier::Either
        | Supplier::Unverified => {}
    }
}

fn identifier_rule(it: IdentifierRule) {
    match it {
        IdentifierRule::ReadOnly
        | IdentifierRule::Required
        | IdentifierRule::Override
        | IdentifierRule::Omissible
        | IdentifierRule::NothingGenerates => {}
    }
}

fn handlers(it: Handlers) {
    let Handlers { create, read, update, delete, list } = it;
    let _: Handler = create;
    let _: Handler = read;
    let _: Option<Handler> = update;
    let _: Handler = delete;
    let _: Option<Handler> = list;
}

fn handler(it: Handler) {
    let Handler { permissions, timeout_minutes } = it;
    let _: Vec<String> = permissions;
    let _: u32 = timeout_minutes;
}

fn replacement_strategy(it: ReplacementStrategy) {
    match it {
        ReplacementStrategy::CreateThenDelete | ReplacementStrategy::DeleteThenCreate => {}
    }
}

fn tags(it: Tags) {
    let Tags { path, form, updatable, all_name } = it;
    let _: Vec<String> = path;
    let _: TagForm = form;
    let _: bool = updatable;
    let _: String = all_name;
}

fn tag_form(it: TagForm) {
    match it {
        TagForm::Pairs { key: _, value: _ } | TagForm::Map => {}
    }
}

fn listing(it: Listing) {
    let Listing { plural_name, arguments } = it;
    let _: String = plural_name;
    let _: Option<String> = arguments;
}

fn warning(it: Warning) {
    let Warning { kind, pointer, message } = it;
    let _: WarningKind = kind;
    let _: String = pointer;
    let _: String = message;
}

fn warning_kind(it: WarningKind) {
    match it {
        WarningKind::DanglingPointer
        | WarningKind::DanglingOverride
        | WarningKind::UnfitDefault
        | WarningKind::UnknownTagForm => {}
    }
}

fn shape(it: Shape) {
    let Shape { name, definition, description, attributes, rules } = it;
    let _: String = name;
    let _: Option<String> = definition;
    let _: String = description;
    let _: Vec<Attribute> = attributes;
    let _: Vec<Rule> = rules;
}

fn attribute(it: Attribute) {
    let Attribute {
        name,
        property,
        description,
        ty,
        presence,
        replace,
        default,
        write_only,
        sensitive,
        deprecated,
        changes_on_update,
        transform,
        format,
        examples,
        references,
        note,
        reasons,
    } = it;
    let _: String = name;
    let _: String = property;
    let _: String = description;
    let _: Type = ty;
    let _: Presence = presence;
    let _: Replace = replace;
    let _: Option<DefaultValue> = default;
    let _: bool = write_only;
    let _: bool = sensitive;
    let _: bool = deprecated;
    let _: bool = changes_on_update;
    let _: Option<String> = transform;
    let _: Option<String> = format;
    let _: Vec<Value> = examples;
    let _: Vec<Reference> = references;
    let _: Option<String> = note;
    let _: Reasons = reasons;
}

fn fact(it: Fact) {
    match it {
        Fact::Name
        | Fact::Type
        | Fact::Ordering
        | Fact::Presence
        | Fact::Replace
        | Fact::Default
        | Fact::WriteOnly
        | Fact::Sensitive
        | Fact::Deprecated
        | Fact::ChangesOnUpdate
        | Fact::Checks
        | Fact::Transform
        | Fact::Reference
        | Fact::Note
        | Fact::PluralName
        | Fact::Global
        | Fact::Tags
        | Fact::Cut => {}
    }
}

fn presence(it: Presence) {
    match it {
        Presence::Required | Presence::Optional | Presence::ReadOnly => {}
    }
}

fn replace(it: Replace) {
    match it {
        Replace::Never | Replace::Sometimes | Replace::Always => {}
    }
}

fn default_value(it: DefaultValue) {
    match it {
        DefaultValue::Shown(_) | DefaultValue::Sent(_) => {}
    }
}

fn reference(it: Reference) {
    let Reference { type_name, pointer, resource, attribute } = it;
    let _: String = type_name;
    let _: String = pointer;
    let _: String = resource;
    let _: String = attribute;
}

fn a_type(it: Type) {
    match it {
        Type::Bool
        | Type::Integer(_)
        | Type::Number(_)
        | Type::String(_)
        | Type::List(_, _, _)
        | Type::Set(_, _)
        | Type::Map(_, _)
        | Type::Object(_)
        | Type::Json(_, _)
        | Type::Any
        | Type::Union(_) => {}
    }
}

fn json_cause(it: JsonCause) {
    match it {
        JsonCause::FreeForm | JsonCause::Union | JsonCause::Recursion | JsonCause::Budget => {}
    }
}

fn order(it: Order) {
    match it {
        Order::Ordered | Order::Unordered | Order::AttributeList => {}
    }
}

fn check(it: Check) {
    match it {
        Check::Enum(_)
        | Check::NumberEnum(_)
        | Check::Pattern(_)
        | Check::KeyPattern(_)
        | Check::MinSize(_)
        | Check::MaxSize(_)
        | Check::Minimum(_)
        | Check::Maximum(_)
        | Check::Above(_)
        | Check::Below(_)
        | Check::MultipleOf(_)
        | Check::Unique
        | Check::AnyOf(_) => {}
    }
}

fn rule(it: Rule) {
    match it {
        Rule::ExactlyOne(_)
        | Rule::AtLeastOne(_)
        | Rule::Needs(_, _)
        | Rule::MinMembers(_)
        | Rule::MaxMembers(_) => {}
    }
}

fn branch(it: Branch) {
    let Branch { required, forbidden, values } = it;
    let _: Vec<String> = required;
    let _: Vec<String> = forbidden;
    let _: Vec<(String, Vec<Value>)> = values;
}

fn place(it: Place) {
    let Place { attribute, owner, path, pointer, presence, replace, write_only } = it;
    let _: &Attribute = attribute;
    let _: &Shape = owner;
    let _: String = path;
    let _: String = pointer;
    let _: Presence = presence;
    let _: Replace = replace;
    let _: bool = write_only;
}

fn tuples(
    Errors(errors): Errors,
    Output(output): Output,
    Sources(sources): Sources,
    Overrides(overrides): Overrides,
) {
    let _: (Vec<Error>, BTreeMap<String, TypeOverrides>) = (errors, overrides);
    let _: [BTreeMap<String, Vec<u8>>; 2] = [output, sources];
}

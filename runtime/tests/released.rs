//! Every public struct and enum of the runtime as dddc436 released it, taken apart exhaustively.
//! A field or a variant that is added, removed or retyped stops this from compiling.

#![expect(dead_code, reason = "compiling is the test")]

use ccforge_runtime::schema::*;

fn provider(it: Provider) {
    let Provider { name, version, resources } = it;
    let _: &'static str = name;
    let _: &'static str = version;
    let _: &'static [&'static Resource] = resources;
}

fn resource(it: Resource) {
    let Resource {
        name,
        type_name,
        description,
        shape,
        identifier,
        global,
        updatable,
        timeouts,
        tags,
        listing,
        timeouts_name,
    } = it;
    let _: &'static str = name;
    let _: &'static str = type_name;
    let _: &'static str = description;
    let _: &'static Shape = shape;
    let _: &'static [IdentifierPart] = identifier;
    let _: bool = global;
    let _: bool = updatable;
    let _: Timeouts = timeouts;
    let _: Option<Tags> = tags;
    let _: Option<Listing> = listing;
    let _: &'static str = timeouts_name;
}

fn identifier_part(it: IdentifierPart) {
    let IdentifierPart { name, path, supplier } = it;
    let _: &'static str = name;
    let _: &'static [&'static str] = path;
    let _: Supplier = supplier;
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

fn timeouts(it: Timeouts) {
    let Timeouts { create, update, delete } = it;
    let _: u32 = create;
    let _: u32 = update;
    let _: u32 = delete;
}

fn tags(it: Tags) {
    let Tags { path, form, updatable, all_name } = it;
    let _: &'static [&'static str] = path;
    let _: TagForm = form;
    let _: bool = updatable;
    let _: &'static str = all_name;
}

fn tag_form(it: TagForm) {
    match it {
        TagForm::Pairs { key: _, value: _ } | TagForm::Map => {}
    }
}

fn listing(it: Listing) {
    let Listing { plural_name, arguments } = it;
    let _: &'static str = plural_name;
    let _: &'static Shape = arguments;
}

fn shape(it: Shape) {
    let Shape { attributes, rules } = it;
    let _: &'static [Attribute] = attributes;
    let _: &'static [Rule] = rules;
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
    } = it;
    let _: &'static str = name;
    let _: &'static str = property;
    let _: &'static str = description;
    let _: Type = ty;
    let _: Presence = presence;
    let _: Replace = replace;
    let _: Option<DefaultValue> = default;
    let _: bool = write_only;
    let _: bool = sensitive;
    let _: bool = deprecated;
    let _: bool = changes_on_update;
    let _: Option<&'static str> = transform;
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

fn literal(it: Literal) {
    match it {
        Literal::Null
        | Literal::Bool(_)
        | Literal::Integer(_)
        | Literal::Number(_)
        | Literal::String(_)
        | Literal::List(_)
        | Literal::Object(_) => {}
    }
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
        | Type::Json(_)
        | Type::Any
        | Type::Union(_) => {}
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
    let _: &'static [&'static str] = required;
    let _: &'static [&'static str] = forbidden;
    let _: &'static [(&'static str, &'static [Literal])] = values;
}

const SERVE: fn(&'static Provider) -> std::process::ExitCode = ccforge_runtime::serve;

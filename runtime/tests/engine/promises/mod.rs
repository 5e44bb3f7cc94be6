//! The five promises of a plan, and that a plan with unknown values leaves room for the later one.
//! Each is a property of random types with random facts, after a random history.

mod flat;
mod service;
mod types;

use ccforge_runtime::engine::{Plan, TagPolicy, to_document};
use ccforge_runtime::schema::*;
use serde_json::Value as Json;

use self::flat::{Flat, Leaf, differences, flat};
use self::service::Actor;
use crate::choices::{Choices, check};
use crate::configurations::{arbitrary, change, edited, scalars};
use crate::world::{Cloud, MANAGED, UNKNOWN, World, fulfils, json, value};

const CASES: u32 = 200;

/// A resource whose configuration has been applied.
struct Case {
    resource: &'static Resource,
    world: World<Actor>,
    config: Json,
}

impl Case {
    /// It was created, and may since have been edited or imported.
    fn new(random: &mut Choices) -> Self {
        let resource = types::resource(random);
        let config = without_both_twins(arbitrary(random, Type::Object(resource.shape)));
        let mut case = Self { resource, world: create(resource, &config), config };
        case.world.settings.allow_dropping =
            resource.shape.attributes.iter().map(|each| format!(".{}", each.name)).collect();
        if random.below(4) == 3 {
            case.world.import();
            case.apply();
        }
        if random.bool() {
            case.edit(random);
            case.apply();
        }
        case
    }

    fn edit(&mut self, random: &mut Choices) {
        self.config = without_both_twins(edited(random, self.world.ty(), &self.config));
    }

    fn plan(&mut self) -> Option<Plan> {
        self.world.plan(&value(&self.config))
    }

    /// No edit touches a create-only value, so none may replace.
    fn apply(&mut self) {
        let Some(plan) = self.plan() else { return };
        assert_eq!(plan.replace, [], "{}", self.describe());
        self.world.update(&plan);
    }

    fn flat(&self, model: &Json) -> Flat {
        flat(self.resource, model)
    }

    fn configured(&self) -> Flat {
        self.flat(&to_document(self.resource.shape, &value(&self.config)))
    }

    /// Changes a configured top-level scalar in the service, and gives its pointer.
    fn drift(&mut self, random: &mut Choices) -> Option<String> {
        let (read, configured) = (self.flat(&self.world.service.read()), self.configured());
        let is_open = |each: &&Attribute| {
            let pointer = format!("{}/", each.property);
            matches!(each.ty, Type::String(_) | Type::Integer(_))
                && each.replace == Replace::Never
                && configured.contains_key(&pointer)
                && read.get(&pointer).is_some_and(|leaf| leaf.facts.twins.is_empty())
        };
        let attribute =
            random.pick(self.resource.shape.attributes.iter().filter(is_open).collect())?;
        self.world.service.model[attribute.property] = match attribute.ty {
            Type::String(_) => "drifted".into(),
            _ => 55.into(),
        };
        Some(format!("{}/", attribute.property))
    }

    /// Where the service holds something else than a fresh create of the configuration would.
    fn untruths(&self) -> Vec<String> {
        let fresh = create(self.resource, &self.config).service.model;
        let (held, fresh) = (self.flat(&self.world.service.model), self.flat(&fresh));
        let counts = |(pointer, leaf): &(&str, &Leaf)| {
            // An object stays, with the service's own values, for the sake of a member's reset.
            let text = leaf.value.to_string();
            let is_own =
                ["9", "filled", "from", "setting", "tag"].iter().any(|it| text.contains(it));
            let may_stay = is_own || leaf.facts.resend == Some(false);
            let is_only_kept = may_stay && !fresh.contains_key(*pointer);
            let is_inert = leaf.facts.delete_only.is_some();
            leaf.attribute.presence != Presence::ReadOnly && !is_only_kept && !is_inert
        };
        differences(&held, &fresh).into_iter().filter(counts).map(|(it, _)| it.into()).collect()
    }

    fn describe(&self) -> String {
        let (state, model) = (json(&self.world.state.value), &self.world.service.model);
        format!("\nconfig  {}\nstate   {state}\nservice {model}", self.config)
    }
}

fn create(resource: &'static Resource, config: &Json) -> World<Actor> {
    let start = |desired| Actor::create(resource, &desired);
    World::create(resource, TagPolicy::default(), &value(config), start)
}

fn without_both_twins(mut config: Json) -> Json {
    match &mut config {
        Json::Object(members) => {
            if members.contains_key("source") {
                members.remove("copy");
            }
            members.values_mut().for_each(|each| *each = without_both_twins(each.take()));
        }
        Json::Array(all) => all.iter_mut().for_each(|each| *each = without_both_twins(each.take())),
        _ => {}
    }
    config
}

#[test]
fn state_is_true_after_any_apply() {
    check(CASES, |random| {
        let mut case = Case::new(random);
        case.drift(random);
        case.edit(random);
        case.apply();
        assert_eq!(case.untruths(), [""; 0], "{}", case.describe());
        true
    });
}

#[test]
fn state_is_true_after_an_update_that_the_service_ignores() {
    check(CASES, |random| {
        let mut case = Case::new(random);
        let read = case.flat(&case.world.service.read());
        case.world.service.is_deaf = true;
        case.edit(random);
        case.apply();
        // The evidence is a configured value that reads have otherwise, or are known to report.
        let configured = case.configured();
        let has_evidence = case.untruths().iter().any(|pointer| {
            let is_reported = |leaf: &Leaf| leaf.facts.reads == Some(Reads::Report);
            configured.get(pointer).is_some_and(|it| read.contains_key(pointer) || is_reported(it))
        });
        if has_evidence {
            let is_planned = case.plan().is_some();
            assert!(is_planned && !case.world.warnings.is_empty(), "{}", case.describe());
        }
        has_evidence || random.bool()
    });
}

#[test]
fn state_is_true_after_an_update_that_fails_and_may_have_taken_effect() {
    check(CASES, |random| {
        let mut case = Case::new(random);
        let earlier = case.config.clone();
        case.edit(random);
        let Some(plan) = case.plan() else { return false };
        let Some(patch) = case.world.patch(&plan) else { return false };
        if random.below(4) < 3 {
            case.world.service.update(&patch);
        }
        let state = &case.world.state.value;
        case.world.state = case.world.engine().attempted(state, &plan.planned).unwrap();
        if random.below(4) < 3 {
            case.config = earlier;
        }
        case.apply();
        assert_eq!(case.untruths(), [""; 0], "after {patch}{}", case.describe());
        true
    });
}

#[test]
fn an_apply_changes_what_its_plan_shows_and_nothing_else() {
    check(CASES, |random| {
        let mut case = Case::new(random);
        case.edit(random);
        let Some(plan) = case.plan() else { return false };
        case.drift(random);
        let Some(patch) = case.world.patch(&plan) else { return false };
        let (read, mut sent) = (case.world.service.read(), case.world.service.read());
        json_patch::patch(&mut sent, &patch).unwrap();

        let [before, after] = [&case.world.state.value, &plan.planned.value]
            .map(|it| case.flat(&to_document(case.resource.shape, it)));
        let (shown, read, sent) =
            (differences(&before, &after), case.flat(&read), case.flat(&sent));
        for (pointer, leaf) in differences(&read, &sent) {
            let is_unread = leaf.attribute.write_only || leaf.facts.reads == Some(Reads::LeaveOut);
            // The write-only members of a nested object go out together when one of them changes.
            let is_nested = pointer.matches('/').count() > 1;
            let is_announced =
                plan.warnings.iter().any(|it| it.path.to_string() == leaf.attribute.name);
            let is_resent =
                is_unread && (leaf.facts.resend != Some(false) || is_nested || is_announced);
            // What the service added to a collection goes with what holds it.
            let is_own = ["/own/", "/aws:own/"].iter().any(|end| pointer.ends_with(end));
            assert!(
                shown.contains_key(pointer) || is_resent || (is_own && !sent.contains_key(pointer)),
                "{pointer} changes unseen by {patch}\nplanned {}{}",
                json(&plan.planned.value),
                case.describe()
            );
        }
        true
    });
}

#[test]
fn a_real_change_is_planned_and_replaces_only_if_it_is_create_only() {
    check(CASES, |random| {
        let mut case = Case::new(random);
        let applied = case.config.clone();
        for pointer in scalars(&applied, "") {
            case.config = applied.clone();
            change(case.config.pointer_mut(&pointer).unwrap());
            let plan = case.plan().unwrap_or_else(|| panic!("{pointer}{}", case.describe()));
            let attribute = case.resource.shape.attribute(&pointer[1..]);
            let is_create_only = attribute.is_some_and(|it| it.replace == Replace::Always);
            assert_eq!(!plan.replace.is_empty(), is_create_only, "{pointer}{}", case.describe());
        }
        case.config = applied;
        if let Some(pointer) = case.drift(random) {
            assert!(case.plan().is_some(), "drift at {pointer}{}", case.describe());
        }
        true
    });
}

#[test]
fn nothing_is_replaced_after_an_import_and_a_plan_that_only_records_sends_nothing() {
    check(CASES, |random| {
        let mut case = Case::new(random);
        case.world.import();
        let plan = case.plan().expect("the first plan records ownership");
        assert_eq!(plan.replace, [], "{}", case.describe());
        if !plan.planned.value.get(MANAGED).is_null() {
            assert_eq!(json(&plan.planned.value), json(&case.world.state.value));
            assert_eq!(case.world.patch(&plan), None);
        }
        true
    });
}

#[test]
fn after_a_successful_apply_the_next_plan_is_empty() {
    check(CASES, |random| {
        let mut case = Case::new(random);
        for _ in 0..3 {
            case.world.assert_empty_plan(&value(&case.config));
            case.edit(random);
            case.apply();
        }
        true
    });
}

#[test]
fn the_plan_with_known_values_fits_the_one_made_with_unknowns() {
    check(3 * CASES, |random| {
        let mut case = Case::new(random);
        match random.below(4) {
            0 => shuffle_lists(random, &mut case.config),
            1 => case.world.import(),
            _ => case.edit(random),
        }
        let mut hidden = case.config.clone();
        for _ in 0..=random.below(2) {
            let Some(pointer) = random.pick(pointers(&hidden, "")) else { return false };
            *hidden.pointer_mut(&pointer).unwrap() = UNKNOWN.into();
        }
        let early = case.world.plan(&value(&hidden)).expect("an unknown value is a change");
        let late = case.world.plan_again(&value(&case.config));
        let [early_value, late_value] = [&early, &late].map(|plan| &plan.planned.value);
        // The second plan of a replacement is that of a create.
        assert!(
            !early.replace.is_empty()
                || (late.replace.is_empty() && fulfils(case.world.ty(), early_value, late_value)),
            "\nhidden  {hidden}\nearly   {} {:?}\nlate    {} {:?}{}",
            json(early_value),
            early_value.get(MANAGED),
            json(late_value),
            late_value.get(MANAGED),
            case.describe()
        );
        early.replace.is_empty()
    });
}

fn shuffle_lists(random: &mut Choices, config: &mut Json) {
    match config {
        Json::Object(members) => members.values_mut().for_each(|it| shuffle_lists(random, it)),
        Json::Array(elements) => {
            random.shuffle(elements);
            elements.iter_mut().for_each(|it| shuffle_lists(random, it));
        }
        _ => {}
    }
}

/// The pointer of each leaf, object and list below the root.
fn pointers(json: &Json, at: &str) -> Vec<String> {
    let members = json.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    let elements = json.as_array().into_iter().flatten().enumerate();
    let children = members.chain(elements.map(|(index, it)| (index.to_string(), it)));
    let below = children.flat_map(|(step, child)| {
        let pointer = format!("{at}/{step}");
        pointers(child, &pointer).into_iter().chain([pointer])
    });
    below.collect()
}

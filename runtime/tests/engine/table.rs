//! Facts as a flat table, which tests find easier to write and to draw than the tree.

use ccforge_runtime::schema::*;

#[derive(Clone, Copy)]
pub struct Entry {
    pub path: PropertyPath,
    pub kind: Kind,
    pub trust: Trust,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Spelling(Spelling),
    Unordered,
    Key(&'static [&'static str]),
    Extended,
    NotReadBack,
    Usual(Literal),
    Reset(Option<Literal>),
    Twin(PropertyPath),
    DerivedFrom(&'static [PropertyPath]),
    Resend(bool),
    EmptyRefused,
    Follows(&'static [PropertyPath]),
    Withdrawn,
    Ordered,
    HoldsTags,
    Reported,
    ManagedElsewhere,
    GoesWith(&'static [PropertyPath]),
    DroppedWhenMissing,
    ChangesOnEveryUpdate,
    BlocksUpdates,
    DeleteOnly,
    Secret,
    Advice(&'static [Advice]),
}

/// A resource of this shape, with these facts.
pub fn resource(shape: &'static Shape, table: &[Entry]) -> &'static Resource {
    let facts = leak(place("", table, 0));
    leak(Resource { shape, facts, ..Resource::BASE })
}

fn place(step: &'static str, table: &[Entry], depth: usize) -> Place {
    let (here, mut deeper): (Vec<Entry>, Vec<Entry>) =
        table.iter().partition(|entry| entry.path.len() == depth);
    deeper.sort_by_key(|entry| entry.path[depth]);
    let groups = deeper.chunk_by(|a, b| a.path[depth] == b.path[depth]);
    let below: Vec<_> = groups.map(|group| place(group[0].path[depth], group, depth + 1)).collect();
    let mut facts = Facts::NONE;
    here.into_iter().for_each(|entry| state(&mut facts, entry));
    Place { step, facts: leak(facts), below: below.leak() }
}

fn state(facts: &mut Facts, Entry { kind, trust, .. }: Entry) {
    match kind {
        Kind::Spelling(it) => facts.spellings = [facts.spellings, &[(it, trust)]].concat().leak(),
        Kind::Unordered => facts.order = Some((Order::Unordered, trust)),
        Kind::Key(properties) => facts.key = properties,
        Kind::Extended => facts.extended = Some(trust),
        Kind::NotReadBack => facts.reads = Some(Reads::LeaveOut),
        Kind::Usual(value) => facts.usual = Some(leak(value)),
        Kind::Reset(Some(value)) => facts.reset = Some(Reset::To(leak(value))),
        Kind::Reset(None) => facts.reset = Some(Reset::Unknown),
        Kind::Twin(path) => facts.twins = [facts.twins, &[path]].concat().leak(),
        Kind::DerivedFrom(paths) => facts.derived_from = paths,
        Kind::Resend(resend) => facts.resend = Some(resend),
        Kind::EmptyRefused => facts.empty_refused = true,
        Kind::Follows(paths) => facts.changes_with = Some(ChangesWith::These(paths)),
        Kind::Withdrawn => facts.withdrawn = true,
        Kind::Ordered => facts.order = Some((Order::Ordered, trust)),
        Kind::HoldsTags => facts.holds_tags = Some(TagKeys::OfMap),
        Kind::Reported => facts.reads = Some(Reads::Report),
        Kind::ManagedElsewhere => facts.managed_elsewhere = true,
        Kind::GoesWith(paths) => facts.goes_with = paths,
        Kind::DroppedWhenMissing => facts.dropped_when_missing = true,
        Kind::ChangesOnEveryUpdate => facts.changes_with = Some(ChangesWith::EveryUpdate),
        Kind::BlocksUpdates => facts.blocks_updates = true,
        Kind::DeleteOnly => facts.delete_only = Some(KeepsData::Never),
        Kind::Secret => facts.secret = Some(&Secret { value_name: "wo", version_name: "version" }),
        Kind::Advice(advice) => facts.advice = advice,
    }
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

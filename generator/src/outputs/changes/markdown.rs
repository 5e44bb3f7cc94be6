//! The report as the body of a pull request: what breaks first, and the rest folded.

use std::collections::BTreeMap;

use super::{Entry, PresumedIdentifier, Report, wording};
use crate::load::policy::{Class, Rule};
use crate::outputs::prose;

/// GitHub refuses a comment of over 65,536 characters. This leaves room for a line or two more.
const MAX_BYTES: usize = 64_000;

/// What users must act on though it is no break. It is not folded.
const PROMINENT: [Rule; 5] = [
    Rule::ReadPermissionAdded,
    Rule::PermissionAdded,
    Rule::ResourceDeprecated,
    Rule::AttributeWithdrawn,
    Rule::DefaultChanged,
];

/// A list that a command adds to the report. It is left out if it has no item.
pub struct Section {
    pub title: &'static str,
    pub introduction: &'static str,
    /// In markdown.
    pub items: Vec<String>,
}

/// Something of which a report can show less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Limit {
    /// The entries under each rule of a class.
    Entries(Class),
    /// The places in each entry that is folded.
    Places,
    /// The same in each that is not folded, and does not break.
    ProminentPlaces,
    BreakingPlaces,
    /// The entries whose overrides are spelt out, under each rule.
    Overrides,
}

/// What gives way, in order, and how far. No break is left out while anything else can be.
const STEPS: [(Limit, usize); 14] = [
    (Limit::Places, 30),
    (Limit::Entries(Class::DocsOnly), 0),
    (Limit::Places, 8),
    (Limit::Entries(Class::Additive), 100),
    (Limit::Places, 3),
    (Limit::Entries(Class::Additive), 10),
    (Limit::Entries(Class::Behavioural), 10),
    (Limit::Entries(Class::Additive), 0),
    (Limit::Entries(Class::Behavioural), 0),
    (Limit::ProminentPlaces, 1),
    (Limit::Overrides, 0),
    (Limit::BreakingPlaces, 8),
    (Limit::BreakingPlaces, 1),
    (Limit::Entries(Class::Breaking), 0),
];

/// The limits that have had to give way so far.
#[derive(Default)]
struct Room(BTreeMap<Limit, usize>);

impl Room {
    fn most(&self, limit: Limit) -> usize {
        self.0.get(&limit).copied().unwrap_or(usize::MAX)
    }
}

pub fn render(report: &Report, more: &[Section]) -> String {
    let mut room = Room::default();
    let mut text = render_in(report, more, &room);
    for (limit, floor) in STEPS {
        while text.len() > MAX_BYTES && room.most(limit) > floor {
            room.0.insert(limit, (room.most(limit).min(400) * 2 / 3).max(floor));
            text = render_in(report, more, &room);
        }
    }
    text
}

fn render_in(report: &Report, more: &[Section], room: &Room) -> String {
    let mut blocks = vec!["# What changes for Terraform users".to_string(), summary(report)];
    let of = |keep: &dyn Fn(&Entry) -> bool| -> Vec<&Entry> {
        report.entries.iter().filter(|entry| keep(entry)).collect()
    };
    let most = room.most(Limit::Entries(Class::Breaking));
    let breaking = of(&|entry| entry.class == Class::Breaking);
    for (title, entries) in [("Breaking", breaking), ("Accepted breaks", of(&|it| it.accepted))] {
        if !entries.is_empty() {
            blocks.push(format!("## {title}"));
            blocks.extend(sections(report, &entries, "###", most, room));
        }
    }
    let unbroken = of(&|it| it.class != Class::Breaking && !it.accepted && is_prominent(it));
    blocks.extend(sections(report, &unbroken, "##", most, room));
    for Section { title, introduction, items } in more.iter().chain([&identifiers(report)]) {
        if !items.is_empty() {
            let shown = items.iter().take(most).map(|item| format!("- {item}")).collect();
            let list = list(shown, items.len(), "");
            blocks.push(format!("## {title} ({})\n\n{introduction}\n\n{list}", items.len()));
        }
    }
    for class in [Class::Behavioural, Class::Additive, Class::DocsOnly] {
        let folded = of(&|entry| entry.class == class && !is_prominent(entry));
        if !folded.is_empty() {
            let summary = format!("{} {}", size(&folded), class.label());
            blocks.push(format!("<details>\n<summary>{summary}</summary>"));
            let most = room.most(Limit::Entries(class));
            blocks.extend(sections(report, &folded, "###", most, room));
            blocks.push("</details>".into());
        }
    }
    blocks.join("\n\n") + "\n"
}

fn is_prominent(entry: &Entry) -> bool {
    entry.class == Class::Breaking || entry.accepted || PROMINENT.contains(&entry.rule)
}

fn summary(report: &Report) -> String {
    let base = if report.base.is_empty() { "the start of this run" } else { report.short_base() };
    if report.changes.is_empty() {
        return format!("Nothing has changed since {base}.");
    }
    let [breaking, rest @ ..] =
        Class::ALL.map(|class| format!("{} {}", report.count(class), class.label()));
    let entries = report.entries.iter().filter(|entry| entry.class == Class::Breaking).count();
    let grouped = match entries {
        _ if entries == report.count(Class::Breaking) => String::new(),
        1 => " in one entry".into(),
        _ => format!(" in {entries} entries"),
    };
    let mut text = format!("Since {base}: **{breaking}**{grouped}, {}.", rest.join(", "));
    if report.upgraded {
        text += " This ccforge has other built-in overrides than that commit's, which counts too.";
    }
    text
}

fn size(entries: &[&Entry]) -> usize {
    entries.iter().map(|entry| entry.changes.len()).sum()
}

/// A heading and a list for each rule.
fn sections(report: &Report, all: &[&Entry], level: &str, most: usize, room: &Room) -> Vec<String> {
    let section = |entries: &[&Entry]| {
        let rule = entries[0].rule;
        let places = room.most(match entries[0] {
            entry if entry.class == Class::Breaking => Limit::BreakingPlaces,
            entry if is_prominent(entry) => Limit::ProminentPlaces,
            _ => Limit::Places,
        });
        let item = |(index, entry): (usize, &&Entry)| {
            let edits = wording::edits(&report.changes_of(entry), places).join("\\\n  ");
            format!("- {edits}{}", remedy(entry, index < room.most(Limit::Overrides)))
        };
        let items = entries.iter().take(most).enumerate().map(item).collect();
        let list = list(items, entries.len(), ": `ccforge diff --format json` has them all");
        format!("{level} {} (`{}`, {})\n\n{list}", rule.title(), rule.id(), size(entries))
    };
    all.chunk_by(|a, b| a.rule == b.rule).map(section).collect()
}

/// The rest of an entry's list item.
fn remedy(entry: &Entry, spelt_out: bool) -> String {
    let mut text = String::new();
    if let Some(command) = &entry.command {
        text += &format!("\\\n  To postpone it: `{command}`");
    }
    if let Some(overrides) = &entry.overrides {
        let lead = if entry.command.is_some() { "Or, to avert it," } else { "To avert it," };
        let share = match (entry.averted, entry.changes.len()) {
            (averted, all) if averted < all => format!(", for {averted} of the {all}"),
            _ => String::new(),
        };
        text += &format!("\\\n  {lead} override the schema{share}");
        if !spelt_out {
            return text + ": `ccforge diff --format json` says how.";
        }
        let fence = prose::fence(overrides, 3);
        let lines = overrides.lines().filter(|line| !line.is_empty());
        let lines: String = lines.map(|line| format!("  {line}\n")).collect();
        text += &format!(":\n  {fence}toml\n{lines}  {fence}");
    }
    text
}

fn identifiers(report: &Report) -> Section {
    let item = |part: &PresumedIdentifier| format!("`{}`: `{}`", part.resource, part.attribute);
    Section {
        title: "Identifiers to review",
        introduction: "These are required only because nothing says that the service generates \
                       them. Where it does, `ccforge lint` prints the override that makes them optional.",
        items: report.identifiers_to_review.iter().map(item).collect(),
    }
}

fn list(mut items: Vec<String>, total: usize, where_else: &str) -> String {
    if total > items.len() {
        items.push(format!("- {} not shown{where_else}", total - items.len()));
    }
    items.join("\n")
}

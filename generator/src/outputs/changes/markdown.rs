//! The report as the body of a pull request: what breaks first, and the rest folded.

use super::rule::{Class, Rule};
use super::{Entry, PresumedIdentifier, Report, wording};
use crate::outputs::prose;

/// GitHub refuses a comment of over 65,536 characters. This leaves room for a line or two more.
const MAX_BYTES: usize = 64_000;

/// Something of which a report can show less.
#[derive(Clone, Copy)]
enum Limit {
    /// The entries under each rule of a class.
    Entries(Class),
    /// The places in each entry that does not break.
    Places,
    BreakingPlaces,
    /// The entries whose overrides are spelt out, under each rule.
    Overrides,
}

/// What gives way, in order, and how far. No break is left out while anything else can be.
const STEPS: [(Limit, usize); 13] = [
    (Limit::Places, 30),
    (Limit::Entries(Class::DocsOnly), 0),
    (Limit::Places, 8),
    (Limit::Entries(Class::Additive), 100),
    (Limit::Places, 3),
    (Limit::Entries(Class::Additive), 10),
    (Limit::Entries(Class::Behavioural), 10),
    (Limit::Entries(Class::Additive), 0),
    (Limit::Entries(Class::Behavioural), 0),
    (Limit::Overrides, 0),
    (Limit::BreakingPlaces, 8),
    (Limit::BreakingPlaces, 1),
    (Limit::Entries(Class::Breaking), 0),
];

#[derive(Clone, Copy)]
struct Room([usize; 7]);

impl Room {
    fn of(&mut self, limit: Limit) -> &mut usize {
        &mut self.0[match limit {
            Limit::Entries(class) => class as usize,
            Limit::Places => 4,
            Limit::BreakingPlaces => 5,
            Limit::Overrides => 6,
        }]
    }

    fn most(mut self, limit: Limit) -> usize {
        *self.of(limit)
    }
}

pub fn render(report: &Report) -> String {
    let mut room = Room([usize::MAX; 7]);
    let mut text = render_in(report, room);
    for (limit, floor) in STEPS {
        while text.len() > MAX_BYTES && room.most(limit) > floor {
            *room.of(limit) = (room.most(limit).min(400) * 2 / 3).max(floor);
            text = render_in(report, room);
        }
    }
    text
}

fn render_in(report: &Report, room: Room) -> String {
    let mut blocks = vec!["# What changes for Terraform users".to_string(), summary(report)];
    let of = |keep: &dyn Fn(&Entry) -> bool| -> Vec<&Entry> {
        report.entries.iter().filter(|entry| keep(entry)).collect()
    };
    let prominent = room.most(Limit::Entries(Class::Breaking));
    let breaking = of(&|entry| entry.class == Class::Breaking);
    if !breaking.is_empty() {
        blocks.push("## Breaking".into());
        blocks.extend(sections(report, &breaking, "###", prominent, room));
    }
    let defaults = of(&|entry| entry.rule == Rule::DefaultChanged);
    blocks.extend(sections(report, &defaults, "##", prominent, room));
    blocks.extend(identifiers(report, prominent));
    for class in [Class::Behavioural, Class::Additive, Class::DocsOnly] {
        let folded = of(&|entry| entry.class == class && entry.rule != Rule::DefaultChanged);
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

fn summary(report: &Report) -> String {
    let base = report.short_base();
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
fn sections(report: &Report, all: &[&Entry], level: &str, most: usize, room: Room) -> Vec<String> {
    let section = |entries: &[&Entry]| {
        let rule = entries[0].rule;
        let breaks = rule.class() == Class::Breaking;
        let places = room.most(if breaks { Limit::BreakingPlaces } else { Limit::Places });
        let item = |(index, entry): (usize, &&Entry)| {
            let edits = wording::edits(&report.changes_of(entry), places);
            wording::item(&edits) + &remedy(entry, index < room.most(Limit::Overrides))
        };
        let items = entries.iter().take(most).enumerate().map(item).collect();
        let heading = format!("{level} {} (`{}`, {})", rule.title(), rule.id(), size(entries));
        format!("{heading}\n\n{}", list(items, entries.len()))
    };
    all.chunk_by(|a, b| a.rule == b.rule).map(section).collect()
}

/// The rest of an entry's list item.
fn remedy(entry: &Entry, spelt_out: bool) -> String {
    let mut text = String::new();
    if let Some(command) = &entry.command {
        text += &format!("\\\n  To avert it: `{command}`");
    }
    if let Some(overrides) = &entry.overrides {
        let lead = if entry.command.is_some() { "Or" } else { "To avert it," };
        let share = match (entry.averted, entry.changes.len()) {
            (averted, all) if averted < all => format!(", for {averted} of the {all}"),
            _ => String::new(),
        };
        text += &format!("\\\n  {lead} override the schema{share}");
        if !spelt_out {
            return text + ": `ccforge diff --format json` says how.";
        }
        let fence = "`".repeat(prose::longest_backtick_run(overrides).max(2) + 1);
        let lines = overrides.lines().filter(|line| !line.is_empty());
        let lines: String = lines.map(|line| format!("  {line}\n")).collect();
        text += &format!(":\n  {fence}toml\n{lines}  {fence}");
    }
    text
}

fn identifiers(report: &Report, most: usize) -> Option<String> {
    let all = &report.identifiers_to_review;
    let item = |part: &PresumedIdentifier| format!("- `{}`: `{}`", part.resource, part.attribute);
    (!all.is_empty()).then(|| {
        format!(
            "## Identifiers to review ({})\n\n\
             These are required only because nothing says that the service generates them. \
             Where it does, `ccforge lint` prints the override that makes them optional.\n\n{}",
            all.len(),
            list(all.iter().take(most).map(item).collect(), all.len())
        )
    })
}

fn list(mut items: Vec<String>, total: usize) -> String {
    if total > items.len() {
        let left_out = total - items.len();
        items.push(format!("- {left_out} not shown: `ccforge diff --format json` has them all"));
    }
    items.join("\n")
}

//! The report as the body of a pull request: what breaks first, and the rest folded.

use super::rule::{Class, Rule};
use super::{Change, Report};
use crate::outputs::prose;

/// GitHub refuses a comment of over 65,536 characters. This leaves room for a line or two more.
const MAX_BYTES: usize = 64_000;
/// Longer values are cut. The JSON has them whole.
const MAX_VALUE_CHARS: usize = 120;

/// How much of a report to show.
#[derive(Clone, Copy)]
struct Room {
    /// For each class, the lines under each of its rules.
    lines: [usize; 4],
    changes_per_line: usize,
}

pub fn render(report: &Report) -> String {
    let mut room = Room { lines: [usize::MAX; 4], changes_per_line: usize::MAX };
    let mut text = render_in(report, room);
    // Each step shrinks one class, or with `None` every line, down to a floor.
    let [breaking, behavioural, additive, docs] = [0, 1, 2, 3].map(Some);
    let steps = [
        (None, 30),
        (docs, 0),
        (None, 8),
        (additive, 200),
        (additive, 20),
        (behavioural, 20),
        (additive, 0),
        (breaking, 20),
        (behavioural, 0),
        (None, 1),
        (breaking, 1),
    ];
    for (class, floor) in steps {
        while text.len() > MAX_BYTES {
            let most = class.map_or(&mut room.changes_per_line, |class| &mut room.lines[class]);
            if *most <= floor {
                break;
            }
            *most = ((*most).min(1000) * 3 / 4).max(floor);
            text = render_in(report, room);
        }
    }
    text
}

fn render_in(report: &Report, room: Room) -> String {
    let mut blocks = vec!["# What changes for Terraform users".to_string(), summary(report)];
    let of = |keep: &dyn Fn(&Change) -> bool| -> Vec<&Change> {
        report.changes.iter().filter(|change| keep(change)).collect()
    };
    let prominent = room.lines[Class::Breaking as usize];
    let breaking = of(&|change| change.class == Class::Breaking);
    if !breaking.is_empty() {
        blocks.push("## Breaking".into());
        blocks.extend(sections(&breaking, "###", prominent, room));
    }
    blocks.extend(sections(
        &of(&|change| change.rule == Rule::DefaultChanged),
        "##",
        prominent,
        room,
    ));
    blocks.extend(identifiers(report, prominent));
    for class in [Class::Behavioural, Class::Additive, Class::DocsOnly] {
        let folded = of(&|change| change.class == class && change.rule != Rule::DefaultChanged);
        if !folded.is_empty() {
            let summary = format!("{} {}", folded.len(), label(class));
            blocks.push(format!("<details>\n<summary>{summary}</summary>"));
            blocks.extend(sections(&folded, "###", room.lines[class as usize], room));
            blocks.push("</details>".into());
        }
    }
    blocks.join("\n\n") + "\n"
}

fn summary(report: &Report) -> String {
    let base = &report.base[..report.base.len().min(12)];
    if report.changes.is_empty() {
        return format!("Nothing has changed since {base}.");
    }
    let count = |class| report.changes.iter().filter(|change| change.class == class).count();
    let rest = [Class::Behavioural, Class::Additive, Class::DocsOnly]
        .map(|class| format!("{} {}", count(class), label(class)));
    format!("Since {base}: **{} breaking**, {}.", count(Class::Breaking), rest.join(", "))
}

fn label(class: Class) -> &'static str {
    match class {
        Class::Breaking => "breaking",
        Class::Behavioural => "behavioural",
        Class::Additive => "additive",
        Class::DocsOnly => "docs-only",
    }
}

/// A heading and a list for each rule.
fn sections(changes: &[&Change], level: &str, most: usize, room: Room) -> Vec<String> {
    let section = |changes: &[&Change]| {
        let rule = changes[0].rule;
        let lines = changes
            .chunk_by(|a, b| a.resource == b.resource)
            .map(|changes| resource_line(changes, room.changes_per_line));
        let heading = format!("{level} {} (`{}`, {})", rule.title(), rule.id(), changes.len());
        format!("{heading}\n\n{}", list(lines.collect(), most))
    };
    changes.chunk_by(|a, b| a.rule == b.rule).map(section).collect()
}

/// One resource's changes under one rule. Attributes that changed alike share their values.
fn resource_line(changes: &[&Change], most: usize) -> String {
    let resource = format!("`{}`", changes[0].resource);
    if changes[0].class == Class::DocsOnly {
        return resource;
    }
    let shown = &changes[..changes.len().min(most)];
    let group = |alike: &[&Change]| {
        let names: Vec<_> = alike.iter().filter_map(|change| attribute(change)).collect();
        match (names.join(", "), values(alike[0])) {
            (names, values) if names.is_empty() || values.is_empty() => names + &values,
            (names, values) => format!("{names} ({values})"),
        }
    };
    let mut groups: Vec<_> = shown.chunk_by(|a, b| values(a) == values(b)).map(group).collect();
    if changes.len() > most {
        groups.push(format!("and {} more", changes.len() - most));
    }
    match groups.join("; ") {
        text if text.is_empty() => resource,
        text => format!("{resource}: {text}"),
    }
}

fn attribute(change: &Change) -> Option<String> {
    let name = format!("`{}`", change.attribute.as_ref()?);
    Some(match change.json_path.as_slice() {
        [] => name,
        keys => format!("{} in the JSON of {name}", code(&keys.join("."))),
    })
}

fn values(change: &Change) -> String {
    match change.rule {
        Rule::AttributeAdded => String::new(),
        Rule::AttributeRemoved => change.after.as_deref().map(code).unwrap_or_default(),
        _ => {
            let values = change.before.iter().chain(&change.after).map(|value| code(value));
            values.collect::<Vec<_>>().join(" → ")
        }
    }
}

fn identifiers(report: &Report, most: usize) -> Option<String> {
    let line =
        |part: &super::PresumedIdentifier| format!("`{}`: `{}`", part.resource, part.attribute);
    let lines: Vec<_> = report.identifiers_to_review.iter().map(line).collect();
    (!lines.is_empty()).then(|| {
        format!(
            "## Identifiers to review ({})\n\n\
             These are required only because nothing says that the service generates them. \
             Where it does, `ccforge lint` prints the override that makes them optional.\n\n{}",
            lines.len(),
            list(lines, most)
        )
    })
}

fn list(mut lines: Vec<String>, most: usize) -> String {
    if lines.len() > most {
        let left_out = lines.split_off(most).len();
        lines.push(format!("{left_out} not shown: `ccforge diff --format json` has them all"));
    }
    lines.iter().map(|line| format!("- {line}")).collect::<Vec<_>>().join("\n")
}

/// Text from a schema goes in a code span, where it can be neither markup nor a mention.
fn code(text: &str) -> String {
    match text.char_indices().nth(MAX_VALUE_CHARS) {
        Some((end, _)) => prose::code(&format!("{}…", &text[..end])),
        None => prose::code(text),
    }
}

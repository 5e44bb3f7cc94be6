//! The results, as a table and as JUnit XML.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use askama::filters::{Html, escape};

use super::exceptions::{Exceptions, Verdict};
use super::outcome::{Mode, Outcome, Step};
use crate::support::stdout;

/// A longer table holds only what failed.
const MAX_ROWS: usize = 100;

const COLUMNS: [(&str, Step); 10] = [
    ("create", Step::Create),
    ("plan", Step::PlanAfterCreate),
    ("update", Step::Update),
    ("plan", Step::PlanAfterUpdate),
    ("drift", Step::Drift),
    ("replace", Step::Replace),
    ("delete-line", Step::DeleteLine),
    ("import", Step::Import),
    ("destroy", Step::Destroy),
    ("disappear", Step::Disappear),
];

type Row<'a> = (&'a Outcome, Verdict);

pub fn finish(
    outcomes: &[Outcome],
    exceptions: &Exceptions,
    junit: &Path,
    kept: &Path,
) -> Result<ExitCode> {
    let mut rows: Vec<_> = outcomes.iter().map(|it| (it, exceptions.verdict(it))).collect();
    rows.sort_by_key(|(outcome, _)| (outcome.mode, &outcome.name));
    let mut text = table(&rows);
    let mut has_failed = false;
    for (Outcome { name, mode, .. }, verdict) in &rows {
        if let Verdict::Failed(cause) = verdict {
            text += &format!("{name} {mode} {cause}\n\n");
            has_failed = true;
        }
    }
    let mut by_mode: BTreeMap<Mode, Vec<&Row>> = BTreeMap::new();
    rows.iter().for_each(|row| by_mode.entry(row.0.mode).or_default().push(row));
    text.extend(by_mode.iter().map(|(mode, rows)| summary(*mode, rows)));
    if rows.is_empty() {
        text += "There is no type to test.\n";
    } else if has_failed {
        text += &format!("The configurations that failed are in {}.\n", kept.display());
    }
    stdout::print(&text)?;
    fs::create_dir_all(junit.parent().unwrap_or(junit))
        .and_then(|()| fs::write(junit, xml(&by_mode)))
        .with_context(|| format!("cannot write {}", junit.display()))?;
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn table(rows: &[Row]) -> String {
    let is_shown = |row: &&Row| rows.len() <= MAX_ROWS || !matches!(row.1, Verdict::Passed);
    let shown: Vec<_> = rows.iter().filter(is_shown).collect();
    let Some(width) = shown.iter().map(|(outcome, _)| outcome.name.chars().count()).max() else {
        return String::new();
    };
    let titles = COLUMNS.map(|(title, _)| title).join("  ");
    let mut text = format!("{:width$}  {:16}  {titles}\n", "", "");
    for (Outcome { name, mode, taken, failure }, verdict) in shown {
        let failed = failure.as_ref().map(|(step, _)| Step::Create.max(*step));
        let cells = COLUMNS.map(|(title, step)| {
            let cell = match verdict {
                Verdict::Expected(_) if failed == Some(step) => "known",
                _ if failed == Some(step) => "FAIL",
                _ if taken.contains(&step) => "ok",
                _ => "-",
            };
            format!("{cell:0$}", title.len())
        });
        text += &format!("{name:width$}  {mode:16}  {}\n", cells.join("  ").trim_end());
    }
    text + "\n"
}

fn summary(mode: Mode, rows: &[&Row]) -> String {
    let passed: Vec<_> = rows.iter().filter(|row| matches!(row.1, Verdict::Passed)).collect();
    let expected = rows.iter().filter(|row| matches!(row.1, Verdict::Expected(_))).count();
    let [updated, drifted, replaced, trimmed] =
        [Step::Update, Step::Drift, Step::Replace, Step::DeleteLine]
            .map(|step| passed.iter().filter(|row| row.0.taken.contains(&step)).count());
    format!(
        "{mode}: {} of {} pass, {updated} with an update, {drifted} with drift, {replaced} with a \
         replacement and {trimmed} with a deleted line. {expected} fail as listed, and {} otherwise.\n",
        passed.len(),
        rows.len(),
        rows.len() - passed.len() - expected
    )
}

fn xml(by_mode: &BTreeMap<Mode, Vec<&Row>>) -> String {
    let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n".to_owned();
    for (mode, rows) in by_mode {
        let failures = rows.iter().filter(|row| matches!(row.1, Verdict::Failed(_))).count();
        let tests = rows.len();
        text +=
            &format!("  <testsuite name=\"{mode}\" tests=\"{tests}\" failures=\"{failures}\">\n");
        for (outcome, verdict) in rows {
            let body = match verdict {
                Verdict::Passed => String::new(),
                Verdict::Expected(cause) => format!("<skipped message=\"{}\"/>", escaped(cause)),
                Verdict::Failed(cause) => format!("<failure message=\"{}\"/>", escaped(cause)),
            };
            let name = escaped(&outcome.name);
            text +=
                &format!("    <testcase classname=\"{mode}\" name=\"{name}\">{body}</testcase>\n");
        }
        text += "  </testsuite>\n";
    }
    text + "</testsuites>\n"
}

/// XML has no form for most control characters.
fn escaped(text: &str) -> String {
    let Ok(escaped) = escape(text.replace(char::is_control, " "), Html);
    escaped.to_string()
}

//! The manual's links lead somewhere, its diagnostic codes exist, and it stays short.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use ccforge_acceptance::repository;
use ccforge_constraints::codes;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use walkdir::WalkDir;

const MOST_WORDS: usize = 14_000;

fn pages() -> Vec<(PathBuf, String)> {
    let top = WalkDir::new(repository()).max_depth(1);
    let files = top.into_iter().chain(WalkDir::new(repository().join("docs")));
    let paths = files.map(|entry| entry.unwrap().into_path());
    let pages = paths.filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn events(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES)
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &Path) -> BTreeSet<String> {
    let text = fs::read_to_string(page).unwrap();
    let (mut anchors, mut heading) = (BTreeSet::new(), None::<String>);
    for event in events(&text) {
        match (event, &mut heading) {
            (Event::Start(Tag::Heading { .. }), _) => heading = Some(String::new()),
            (Event::Text(words) | Event::Code(words), Some(heading)) => heading.push_str(&words),
            (Event::End(TagEnd::Heading(_)), _) => {
                let mut anchor = heading.take().unwrap().to_lowercase().replace(' ', "-");
                anchor.retain(|c| c.is_alphanumeric() || "-_".contains(c));
                anchors.insert(anchor);
            }
            _ => {}
        }
    }
    anchors
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let (mut checked, mut dead) = (0, Vec::new());
    for (page, text) in pages() {
        for event in events(&text) {
            let Event::Start(Tag::Link { dest_url, .. }) = event else { continue };
            if dest_url.starts_with("https://") {
                continue;
            }
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            checked += 1;
            if !target.exists() || (!anchor.is_empty() && !anchors(&target).contains(anchor)) {
                dead.push(format!("{}: {dest_url}", page.display()));
            }
        }
    }
    assert!(checked > 30 && dead.is_empty(), "{dead:#?}");
}

/// A word in code with a hyphen in it, and no mark of a flag or a path, is the id of something.
#[test]
fn every_code_and_rule_that_a_page_names_is_in_the_reference() {
    let (reference, manual): (Vec<_>, Vec<_>) =
        pages().into_iter().partition(|(path, _)| path.parent().unwrap().ends_with("reference"));
    let reference: String = reference.into_iter().map(|(_, text)| text).collect();
    assert!(codes::all().all(|code| reference.contains(&format!("\n## {}\n", code.id))));

    let is_id = |word: &str| {
        let is_plain =
            |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_lowercase());
        word.contains('-') && word.split('-').all(is_plain)
    };
    let mut unknown = BTreeSet::new();
    for (_, text) in &manual {
        let in_code = events(text).filter_map(|event| match event {
            Event::Code(word) if is_id(&word) => Some(word.to_string()),
            _ => None,
        });
        let quoted = text.split("Code: ").skip(1).filter_map(|it| it.split(['`', '\n']).next());
        unknown
            .extend(in_code.chain(quoted.map(String::from)).filter(|id| !reference.contains(id)));
    }
    unknown.retain(|word| !OTHER_NAMES.contains(&word.as_str()));
    assert_eq!(unknown, BTreeSet::new());
}

/// Names of programs and tags, which only look like ids.
const OTHER_NAMES: &[&str] = &["cargo-zigbuild", "ccforge-test", "pre-commit"];

#[test]
fn the_manual_is_short() {
    let is_counted = |path: &Path| {
        !path.ends_with("CHANGELOG.md") && !path.parent().unwrap().ends_with("reference")
    };
    let counted = pages().into_iter().filter(|(path, _)| is_counted(path));
    let words: usize = counted.map(|(_, text)| text.split_whitespace().count()).sum();
    assert!(words <= MOST_WORDS, "it has {words} words");
}

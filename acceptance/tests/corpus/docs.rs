//! The pages for the August bundle, read as the Registry reads them and held against the provider.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::LazyLock;

use ccforge_acceptance::{Provider, Workspace, repository, terraform};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::Value;

const TYPES: usize = 1484;
const FOLDERS: [&str; 5] = ["resources", "data-sources", "list-resources", "functions", "guides"];

/// Every page, by its path under `docs/`.
static PAGES: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let docs = Provider::august().project.join("generated/docs");
    let mut paths = vec!["index.md".to_owned()];
    for folder in FOLDERS {
        let files = fs::read_dir(docs.join(folder)).unwrap().map(Result::unwrap);
        paths.extend(files.map(|file| format!("{folder}/{}", file.file_name().display())));
    }
    assert_eq!(fs::read_dir(&docs).unwrap().count(), FOLDERS.len() + 1);
    paths
        .into_iter()
        .map(|path| (path.clone(), fs::read_to_string(docs.join(path)).unwrap()))
        .collect()
});

#[test]
fn pages_obey_the_registrys_rules() {
    assert_eq!(PAGES.keys().filter(|path| path.starts_with("resources/")).count(), TYPES);
    for (path, page) in &*PAGES {
        assert!(page.len() < 500_000, "{path} has {} bytes", page.len());
        assert!(path.ends_with(".md") && !path.contains("/awscc_"), "{path}");
        let (front, body) =
            page.strip_prefix("---\n").and_then(|page| page.split_once("\n---\n")).expect(path);
        let keys = front.lines().filter(|line| !line.starts_with(['#', ' ']));
        let keys: Vec<_> = keys.map(|line| line.split_once(": ").expect(path).0).collect();
        match path.as_str() {
            _ if path == "index.md" || path.starts_with("guides/") => {
                assert_eq!(keys, ["page_title", "description"], "{path}");
            }
            _ => assert_eq!(keys, ["page_title", "subcategory", "description"], "{path}"),
        }
        let callouts = body
            .split("\n\n")
            .filter(|text| ["-> ", "~> ", "!> "].iter().any(|mark| text.starts_with(mark)));
        assert!(callouts.into_iter().all(|callout| !callout.trim_end().contains('\n')), "{path}");
        for leftover in
            ["CFNlong", "CFNshort", "&lt;p&gt;", "\\`\\`", "Resource Type definition for AWS::"]
        {
            assert!(!body.contains(leftover), "{path} has {leftover}");
        }
        if let Some(stem) =
            path.strip_prefix("resources/").and_then(|name| name.strip_suffix(".md"))
        {
            let example = body.split_once("```terraform\n").expect(path).1;
            assert!(example.starts_with(&format!("resource \"awscc_{stem}\" ")), "{path}");
        }
    }
}

#[test]
fn few_pages_give_advice_that_holds_only_in_cloudformation() {
    const ADVICE: [&str; 14] = [
        "DeletionPolicy",
        "set a deletion policy",
        "UpdateReplacePolicy",
        "UpdatePolicy attribute",
        "DependsOn",
        "`Ref`",
        "!Ref",
        "Ref function",
        "Fn::",
        "GetAtt",
        "pdate requires",
        "dynamic reference",
        "CAPABILITY_",
        "stack is deleted",
    ];
    let advises = |page: &str| {
        // A name in JSON, an IAM action or an allowed value is no advice.
        let is_prose = |line: &&str| !line.starts_with("**") && !line.contains("` in JSON");
        let mut sentences = page.lines().filter(is_prose).flat_map(|line| line.split(". "));
        sentences
            .any(|it| !it.contains("ust be ") && ADVICE.iter().any(|advice| it.contains(advice)))
    };
    let (about_it, others): (Vec<_>, Vec<_>) = (PAGES.iter())
        .filter(|(_, page)| advises(page))
        .map(|(path, _)| path)
        .partition(|path| path.contains("/cloudformation_") || path.contains("/servicecatalog_"));
    println!("{} pages give such advice: {others:?}", others.len());
    assert!(others.len() <= 5);
    assert!(!about_it.is_empty(), "pages about CloudFormation keep theirs");
}

#[test]
fn pages_warn_of_the_updates_that_cloud_control_refuses() {
    let listed = fs::read_to_string(repository().join("acceptance/sweep-exceptions.toml")).unwrap();
    let listed: toml::Table = listed.parse().unwrap();
    let refused = listed["exception"].as_array().unwrap().iter().filter(|exception| {
        exception.get("message").and_then(toml::Value::as_str) == Some("required key")
    });
    let refused: Vec<_> = refused.flat_map(|it| it["types"].as_array().unwrap()).collect();
    assert!(refused.len() >= 13);
    for type_name in refused {
        let type_name = type_name.as_str().unwrap();
        let opening = format!("Manages a resource of the CloudFormation type `{type_name}`.");
        let page = PAGES.values().find(|page| page.contains(&opening)).expect(type_name);
        assert!(page.contains("!> **Cloud Control refuses every update"), "{type_name}");
    }
}

#[test]
fn model_labelled_links_to_its_meaning() {
    let mut links = 0;
    for (path, page) in PAGES.iter().filter(|(path, _)| *path != "index.md") {
        for after in page.split("odel-labelled").skip(1) {
            assert!(after.starts_with("](../index.md#how-facts-are-known)"), "{path}");
            links += 1;
        }
    }
    assert!(links > 0);
}

#[test]
fn no_link_is_dead() {
    let read: BTreeMap<_, _> =
        PAGES.iter().map(|(path, page)| (path.as_str(), anchors_and_links(path, page))).collect();
    for (path, (_, links)) in &read {
        assert!(!links.is_empty() || !path.contains("resources/"), "{path} has no links");
        for link in links.iter().filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = match file.strip_prefix("../") {
                Some(file) => file.to_owned(),
                None if file.is_empty() => path.to_string(),
                None => path.split_once('/').map_or(file.into(), |(it, _)| format!("{it}/{file}")),
            };
            let is_alive = read
                .get(target.as_str())
                .is_some_and(|(anchors, _)| anchor.is_empty() || anchors.contains(anchor));
            assert!(is_alive, "{path} links to {link}");
        }
    }
}

/// Also asserts that anchors are unique, and that they are the only HTML.
fn anchors_and_links(path: &str, page: &str) -> (BTreeSet<String>, Vec<String>) {
    let (mut anchors, mut links, mut in_heading) = (BTreeSet::new(), Vec::new(), false);
    for event in
        Parser::new_ext(page, Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS)
    {
        match event {
            Event::Start(Tag::Link { dest_url, .. }) => links.push(dest_url.into_string()),
            Event::Start(Tag::Heading { .. }) => in_heading = true,
            Event::End(TagEnd::Heading(_)) => in_heading = false,
            Event::Text(title) if in_heading => {
                anchors.insert(title.to_lowercase().replace(' ', "-"));
            }
            Event::Html(html) | Event::InlineHtml(html) if &*html != "</a>" => {
                let id = html.strip_prefix("<a id=\"").and_then(|rest| rest.strip_suffix("\">"));
                assert!(id.is_some_and(|id| anchors.insert(id.into())), "{path} has {html}");
            }
            _ => {}
        }
    }
    (anchors, links)
}

#[test]
fn pages_match_the_providers_schema() {
    let tf = Workspace::new(Provider::august());
    let schemas = tf.write("").run(&["providers", "schema", "-json"]).json();
    let provider = schemas["provider_schemas"].as_object().unwrap().values().next().unwrap();
    assert_eq!(provider["resource_schemas"].as_object().unwrap().len(), TYPES);

    let mut blocks = BTreeMap::from([("index.md".to_owned(), &provider["provider"]["block"])]);
    for (folder, key) in FOLDERS.into_iter().zip([
        "resource_schemas",
        "data_source_schemas",
        "list_resource_schemas",
    ]) {
        for (name, schema) in provider[key].as_object().into_iter().flatten() {
            blocks.insert(
                format!("{folder}/{}.md", name.strip_prefix("awscc_").unwrap()),
                &schema["block"],
            );
        }
    }
    let functions =
        PAGES.keys().filter_map(|it| it.strip_prefix("functions/")?.strip_suffix(".md"));
    assert!(functions.eq(provider["functions"].as_object().unwrap().keys()));
    let is_visible = |path: &&String| match path.split_once('/') {
        Some(("functions" | "guides", _)) => false,
        Some(("list-resources", _)) => terraform().supports_query(),
        _ => true,
    };
    assert!(
        blocks.keys().eq(PAGES.keys().filter(is_visible)),
        "pages and schemas have other names"
    );
    for (path, block) in blocks {
        compare(&sections(&PAGES[&path]), "", block, &path);
    }
}

#[derive(Debug)]
struct Documented<'a> {
    group: &'a str,
    /// The type, then the marks.
    labels: Vec<&'a str>,
    nested: Option<&'a str>,
}

/// A page's attributes by name, under their section's anchor. The top level has none.
type Sections<'a> = BTreeMap<&'a str, BTreeMap<&'a str, Documented<'a>>>;

fn sections(page: &str) -> Sections<'_> {
    let (mut sections, mut anchor, mut group) = (Sections::from([("", BTreeMap::new())]), "", "");
    for line in page.split_once("\n## Schema\n").unwrap().1.lines() {
        if let Some(id) = line.strip_prefix("<a id=\"") {
            anchor = id.trim_end_matches("\"></a>");
            sections.insert(anchor, BTreeMap::new());
        } else if let title @ ("Required" | "Optional" | "Read-Only") =
            line.trim_matches(['#', ' ', ':'])
        {
            group = title;
        } else if let Some((name, rest)) =
            line.strip_prefix("- `").and_then(|item| item.split_once("` ("))
        {
            let labels = rest
                .split_once(')')
                .unwrap()
                .0
                .split(", ")
                .map(|label| label.trim_matches('*'))
                .collect();
            let nested = rest
                .rsplit_once("](#nested")
                .map(|(before, _)| rest[before.len() + 3..].trim_end_matches(")."));
            let twice = sections
                .get_mut(anchor)
                .unwrap()
                .insert(name, Documented { group, labels, nested });
            assert!(twice.is_none(), "{name} is listed twice");
        }
    }
    sections
}

fn compare(sections: &Sections, anchor: &str, block: &Value, place: &str) {
    let members = |key| block[key].as_object().into_iter().flatten();
    let served: BTreeMap<_, _> = members("attributes")
        .chain(members("block_types"))
        .map(|(name, schema)| (name.as_str(), schema))
        .collect();
    let documented = &sections[anchor];
    assert_eq!(Vec::from_iter(documented.keys()), Vec::from_iter(served.keys()), "{place}");
    for (name, schema) in served {
        let (place, item) = (format!("{place} {name}"), &documented[name]);
        let group = match (
            schema["required"] == true,
            schema["optional"] == true || schema["block"].is_object(),
        ) {
            (true, _) => "Required",
            (false, true) => "Optional",
            (false, false) => "Read-Only",
        };
        assert_eq!((item.group, item.labels[0]), (group, type_label(schema).as_str()), "{place}");
        for flag in ["sensitive", "deprecated"] {
            assert_eq!(item.labels.contains(&flag), schema[flag] == true, "{place} {flag}");
        }
        assert_eq!(item.labels.contains(&"never stored"), schema["write_only"] == true, "{place}");
        assert!(
            group != "Read-Only" || !item.labels.iter().any(|label| label.contains("replacement")),
            "{place}"
        );
        if let Some(nested) = schema.get("nested_type").or(schema.get("block")) {
            compare(sections, item.nested.expect(&place), nested, &place);
        }
    }
}

fn type_label(schema: &Value) -> String {
    fn plain(ty: &Value) -> String {
        match (ty.as_str().or(ty[0].as_str()).unwrap(), ty[1][0] == "object") {
            ("bool", _) => "Boolean".into(),
            (kind @ ("list" | "set" | "map"), false) => {
                format!("{} of {}", capital(kind), plain(&ty[1]))
            }
            (kind @ ("list" | "set" | "map"), true) => format!("Attributes {}", capital(kind)),
            (kind, _) => capital(kind),
        }
    }
    fn capital(word: &str) -> String {
        word[..1].to_uppercase() + &word[1..]
    }
    match schema["nested_type"]["nesting_mode"].as_str() {
        Some("single") => "Attributes".into(),
        Some(mode) => format!("Attributes {}", capital(mode)),
        None if schema["block"].is_object() => "Block".into(),
        None => plain(&schema["type"]),
    }
}

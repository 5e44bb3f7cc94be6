//! What `ccforge learn` makes of a live test, and of the recordings.

use std::collections::BTreeSet;
use std::fs;

use ccforge::Project;
use ccforge::model::Resource;
use ccforge_acceptance::{
    ACCOUNT, Catalog, Ccforge, Facts, Options, Provider, Recipe, Simulator, Workspace,
    august_bundle, catalog, repository, shared,
};
use ccforge_simulator::{Event, Trace, Verb};
use serde_json::{Value, json};

const PROGRAM: &str = env!("CARGO_BIN_EXE_command");
const CLASSES: &str = "schemas/overrides/live.toml";
const LEARNED: &str = "schemas/overrides/learned.toml";

/// A type, a pointer, a key and its value.
type Fact = [String; 4];

fn free_types() -> Vec<String> {
    let classes: Value =
        toml::from_str(&fs::read_to_string(repository().join(CLASSES)).unwrap()).unwrap();
    let mut classes = classes["resource"].as_array().unwrap().iter();
    serde_json::from_value(classes.find(|it| it["live"] == "free").unwrap()["type"].clone())
        .unwrap()
}

/// It knows the classes and the identifiers, and no behaviour of ours.
fn ignorant() -> &'static Provider {
    let mut recipe = Recipe::new("ignorant").schemas(august_bundle()).only(free_types());
    for file in [CLASSES, "schemas/overrides/identifiers.toml"] {
        recipe = recipe.file(file, fs::read(repository().join(file)).unwrap());
    }
    recipe.without_our_overrides().build()
}

/// What our overrides say of the provider's types.
fn ours(provider: &Provider) -> Vec<Value> {
    let mut sources = Project::open(&provider.project).unwrap().sources;
    sources.0.retain(|path, _| path.starts_with("schemas/types/"));
    let model = Project::from_sources(sources).unwrap().infer().unwrap();
    model.resources.iter().flat_map(Resource::facts_as_overrides).collect()
}

/// The trace of a live test on a service with these facts, and the behaviours that it teaches.
fn live(entries: &[Value], types: &[&str]) -> (Trace, BTreeSet<Fact>) {
    let options = Options { facts: Facts::new(entries.to_vec()).unwrap(), ..Options::default() };
    let cloud = Simulator::start(&ignorant().catalog, options).unwrap().into();
    let ccforge =
        Ccforge::in_workspace(PROGRAM, ignorant(), Workspace::with_cloud(ignorant(), cloud));
    let run = ccforge.test(&[&["--live", "--account", ACCOUNT, "--yes"], types].concat());
    println!("{}", run.stdout);
    assert!(matches!(run.code, Some(0 | 1)), "{run}");
    let cloud = &ccforge.workspace.cloud;
    assert!(ignorant().catalog.type_names().all(|name| cloud.models(name).is_empty()), "{run}");

    let files = fs::read_dir(ccforge.project().join(".ccforge-live")).unwrap();
    let file = files
        .map(|entry| entry.unwrap().path())
        .find(|path| path.extension().is_some_and(|it| it == "jsonl"))
        .unwrap();
    let printed = ccforge.run(&["learn", file.to_str().unwrap()]).assert_success().stdout;
    assert!(run.stdout.contains(&printed));
    let printed: Value = toml::from_str(&printed).unwrap();
    let learned = printed["behaviour"].as_array().into_iter().flatten().map(fact).collect();
    (Trace::parse("trace", &fs::read_to_string(file).unwrap()).unwrap(), learned)
}

/// A reset shows first of all as a removal that is ignored.
fn fact(entry: &Value) -> Fact {
    let mut keys = entry.as_object().unwrap().iter();
    let (key, value) =
        keys.find(|(key, _)| !["type", "pointer", "reason"].contains(&key.as_str())).unwrap();
    let (key, value) =
        if key == "reset" { ("removal_ignored", &json!(true)) } else { (key.as_str(), value) };
    let [type_name, pointer] =
        ["type", "pointer"].map(|key| entry[key].as_str().unwrap().to_owned());
    [type_name, pointer, key.to_owned(), value.to_string()]
}

/// Decided without `learn`: a service without the fact would have answered otherwise.
fn is_exercised(catalog: &Catalog, entries: &[Value], entry: &Value, trace: &Trace) -> bool {
    let [type_name, pointer, key, _] = fact(entry);
    let path = pointer.trim_start_matches("/properties");
    let calls = |verb| {
        trace.events.iter().filter(move |it| it.call == verb && it.type_name == entry["type"])
    };
    let is_usual = |value: &Value| {
        entries.iter().any(|it| {
            it["type"] == *type_name && it["pointer"] == *pointer && it["usual"] == *value
        })
    };
    let removes =
        |update: &Event| update.patch.iter().any(|it| it["op"] == "remove" && it["path"] == path);
    if key == "removal_ignored" {
        let was_usual = calls(Verb::Create).any(|it| it.model.pointer(path).is_some_and(is_usual));
        return calls(Verb::Update).any(removes) && !was_usual;
    }
    if key == "empty_refused" {
        let name = path.rsplit('/').next().unwrap().to_lowercase();
        return calls(Verb::Update)
            .any(|it| it.message.to_lowercase().contains(&format!("{name}'")));
    }
    let reads = |entries: Vec<Value>| {
        let options = Options { facts: Facts::new(entries).unwrap(), ..Options::default() };
        let cloud = Simulator::start(catalog, options).unwrap();
        let read = |create: &Event| {
            cloud.reported(&type_name, &cloud.insert(&type_name, create.model.clone()))
        };
        calls(Verb::Create).map(read).collect::<Vec<_>>()
    };
    let of_type = || entries.iter().filter(|other| other["type"] == *type_name).cloned();
    ["usual", "spelling", "order", "extended", "read_back"].contains(&key.as_str())
        && reads(of_type().collect()) != reads(of_type().filter(|other| other != entry).collect())
}

fn recovers(types: &[&str], least_exercised: usize) {
    let entries = ours(ignorant());
    let (trace, learned) = live(&entries, types);
    let exercised =
        entries.iter().filter(|it| is_exercised(&ignorant().catalog, &entries, it, &trace));
    let exercised: BTreeSet<_> = exercised.map(fact).collect();
    let missed: Vec<_> = exercised.difference(&learned).collect();
    let true_ones: BTreeSet<_> = entries.iter().map(fact).collect();
    let invented: Vec<_> = learned.difference(&true_ones).collect();
    println!("{} facts exercised. Missed: {missed:#?}. Invented: {invented:#?}", exercised.len());
    assert!(
        exercised.len() >= least_exercised
            && missed.len() * 20 <= exercised.len()
            && invented.is_empty()
    );
}

#[test]
fn a_live_test_recovers_what_it_exercises_and_invents_nothing() {
    recovers(&["AWS::SQS::Queue", "AWS::ECR::Repository"], 4);
}

#[test]
#[ignore = "takes minutes, for docs/evidence.md"]
fn so_does_one_of_all_the_free_types() {
    recovers(&["--free", "--jobs", "4"], 50);
}

#[test]
#[ignore = "takes minutes, for docs/evidence.md"]
fn a_service_that_only_echoes_teaches_no_behaviour() {
    let (trace, learned) = live(&[], &["--free", "--jobs", "4"]);
    let types: BTreeSet<_> = trace.events.iter().map(|event| &event.type_name).collect();
    assert!(types.len() >= 30, "{types:?}");
    assert_eq!(learned, BTreeSet::new());
}

#[test]
#[ignore = "takes minutes, for docs/evidence.md"]
fn what_the_recordings_teach_makes_them_pass_without_our_overrides() {
    let recordings = fs::read_to_string(shared().join("recordings/aws.jsonl")).unwrap();
    let (mut trace, mut types) = (String::new(), BTreeSet::new());
    for line in recordings.lines() {
        let recording: Value = serde_json::from_str(line).unwrap();
        for (call, key, value) in [("create", "model", "declared"), ("read", "properties", "read")]
        {
            let event = json!({
                "format": 1, "type": recording["type"], "region": "us-east-1", "call": call,
                "identifier": recording["identifier"], key: recording[value], "outcome": "success",
            });
            trace += &format!("{event}\n");
        }
        types.insert(recording["type"].as_str().unwrap().to_owned());
    }
    // `learn` needs the schemas and no binary, so any provider will do for the rest of the project.
    let (ccforge, catalog) =
        (Ccforge::new(PROGRAM, Provider::committed()), catalog(&august_bundle()));
    fs::remove_dir_all(ccforge.project().join("schemas")).unwrap();
    let files = &ccforge.workspace;
    files.write_file("project/schemas/ccforge.toml", "overrides.built_in = false\n");
    for name in &types {
        let file = format!("project/schemas/types/{}.json", name.replace("::", "-"));
        files.write_file(&file, &catalog.document(name).unwrap().to_string());
    }
    files.write_file("recordings.jsonl", &trace);
    println!("{}", ccforge.run(&["learn", "--write", "recordings.jsonl"]).assert_success().stdout);
    let learned = fs::read(ccforge.project().join(LEARNED)).unwrap();
    let recipe = Recipe::new("recordings-learned").schemas(august_bundle()).only(&types);
    let provider = recipe.without_our_overrides().file(LEARNED, learned).build();
    let (total, failures) = crate::recordings::replay(provider);
    assert!(total - failures.len() >= 465, "{} of {total} pass", total - failures.len());
}

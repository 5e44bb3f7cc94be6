//! The examples in the docs for the August bundle.

mod lifecycle;
mod references;

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::{env, fs};

use ccforge::Project;
use ccforge::outputs::example::Examples;
use ccforge_acceptance::{Provider, Workspace, repository};

/// The model behind the pages.
static EXAMPLES: LazyLock<Examples<'static>> = LazyLock::new(|| {
    let project = Project::open(&Provider::august().project).unwrap();
    let provider = Box::leak(Box::new(project.infer().unwrap()));
    Examples::new(provider)
});

/// A block of Terraform on a page.
struct Example {
    /// The page's path under `docs/`, without `.md`.
    page: String,
    text: String,
    /// A description stands before it.
    is_written: bool,
}

impl Example {
    /// The first examples of each page in a folder.
    fn of_folder(folder: &str, most: usize) -> Vec<Self> {
        let mut examples = Vec::new();
        for entry in
            fs::read_dir(Provider::august().project.join("generated/docs").join(folder)).unwrap()
        {
            let path = entry.unwrap().path();
            let text = fs::read_to_string(&path).unwrap();
            let is_written = !text.contains("## Example Usage\n\n```");
            // A resource may have several examples, and all stand before its identifier.
            let (text, most) = match text.split_once("\n## Identifier\n") {
                Some((usage, _)) if folder == "resources" => (usage, usize::MAX),
                _ => (text.as_str(), most),
            };
            examples.extend(text.split("\n```terraform\n").skip(1).take(most).map(|rest| Self {
                page: format!("{folder}/{}", path.file_stem().unwrap().display()),
                text: format!("{}\n", rest.split_once("\n```").unwrap().0),
                is_written,
            }));
        }
        examples.sort_by(|a, b| a.page.cmp(&b.page));
        examples
    }

    /// Many examples share a run, so each gets names of its own: a reference to another page's
    /// resource then leads nowhere, as it would if the example stood alone.
    fn isolated(&self, number: usize) -> String {
        let prefix = format!("p{number}_");
        let labels = self.text.lines().filter_map(|line| {
            line.strip_prefix("resource \"").or(line.strip_prefix("data \""))?.split_once("\" \"")
        });
        let mut text = self.text.clone();
        let types = labels.map(|(ty, _)| ty).collect::<BTreeSet<_>>();
        let openings = types.into_iter().flat_map(|ty| [format!("\"{ty}\" \""), format!("{ty}.")]);
        for opening in openings.chain(["variable \"", "output \"", "var."].map(String::from)) {
            text = text.replace(&opening, &format!("{opening}{prefix}"));
        }
        text
    }
}

/// A seeded sample, or what `CCFORGE_EXAMPLES` asks for: `all`, or a part such as `2/4`.
fn chosen(mut examples: Vec<Example>, sample: usize) -> Vec<Example> {
    let Ok(wanted) = env::var("CCFORGE_EXAMPLES") else {
        fastrand::Rng::with_seed(16).shuffle(&mut examples);
        examples.truncate(sample);
        return examples;
    };
    let (part, parts) =
        if wanted == "all" { ("1", "1") } else { wanted.split_once('/').expect(&wanted) };
    let (part, parts): (usize, usize) = (part.parse().unwrap(), parts.parse().unwrap());
    examples.into_iter().skip(part - 1).step_by(parts).collect()
}

#[test]
fn examples_are_valid_alone_and_formatted() {
    let mut examples = Example::of_folder("resources", 1);
    assert_eq!(examples.iter().map(|it| &it.page).collect::<BTreeSet<_>>().len(), 1484);
    for Example { page, text, .. } in &examples {
        let opening = format!("resource \"{}\" ", page.replace("resources/", "awscc_"));
        assert!(text.starts_with(&opening), "{page}:\n{text}");
    }
    let built_in = |example: &Example| {
        !example.page.contains('_') || example.page.ends_with("/caller_identity")
    };
    let (built_in, of_types) =
        Example::of_folder("data-sources", 2).into_iter().partition::<Vec<_>, _>(built_in);
    let general = [built_in, Example::of_folder("functions", 1), Example::of_folder("guides", 1)];
    assert_eq!(general.each_ref().map(Vec::len), [3, 4, 7]);
    examples.extend(general.into_iter().flatten().chain(chosen(of_types, 100)));

    let tf = Workspace::new(Provider::august());
    let mut modules = vec![String::new(); 10];
    for (number, example) in examples.iter().enumerate() {
        modules[number % 10] += &format!("# {}\n{}\n", example.page, example.isolated(number));
    }
    for (number, text) in modules.iter().enumerate() {
        tf.write_file(&format!("examples{number}.tf"), text);
    }
    tf.validate().assert_success();
    tf.run(&["fmt", "-check", "-diff", "-no-color"]).assert_success();
}

#[test]
fn every_written_example_fits_the_bundle() {
    let names = |folder: &str| {
        let files = fs::read_dir(repository().join("templates/examples").join(folder)).unwrap();
        let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
        names.filter_map(|name| Some(name.strip_suffix(".tf")?.to_owned())).collect::<Vec<_>>()
    };
    let examples =
        Example::of_folder("resources", 1).into_iter().chain(Example::of_folder("guides", 1));
    let mut shown: Vec<_> = examples.filter(|it| it.is_written).map(|it| it.page).collect();
    let (types, stacks) = (names(""), names("stacks"));
    assert!(types.len() >= 50 && stacks.len() == 4);
    let pages = types
        .iter()
        .map(|it| format!("resources/{}", it.split('.').next().unwrap()))
        .chain(stacks.iter().map(|it| format!("guides/{it}")));
    for page in pages {
        let place = shown.iter().position(|it| *it == page);
        shown.swap_remove(place.unwrap_or_else(|| panic!("{page} lacks a written example")));
    }
}

#[test]
fn few_examples_hold_a_made_up_arn_or_id() {
    // An ARN that is put together from data sources is not made up.
    let is_made_up = |literal: &str| {
        let is_id = |word: &str| {
            let digits = word.bytes().filter(u8::is_ascii_digit).count();
            word.len() >= 8 && digits >= 3 && (digits >= 8 || !word.contains(['T', 'Z']))
        };
        (literal.contains("arn:") && !literal.contains("${"))
            || literal.split(|c: char| !c.is_ascii_alphanumeric()).any(is_id)
    };
    assert!(
        ["arn:aws:s3:::x", "vpc-0123456789abcdef0", "123456789012"].into_iter().all(is_made_up)
    );
    let examples = Example::of_folder("resources", 1);
    let found = examples.iter().filter_map(|example| {
        let lines = example.text.lines().filter(|line| !line.starts_with("  description "));
        let mut literals = lines.flat_map(|line| line.split('"').skip(1).step_by(2));
        Some((&example.page, literals.find(|it| !it.starts_with("awscc_") && is_made_up(it))?))
    });
    let found: Vec<_> = found.collect();
    println!("{} examples hold a made-up ARN or id: {found:#?}", found.len());
    assert!(found.len() <= 30);
}

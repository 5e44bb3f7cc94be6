//! `ccforge init`: starts a project with no types.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use askama::Template;

use crate::load::config::{self, Config, ProviderConfig};
use crate::support::bundled;
use crate::{Error, Errors, OVERRIDES_DIR, TYPES_DIR};

/// Start a project with no types, and the workflows that check, update and release it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ccforge init
  ccforge -C terraform-provider-acme init --name acme --source example.com/platform/acme")]
pub struct Args {
    /// The provider's name, which starts every resource name
    #[arg(long, default_value_t = ProviderConfig::default().name)]
    name: String,
    /// The provider's address in required_providers [default: ccforge/NAME]
    #[arg(long, value_name = "ADDRESS")]
    source: Option<String>,
}

/// Files that many a new repository already has, and that a project can do without.
const OPTIONAL_FILES: [(&str, &str); 3] = [
    // The key of a trace would let its reader test guesses of the secrets in it.
    (".gitignore", "/target\n*.jsonl.key\n"),
    // `generate --check` compares bytes.
    (".gitattributes", "* text=auto eol=lf\n"),
    (
        ".cargo/config.toml",
        "[env]\n\
         # aws-lc then seeds itself from the operating system, and the provider starts sooner.\n\
         AWS_LC_SYS_NO_JITTER_ENTROPY = \"1\"\n",
    ),
];

const LICENCES: [&str; 5] = ["LICENSE", "LICENSE.md", "LICENSE.txt", "LICENCE", "COPYING"];

#[derive(Template)]
#[template(path = "project/Cargo.toml.txt")]
struct Manifest;

#[derive(Template)]
#[template(path = "project/ccforge.toml.txt")]
struct SettingsFile {
    name: toml::Value,
    source: toml::Value,
    version: toml::Value,
}

/// Declares files that are the same in every project. Askama finds them in a package as in a clone.
macro_rules! fixed_files {
    ($($name:ident: $template:literal => $path:literal,)*) => {
        $(#[derive(Template)] #[template(path = $template)] struct $name;)*

        fn fixed_files() -> askama::Result<Vec<(&'static str, String)>> {
            Ok(vec![$(($path, $name.render()?)),*])
        }
    };
}

fixed_files! {
    Overrides: "project/overrides.toml.txt" => "schemas/overrides/project.toml",
    Install: "project/install.yml.txt" => ".github/actions/install-ccforge/action.yml",
    Check: "project/check.yml.txt" => ".github/workflows/check.yml",
    Update: "project/update-schemas.yml.txt" => ".github/workflows/update-schemas.yml",
    Release: "project/release.yml.txt" => ".github/workflows/release.yml",
}

impl Args {
    pub(crate) fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        let provider =
            ProviderConfig { name: self.name, source: self.source, ..Default::default() };
        let settings = settings(&provider)?;
        Config::parse(settings.as_bytes()).map_err(blame_flags)?;

        let mut errors = Errors::default();
        let exists = |path: &str| root.join(path).symlink_metadata().is_ok();
        for path in ["Cargo.toml", "Cargo.lock", config::FILE, OVERRIDES_DIR] {
            if exists(path) {
                let remedy = "start the project in an empty folder, or name one with `-C DIR`";
                errors.push(Error::new(root.join(path).display(), "it already exists", remedy));
            }
        }
        errors.or(())?;

        let (manifest, keep) = (Manifest.to_string(), format!("{TYPES_DIR}/.gitkeep"));
        let mut files = BTreeMap::from([("Cargo.toml", &*manifest), (config::FILE, &settings)]);
        // Cargo drops what the provider does not need, and keeps the versions that we tested.
        for (path, text) in bundled::files("Cargo.lock") {
            files.insert(path, text);
        }
        // The provider holds the runtime, whose licence goes with it.
        if let Some((path, text)) = bundled::files("LICENSE").next()
            && !LICENCES.into_iter().any(exists)
        {
            files.insert(path, text);
        }
        let fixed = fixed_files()?;
        let fixed = fixed.iter().map(|(path, text)| (*path, text.as_str()));
        let optional = fixed.chain(OPTIONAL_FILES).chain([(&*keep, "")]);
        let (kept, missing): (Vec<_>, Vec<_>) = optional.partition(|(path, _)| exists(path));
        files.extend(missing);
        for (path, text) in files {
            let path = root.join(path);
            let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
            let written = folder.and_then(|()| fs::write(&path, text));
            let remedy = "start the project in a folder that you can write";
            written.map_err(|error| Error::new(path.display(), error, remedy))?;
        }
        for (path, _) in kept {
            println!("Kept your {path}.");
        }
        println!(
            "Started terraform-provider-{}. Next, in its folder:\n  \
             ccforge update          # sync AWS's schemas, or others with --from, and generate\n  \
             ccforge simulate        # try it without an AWS account\n  \
             ccforge dist            # build the zip of a release",
            provider.name
        );
        Ok(ExitCode::SUCCESS)
    }
}

fn settings(provider: &ProviderConfig) -> askama::Result<String> {
    let [name, source, version] = [&provider.name, &provider.source(), &provider.version]
        .map(|text| toml::Value::from(&**text));
    SettingsFile { name, source, version }.render()
}

/// The settings came from flags, so errors name those and not a file that is yet to be written.
fn blame_flags(Errors(errors): Errors) -> Errors {
    let blame = |error: Error| {
        let flag = error.place.as_deref().unwrap_or_default().replace("provider.", "--");
        Error { file: flag, place: None, ..error }
    };
    Errors(errors.into_iter().map(blame).collect())
}

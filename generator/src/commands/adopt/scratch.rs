//! A folder in which Terraform plans with our provider alone. Nothing is ever applied there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use super::aliases::Aliases;
use super::subject::Refusals;
use super::terraform::{Terraform, run, succeed};

pub struct Scratch<'a> {
    terraform: &'a Terraform,
    pub aliases: Aliases,
    folder: TempDir,
    var_files: Vec<PathBuf>,
}

/// Blocks of HCL, by the number of the classic block that they stand for.
pub type Configurations = BTreeMap<usize, String>;

/// The errors of a plan, by the number of the configuration that drew each.
pub type Failures = BTreeMap<usize, String>;

impl<'a> Scratch<'a> {
    /// `aliases` configure the provider, from the variables in `var_files`.
    pub fn new(
        terraform: &'a Terraform,
        aliases: Aliases,
        var_files: Vec<PathBuf>,
    ) -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        // Its plans and its state hold secrets.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("ccforge-adopt").tempdir()?;
        let scratch = Self { terraform, aliases, folder, var_files };
        fs::write(scratch.path("setup.tf"), &scratch.aliases.setup)?;
        // A provider under `dev_overrides` needs no `init`, which would ask a registry for it.
        if !run(scratch.command().arg("validate"))?.status.success() {
            succeed(scratch.command().args(["init", "-no-color", "-input=false"]))
                .context("Terraform cannot install the provider with your CLI configuration")?;
        }
        Ok(scratch)
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    fn command(&self) -> Command {
        let mut command = self.terraform.command(self.folder.path());
        // These would lead Terraform to the user's backend.
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text == "TF_DATA_DIR" || text == "TF_WORKSPACE" || text.starts_with("TF_CLI_ARGS") {
                command.env_remove(&name);
            }
        }
        command
    }

    /// Plans numbered configurations together. Gives the plan as JSON, or their errors.
    pub fn plan(&self, texts: &Configurations) -> Result<Result<Value, Failures>> {
        self.with_files(texts, || {
            let failures = self.try_plan(texts)?;
            if !failures.is_empty() {
                return Ok(Err(failures));
            }
            let plan = succeed(self.command().args(["show", "-json", "plan"]))?;
            Ok(Ok(serde_json::from_str(&plan).context("Terraform's plan is not JSON")?))
        })
    }

    /// What Terraform writes for these `import` blocks. It need not be valid.
    pub fn generate(&self, imports: &Configurations) -> Result<String> {
        self.with_files(imports, || {
            run(&mut self.plan_command("-generate-config-out=generated.tf"))?;
            let path = self.path("generated.tf");
            ensure!(path.exists(), "Terraform generated no configuration for the imports");
            let text = fs::read_to_string(&path)?;
            fs::remove_file(path)?;
            Ok(text)
        })
    }

    fn with_files<T>(&self, texts: &Configurations, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let path = |number: &usize| self.path(format!("{number}.tf"));
        texts.iter().try_for_each(|(number, text)| fs::write(path(number), text))?;
        let result = work()?;
        texts.keys().try_for_each(|number| fs::remove_file(path(number)))?;
        Ok(result)
    }

    fn plan_command(&self, flag: &str) -> Command {
        let mut command = self.command();
        command.args(["plan", "-json", "-input=false", flag]);
        command.args(self.var_files.iter().map(|it| format!("-var-file={}", it.display())));
        command
    }

    fn try_plan(&self, texts: &Configurations) -> Result<Failures> {
        let output = run(&mut self.plan_command("-out=plan"))?;
        let mut failures = Failures::new();
        for line in String::from_utf8_lossy(&output.stdout).lines() {
            let message: Value = serde_json::from_str(line).unwrap_or_default();
            let diagnostic = &message["diagnostic"];
            if diagnostic["severity"] != "error" {
                continue;
            }
            let field = |name: &str| diagnostic[name].as_str().unwrap_or_default();
            let detail = field("detail").lines().next().unwrap_or_default();
            let text = format!("{}: {detail}", field("summary"));
            let file = diagnostic["range"]["filename"].as_str().unwrap_or_default();
            let by_file = file.strip_suffix(".tf").and_then(|stem| stem.parse().ok());
            // A provider that refuses a move knows only the two types.
            let is_moved = |it: &str| {
                field("summary").split(' ').any(|word| it.contains(&format!("from = {word}.")))
            };
            let numbers: Vec<_> = match by_file.or_else(|| number_in(&text)) {
                Some(number) => vec![number],
                None => texts.keys().copied().filter(|it| is_moved(&texts[it])).collect(),
            };
            ensure!(
                !numbers.is_empty(),
                "Terraform cannot plan with the provider. {}: {}\n  help: check the credentials, \
                     and give the variables of the provider block with --var-file",
                field("summary"),
                field("detail")
            );
            for number in numbers {
                failures.entry(number).or_insert(text.clone());
            }
        }
        let is_explained = output.status.success() || !failures.is_empty();
        ensure!(is_explained, "Terraform failed: {}", String::from_utf8_lossy(&output.stderr));
        Ok(failures)
    }

    /// Each text as `terraform fmt` lays it out.
    pub fn format(&self, texts: &[&str]) -> Result<Vec<String>> {
        let folder = tempfile::tempdir_in(self.folder.path())?;
        let path = |number: usize| folder.path().join(format!("{number}.tf"));
        for (number, text) in texts.iter().enumerate() {
            fs::write(path(number), format!("{text}\n"))?;
        }
        succeed(self.command().args(["fmt", "-no-color"]).arg(folder.path()))
            .context("a rewritten block is not valid HCL, which is a fault of ccforge")?;
        let read = |number| Ok(fs::read_to_string(path(number))?.trim_end().to_owned());
        (0..texts.len()).map(read).collect()
    }
}

/// Each error after a clause that says what failed.
pub fn refusals(clause: &str, failures: Failures) -> Refusals {
    let reason = |text: String| format!("{clause}. {}", text.trim_end_matches('.'));
    failures.into_iter().map(|(number, text)| (number, reason(text))).collect()
}

/// The name in the scratch folder of one instance of a numbered configuration.
pub fn name(number: usize, instance: usize) -> String {
    format!("adopted_{number}_{instance}")
}

/// The number in the first such name in a text. Some errors have no place, but name their resource.
fn number_in(text: &str) -> Option<usize> {
    text.split_once("adopted_")?.1.split_once('_')?.0.parse().ok()
}

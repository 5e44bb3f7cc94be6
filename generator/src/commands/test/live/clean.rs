//! The folder of one type's live test, which stays until all that the test made is gone.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{FOLDER, PROVIDER_FILE, TAG, strays};
use crate::commands::test::Bench;
use crate::commands::test::batch::DOUBT_FILE;
use crate::commands::test::terraform::{Reach, Tools, Workspace};
use crate::model::Provider;
use crate::support::stdout;

pub struct Site {
    pub folder: PathBuf,
    /// What the test has in its resources' names and tags.
    pub name: String,
    pub account: String,
}

pub fn folders(root: &Path) -> Result<Vec<PathBuf>> {
    let folder = root.join(FOLDER);
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut folders = entries.collect::<Result<Vec<_>>>()?;
    folders.retain(|path| path.is_dir());
    folders.sort();
    Ok(folders)
}

pub(in crate::commands::test) fn all(bench: &Bench) -> Result<ExitCode> {
    let mut failures = 0;
    for folder in folders(bench.root)? {
        eprintln!("Cleaning {}, once no Terraform runs there", folder.display());
        if let Err(error) = one(bench, folder) {
            eprintln!("error: {error:#}");
            failures += 1;
        }
    }
    if failures > 0 {
        return Ok(ExitCode::FAILURE);
    }
    stdout::print("No live test has left anything.\n")?;
    Ok(ExitCode::SUCCESS)
}

fn one(bench: &Bench, folder: PathBuf) -> Result<()> {
    let lock = lock(&folder)?;
    let Ok(bytes) = fs::read(folder.join(PROVIDER_FILE)) else {
        // The test ended while we waited, or was killed before it could plan.
        let has_state = folder.join("terraform.tfstate").exists();
        ensure!(!has_state, "{} has a state but no {PROVIDER_FILE}", folder.display());
        return if folder.exists() { Ok(fs::remove_dir_all(folder)?) } else { Ok(()) };
    };
    let file: Value = serde_json::from_slice(&bytes)?;
    let block = &file["provider"][&bench.provider.name];
    let text = |value: &Value| {
        let text = value.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        text.with_context(|| {
            format!("{} is not as a test wrote it", folder.join(PROVIDER_FILE).display())
        })
    };
    let (name, account) =
        (text(&block["default_tags"]["tags"][TAG])?, text(&block["allowed_account_ids"][0])?);
    let workspace = Workspace::new(&bench.tools, &folder, Reach::Account(lock))?;
    Site { folder, name, account }.clean(bench.provider, &workspace)
}

impl Site {
    pub fn open<'a>(&self, tools: &'a Tools) -> Result<Workspace<'a>> {
        fs::create_dir_all(&self.folder)?;
        Workspace::new(tools, &self.folder, Reach::Account(lock(&self.folder)?))
    }

    pub fn clean(&self, provider: &Provider, workspace: &Workspace) -> Result<()> {
        let clean = || {
            let doubt = self.folder.join(DOUBT_FILE);
            if doubt.exists() {
                // Only the state's resources can be what these depend on, so they go first.
                strays::destroy(provider, workspace, &self.name, &self.account)?;
                fs::remove_file(doubt)?;
            }
            strays::destroy_all(workspace)?;
            anyhow::Ok(fs::remove_dir_all(&self.folder)?)
        };
        clean().with_context(|| {
            let (name, folder) = (&self.name, self.folder.display());
            format!("resources named or tagged {name} may be left. Their state is in {folder}; run `ccforge test --clean`")
        })
    }
}

/// Waits for the test that has the folder, and for any Terraform that has outlived it.
fn lock(folder: &Path) -> Result<File> {
    let lock = File::options().read(true).append(true).create(true).open(folder.join("lock"))?;
    lock.lock()?;
    Ok(lock)
}

//! The same test on a real account: with consent, under unique names, and leaving nothing.

mod clean;
mod consent;
mod strays;

use std::fs;
use std::path::Path;
use std::process::{self, ExitCode};
use std::sync::atomic::Ordering;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::Bench;
use super::batch::{Batch, IS_INTERRUPTED};
use super::case::Case;
use super::exceptions::Exceptions;
use super::outcome::{Mode, Outcome, Service, Step, Values};
use super::{frame, report, suite};
use crate::commands::learn;
use crate::model::Resource;
use crate::support::stdout;
use clean::Site;
pub(super) use clean::all as clean_all;
pub use consent::is_free;

const MODE: Mode = Mode { values: Values::Example, service: Service::Live };

/// Apart from `target/`, which people delete, since it holds the state of real resources.
const FOLDER: &str = ".ccforge-live";

/// The tag whose value is the unique name of the test that made a resource.
const TAG: &str = "ccforge-test";

const PROVIDER_FILE: &str = "provider.tf.json";

#[derive(clap::Args)]
#[command(next_help_heading = "On an account")]
pub struct Options {
    /// Create real resources with your credentials and endpoints, record the calls, and print what they teach
    #[arg(long)]
    pub live: bool,
    /// The account that --live may use. Credentials for any other are refused
    #[arg(long, value_name = "ID")]
    account: Option<String>,
    /// Do not ask before creating
    #[arg(long, requires = "live")]
    yes: bool,
    /// Let --live create a type whose cost and reach no override classes; may be repeated
    #[arg(long, value_name = "TYPE", requires = "live")]
    allow_unclassed: Vec<String>,
    /// Destroy what live tests that were killed have left, and test nothing
    #[arg(long, conflicts_with_all = ["types", "free"])]
    pub clean: bool,
}

pub(super) fn run<'a>(
    bench: &'a Bench<'a>,
    options: &Options,
    resources: &[&'a Resource],
    junit: &Path,
) -> Result<ExitCode> {
    let account =
        options.account.as_deref().context("--live needs --account, with the account's id")?;
    let is_id = account.len() == 12 && account.bytes().all(|byte| byte.is_ascii_digit());
    ensure!(is_id, "--account takes the 12 digits of an account's id, not `{account}`");
    ensure!(
        !resources.is_empty(),
        "the provider has none of the free types; `ccforge sync` adds them"
    );
    let left = clean::folders(bench.root)?.len();
    ensure!(
        left == 0,
        "another live test is running, or has left resources: run `ccforge test --clean` first"
    );

    let mut random = fastrand::Rng::new();
    let names: Vec<_> = resources.iter().map(|_| frame::unique_name(&mut random)).collect();
    let cases = resources.iter().zip(&names).map(|(resource, name)| {
        let case = Case::of_example(&bench.frames, resource, name, bench.seed);
        case.with_context(|| format!("{} has no example to test", resource.type_name))
    });
    let cases = cases.collect::<Result<Vec<_>>>()?;
    consent::check_classes(bench.provider, &cases, &options.allow_unclassed)?;

    let folder = bench.root.join(FOLDER);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join(".gitignore"), "*\n")?;
    let sites: Vec<_> = (cases.iter().zip(names))
        .map(|(case, name)| Site {
            folder: folder.join(format!("{}-{name}", case.module())),
            name,
            account: account.into(),
        })
        .collect();
    let mut batches = match agreed(bench, options, &cases, &sites) {
        Ok(batches) => batches,
        Err(error) => {
            // Nothing has been created. The folders of the later types do not exist.
            sites.iter().for_each(|site| drop(fs::remove_dir_all(&site.folder)));
            return Err(error);
        }
    };
    let started = humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace(':', "");
    let trace = folder.join(format!("{started}.jsonl"));
    for batch in &mut batches {
        batch.workspace.variables.insert("CCFORGE_RECORD", trace.clone().into());
    }
    ctrlc::set_handler(interrupt)?;
    let jobs = batches.into_iter().zip(&sites).collect();
    let outcomes =
        suite::in_parallel(bench.jobs, jobs, sites.len(), |(batch, site)| Ok(test(batch, site)))?;
    let code = report::finish(&outcomes, &Exceptions::default(), junit, &bench.failures_folder())?;
    if fs::metadata(&trace).is_ok_and(|file| file.len() > 0) {
        let (findings, trace) = (learn::findings(bench.provider, &trace)?, trace.display());
        stdout::print(&format!(
            "\n{findings}\nThe calls are in {trace}. `ccforge learn --write` on it saves these facts.\n"
        ))?;
    }
    Ok(code)
}

/// Plans each example, lists what it would create, and gets the user's consent.
fn agreed<'a>(
    bench: &'a Bench<'a>,
    options: &Options,
    cases: &'a [Case<'a>],
    sites: &[Site],
) -> Result<Vec<Batch<'a>>> {
    let (mut batches, mut listing, mut region) = (Vec::new(), String::new(), None);
    for (case, site) in cases.iter().zip(sites) {
        eprintln!("Planning {}", case.resource.type_name);
        let batch =
            Batch::new(bench, site.open(&bench.tools)?, None, MODE, std::slice::from_ref(case));
        let configure = |region: &Option<String>| {
            let block = json!({
                "allowed_account_ids": [site.account],
                "default_tags": { "tags": { TAG: site.name } },
                "region": region,
            });
            let file = json!({ "provider": { &bench.provider.name: block } });
            batch.workspace.write(PROVIDER_FILE, &file.to_string())
        };
        configure(&region)?;
        batch.prepare()?;
        let planned = consent::plan(&batch.workspace)?;
        listing += &consent::listed(bench.provider, case, &planned, &site.name)?;
        // Whatever the environment says later, --clean looks where the test was.
        region = region.or(consent::region(&planned));
        configure(&region)?;
        batches.push(batch);
    }
    let place = format!("account {}, region {}", sites[0].account, region.unwrap_or_default());
    stdout::print(&format!("This creates and then destroys, in {place}:\n\n{listing}\n"))?;
    if !options.yes {
        consent::ask()?;
    }
    Ok(batches)
}

fn test(mut batch: Batch, site: &Site) -> Vec<Outcome> {
    let ending = batch.live();
    let cleaned = site.clean(batch.bench.provider, &batch.workspace);
    let mut outcomes = batch.outcomes(ending);
    if let Err(error) = cleaned {
        eprintln!("error: {error:#}");
        outcomes.iter_mut().for_each(|outcome| outcome.fail(Step::Destroy, format!("{error:#}")));
    }
    outcomes
}

fn interrupt() {
    if IS_INTERRUPTED.swap(true, Ordering::SeqCst) {
        eprintln!("Leaving now. `ccforge test --clean` destroys what is left.");
        process::exit(130);
    }
    eprintln!(
        "Interrupted. Terraform finishes its step, and then all is destroyed. Ctrl-C again leaves at once."
    );
}

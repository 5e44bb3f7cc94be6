//! Wall time and peak memory of a command.

use std::fmt;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;
use wait4::Wait4;

pub const MIB: u64 = 1 << 20;

#[derive(Clone)]
pub struct Measure {
    pub seconds: f64,
    /// The resident memory of the command, or of its largest descendant.
    pub peak_bytes: u64,
    /// Standard output and standard error.
    pub output: String,
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2} s, {} MiB", self.seconds, self.peak_bytes / MIB)
    }
}

/// Runs a command that must succeed.
pub fn once(command: &mut Command) -> Result<Measure> {
    let log = NamedTempFile::new()?;
    command
        .stdin(Stdio::null())
        .stdout(log.as_file().try_clone()?)
        .stderr(log.as_file().try_clone()?);
    let start = Instant::now();
    let ended = command.spawn().with_context(|| format!("cannot run {command:?}"))?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    let output = String::from_utf8_lossy(&fs::read(log.path())?).into_owned();
    ensure!(ended.status.success(), "{command:?} failed:\n{output}");
    Ok(Measure { seconds, peak_bytes: ended.rusage.maxrss, output })
}

/// The median time and the highest peak of each piece of work. They take turns, so that a slow
/// spell of the machine falls on all of them.
pub fn medians<const N: usize>(
    rounds: usize,
    works: [&dyn Fn() -> Result<Measure>; N],
) -> Result<[Measure; N]> {
    let mut runs_by_work = works.map(|_| Vec::new());
    for _ in 0..rounds {
        for (work, runs) in works.iter().zip(&mut runs_by_work) {
            runs.push(work()?);
        }
    }
    Ok(runs_by_work.map(|mut runs| {
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let peak_bytes = runs.iter().map(|run| run.peak_bytes).max().unwrap_or_default();
        Measure { peak_bytes, ..runs.swap_remove(runs.len() / 2) }
    }))
}

/// Run a program and append its peak memory and processor time to a file. `bench` has Terraform start providers so
#[derive(clap::Args)]
pub struct PeakMemory {
    log: PathBuf,
    program: PathBuf,
}

impl PeakMemory {
    pub fn run(self) -> Result<ExitCode> {
        let ended = Command::new(self.program).spawn()?.wait4()?;
        let (peak, time) = (ended.rusage.maxrss, ended.rusage.utime + ended.rusage.stime);
        let mut log = File::options().create(true).append(true).open(self.log)?;
        log.write_all(format!("{peak} {}\n", time.as_secs_f64()).as_bytes())?;
        Ok(ExitCode::from(u8::from(!ended.status.success())))
    }
}

//! The rows on generating all code and docs.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use ccforge::load::cfn::Schema;
use ccforge::{Sources, TYPES_DIR};

use super::measure::{self, MIB, Measure};
use super::{Bench, Row, generate, peers};
use crate::{cargo, repository};

impl Bench {
    pub fn generating(&self) -> Result<Vec<Row>> {
        let python = &peers::cfn_cli(&self.folder)?;
        let xtask = || {
            let mut xtask = cargo::command();
            xtask.args(["xtask", "-C"]).arg(&self.project);
            xtask
        };
        measure::once(xtask().args(["generate", "--help"]))?;
        let large = tempfile::tempdir_in(&self.folder)?;
        self.multiply(large.path(), 10)?;

        eprintln!("Generating, and rendering docs with {}", peers::CFN_CLI);
        let [ours, through_xtask, tenfold, peer] = measure::medians(
            self.args.runs.into(),
            [
                &|| generate(&self.project, self.ccforge(&self.project)),
                &|| generate(&self.project, xtask()),
                &|| generate(large.path(), self.ccforge(large.path())),
                &|| self.render_peer_docs(python),
            ],
        )?;

        let speedup = peer.seconds / ours.seconds;
        let [overhead, growth] = [&through_xtask, &tenfold].map(|it| it.seconds / ours.seconds);
        Ok(vec![
            Row {
                work: "`ccforge generate`, all code and docs",
                ours: format!("{ours}: {speedup:.1} times faster"),
                beside: format!(
                    "cloudformation-cli, docs only: {peer} ({})",
                    peer.output.lines().last().unwrap_or_default()
                ),
                target: "30 times faster; under 1 GiB",
                met: speedup >= 30.0 && ours.peak_bytes < 1024 * MIB,
            },
            Row {
                work: "`cargo xtask generate`, once built",
                ours: format!("{through_xtask}: {overhead:.2} times as long"),
                beside: "`ccforge generate`".into(),
                target: "At most 3 times as long",
                met: overhead <= 3.0,
            },
            Row {
                work: "Ten times the schemas",
                ours: format!("{tenfold}: {growth:.1} times as long"),
                beside: "`ccforge generate`".into(),
                target: "At most 12 times as long",
                met: growth <= 12.0,
            },
        ])
    }

    fn render_peer_docs(&self, python: &Path) -> Result<Measure> {
        let docs = tempfile::tempdir_in(&self.folder)?;
        let script = repository().join("xtask/bench/cfn_docs.py");
        let schemas = self.project.join(TYPES_DIR);
        measure::once(Command::new(python).args([&script, &schemas, docs.path()]))
    }

    /// Starts a project that has every schema several times, under other services.
    fn multiply(&self, project: &Path, times: usize) -> Result<()> {
        self.start(project)?;
        for (index, (path, bytes)) in Sources::read(&self.project)?.under(TYPES_DIR).enumerate() {
            let Schema { type_name, mut json, .. } = Schema::parse(path, bytes)?;
            fs::write(project.join(path), bytes)?;
            for copy in 1..times {
                json["typeName"] = type_name.replacen("::", &format!("::Copy{copy}"), 1).into();
                fs::write(
                    project.join(format!("{TYPES_DIR}/{index}-{copy}.json")),
                    format!("{json:#}"),
                )?;
            }
        }
        Ok(())
    }
}

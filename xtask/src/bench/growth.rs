//! The rows on long lists and enums: what ten times the elements cost, and how soon Ctrl-C works.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use ccforge::TYPES_DIR;
use ccforge_simulator::{Catalog, Options, Simulator};
use serde_json::{Value, json};

use super::measure::{self, Measure};
use super::plan::{Planner, Watched};
use super::{Bench, Row, generate};
use crate::repository;

const CONFIGURATION: &str = include_str!("../../bench/growth.tf");
const TARGET: &str = "At most 15 times; Ctrl-C within 3 s";

const APPLY: &[&str] = &["apply", "-auto-approve", "-json"];
/// As JSON, since Terraform's own rendering of a changed list is quadratic.
const PLAN: &[&str] = &["plan", "-json"];

impl Bench {
    pub fn growth(&self, terraform: &Path) -> Result<Vec<Row>> {
        eprintln!("Growing lists and enums");
        let provider = self.provider_for(CONFIGURATION, "long-lists")?;
        let catalog = Catalog::load(&self.project.join(TYPES_DIR))?;
        let cloud = Simulator::start(&catalog, Options::default())?;
        cloud.on_read("AWS::EC2::SecurityGroup", |model| {
            model["SecurityGroupIngress"].as_array_mut().into_iter().for_each(|it| it.reverse());
        });
        let planner = Planner { terraform, endpoint: cloud.endpoint(), scratch: &self.folder };
        let module = planner.watched("bench", &provider, CONFIGURATION)?;
        let mut rows = self.reordered_rules(&module)?;
        rows.extend(self.changed_addresses(&module)?);
        rows.extend([self.long_enum()?, self.many_properties()?, self.many_slips()?]);
        Ok(rows)
    }

    fn reordered_rules(&self, module: &Watched) -> Result<Vec<Row>> {
        let prepare = |count: u32| start(module, json!({ "rules": Vec::from_iter(1..=count) }));
        let apply = |count| prepare(count).and_then(|()| module.provider(APPLY));
        let [few, some, many] = measure::medians(
            self.args.runs.into(),
            [&|| apply(20), &|| apply(200), &|| apply(2000)],
        )?;
        let stop = interruption(|| prepare(2000).map(|()| module.command(APPLY)))?;
        let growth = some.seconds / few.seconds;
        Ok(vec![
            Row {
                work: "Creating a security group whose 200 rules are read back reversed",
                ours: format!("{}: {growth:.1} times as much", milliseconds(&some)),
                beside: format!("20 rules: {}", milliseconds(&few)),
                target: "Under 4 times",
                met: growth < 4.0,
            },
            tenfold("The same with 2,000 rules", &many, ("200 rules", &some), stop),
        ])
    }

    fn changed_addresses(&self, module: &Watched) -> Result<Vec<Row>> {
        let variables = |network: u8, count: u32| {
            let address = |index| format!("{network}.0.{}.{}/32", index / 256, index % 256);
            json!({ "addresses": Vec::from_iter((0..count).map(address)) })
        };
        let plan = |network, count| {
            set(module, &variables(network, count))?;
            let plan = module.provider(PLAN)?;
            let changes = format!("{} to change", u8::from(network != 10));
            ensure!(plan.output.contains(&changes), "the plan lacks {changes}:\n{}", plan.output);
            Ok(plan)
        };
        let plans = |count| {
            start(module, variables(10, count))?;
            module.provider(APPLY)?;
            let runs = self.args.runs.into();
            let both = measure::medians(runs, [&|| plan(10, count), &|| plan(11, count)])?;
            let stop = interruption(|| Ok(module.command(PLAN)))?;
            module.provider(&["destroy", "-auto-approve", "-json"])?;
            anyhow::Ok((both, stop))
        };
        let (([_, some], _), ([empty, many], stop)) = (plans(500)?, plans(5000)?);
        let growth = many.seconds / empty.seconds;
        Ok(vec![
            tenfold(
                "Planning an IP set whose 5,000 addresses all change",
                &many,
                ("500 addresses", &some),
                stop,
            ),
            Row {
                work: "The same, beside an empty plan",
                ours: format!("{}: {growth:.1} times as much", milliseconds(&many)),
                beside: format!("5,000 unchanged: {}", milliseconds(&empty)),
                target: "Under 3 times",
                met: growth < 3.0,
            },
        ])
    }

    fn long_enum(&self) -> Result<Row> {
        let work = "`ccforge generate` with an enum of 100,000 values (wall time)";
        self.generating_more(work, ("10,000 values", 10_000), |count| {
            let values = Vec::from_iter((0..count).map(|index| format!("value-{index}")));
            json!({ "Name": { "type": "string", "enum": values } })
        })
    }

    fn many_properties(&self) -> Result<Row> {
        let work = "`ccforge generate` with a type of 20,000 properties (wall time)";
        self.generating_more(work, ("2,000 properties", 2000), |count| {
            let names = (1..count).map(|index| format!("Setting{index}Id")).chain(["Name".into()]);
            names.map(|name| (name, json!({ "type": "string" }))).collect()
        })
    }

    /// Generates one type with the properties for a count, and with those for ten times that.
    fn generating_more(
        &self,
        work: &'static str,
        (tenth, count): (&str, u32),
        properties: fn(u32) -> Value,
    ) -> Result<Row> {
        let project = |count: u32| {
            let folder = tempfile::tempdir_in(&self.folder)?;
            self.start(folder.path())?;
            let schema = json!({
                "typeName": "Bench::Long::Type",
                "properties": properties(count),
                "primaryIdentifier": ["/properties/Name"],
                "handlers": { "create": {}, "read": {}, "update": {}, "delete": {} },
            });
            fs::write(folder.path().join(TYPES_DIR).join("long.json"), schema.to_string())?;
            anyhow::Ok(folder)
        };
        let (short, long) = (project(count)?, project(count * 10)?);
        let run = |project: &Path| generate(project, self.ccforge(project));
        let [some, many] =
            measure::medians(self.args.runs.into(), [&|| run(short.path()), &|| run(long.path())])?;
        let stop = interruption(|| {
            let mut command = self.ccforge(long.path());
            command.arg("generate");
            Ok(command)
        })?;
        Ok(tenfold(work, &many, (tenth, &some), stop))
    }

    fn many_slips(&self) -> Result<Row> {
        let module = |count: u32| {
            let folder = tempfile::tempdir_in(&self.folder)?;
            let block = |index| {
                format!(
                    "resource \"awscc_ec2_vpc\" \"v{index}\" {{\n  tags = [{{ kye = \"a\" }}]\n}}\n"
                )
            };
            fs::write(folder.path().join("main.tf"), (0..count).map(block).collect::<String>())?;
            anyhow::Ok(folder)
        };
        // A finding is exit status 1, which is what must happen here.
        let check = |folder: &Path| {
            let mut command = Command::new("sh");
            command.args(["-c", r#""$0" -C "$1" check "$2"; test $? = 1"#]);
            command.args([&self.ccforge, repository(), folder]);
            command
        };
        let (short, long) = (module(2000)?, module(20_000)?);
        let run = |folder: &Path| measure::once(&mut check(folder));
        let [some, many] =
            measure::medians(self.args.runs.into(), [&|| run(short.path()), &|| run(long.path())])?;
        let growth = many.seconds / some.seconds;
        Ok(Row {
            work: "`ccforge check` with 20,000 findings (wall time)",
            ours: format!("{}: {growth:.1} times as much", milliseconds(&many)),
            beside: format!("2,000 findings: {}", milliseconds(&some)),
            target: "At most 15 times",
            met: growth <= 15.0,
        })
    }
}

/// Forgets the state, and sets the variables.
fn start(module: &Watched, variables: Value) -> Result<()> {
    fs::write(module.folder().join("terraform.tfstate"), "")?;
    set(module, &variables)
}

fn set(module: &Watched, variables: &Value) -> Result<()> {
    Ok(fs::write(module.folder().join("terraform.tfvars.json"), variables.to_string())?)
}

/// The longest that a command takes to end, when it is interrupted at each quarter of its way.
fn interruption(command: impl Fn() -> Result<Command>) -> Result<Duration> {
    let whole = Duration::from_secs_f64(measure::once(&mut command()?)?.seconds);
    let mut longest = Duration::ZERO;
    for quarters in 1..4 {
        let mut child = command()?.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        std::thread::sleep(whole * quarters / 4);
        let sent = Instant::now();
        measure::once(Command::new("kill").args(["-INT", &child.id().to_string()]))?;
        child.wait()?;
        longest = longest.max(sent.elapsed());
    }
    Ok(longest)
}

fn tenfold(
    work: &'static str,
    many: &Measure,
    (tenth, some): (&str, &Measure),
    stop: Duration,
) -> Row {
    let (growth, stop) = (many.seconds / some.seconds, stop.as_secs_f64());
    Row {
        work,
        ours: format!("{}: {growth:.1} times as much; Ctrl-C in {stop:.1} s", milliseconds(many)),
        beside: format!("{tenth}: {}", milliseconds(some)),
        target: TARGET,
        met: growth <= 15.0 && stop <= 3.0,
    }
}

fn milliseconds(measure: &Measure) -> String {
    format!("{:.0} ms", measure.seconds * 1000.0)
}

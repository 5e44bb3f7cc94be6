//! One run of Terraform, and what it said.

use std::fmt;
use std::fs;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::NamedTempFile;

/// A Terraform that is still running. It is killed when dropped.
pub struct Running {
    child: Child,
    arguments: String,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Running {
    pub fn start(mut command: Command) -> Self {
        let [stdout, stderr] =
            [(); 2].map(|()| NamedTempFile::new().expect("cannot make a temporary file"));
        let reopen = |file: &NamedTempFile| file.reopen().expect("cannot open a temporary file");
        command.stdin(Stdio::null()).stdout(reopen(&stdout)).stderr(reopen(&stderr));
        let arguments = command
            .get_args()
            .map(|argument| argument.to_string_lossy())
            .collect::<Vec<_>>()
            .join(" ");
        Self { child: command.spawn().expect("cannot start Terraform"), arguments, stdout, stderr }
    }

    /// Presses Ctrl-C: a terminal sends SIGINT to Terraform and its providers alike.
    /// The run must come from [`crate::Workspace::spawn`], which gives it a process group.
    #[cfg(unix)]
    pub fn interrupt(&self) {
        let status =
            Command::new("sh").arg("-c").arg(format!("kill -INT -{}", self.child.id())).status();
        assert!(status.is_ok_and(|status| status.success()), "cannot interrupt Terraform");
    }

    pub fn is_finished(&mut self) -> bool {
        self.child.try_wait().expect("cannot wait for Terraform").is_some()
    }

    pub fn wait(mut self) -> Run {
        let code = self.child.wait().expect("cannot wait for Terraform").code();
        let text = |file: &NamedTempFile| {
            String::from_utf8_lossy(&fs::read(file).expect("cannot read output")).into_owned()
        };
        Run::new(self.arguments.clone(), code, text(&self.stdout), text(&self.stderr))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A finished run. Messages and diagnostics are there when it had `-json`.
#[derive(Clone)]
pub struct Run {
    arguments: String,
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// The JSON documents on standard output.
    pub messages: Vec<Value>,
    pub errors: Vec<Diagnostic>,
    /// Without the one about `dev_overrides`.
    pub warnings: Vec<Diagnostic>,
}

impl Run {
    fn new(arguments: String, code: Option<i32>, stdout: String, stderr: String) -> Self {
        let messages: Vec<Value> =
            serde_json::from_str(&stdout).map(|document| vec![document]).unwrap_or_else(|_| {
                stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
            });
        let of_severity = |severity: &str| {
            (messages.iter())
                .flat_map(|message| {
                    message["diagnostics"]
                        .as_array()
                        .into_iter()
                        .flatten()
                        .chain(message.get("diagnostic"))
                })
                .filter(|diagnostic| diagnostic["severity"] == severity)
                .map(Diagnostic::new)
                .filter(|diagnostic| {
                    !diagnostic.summary.starts_with("Provider development overrides")
                })
                .collect()
        };
        Self {
            errors: of_severity("error"),
            warnings: of_severity("warning"),
            arguments,
            code,
            stdout,
            stderr,
            messages,
        }
    }

    pub fn succeeded(&self) -> bool {
        self.code == Some(0)
    }

    #[track_caller]
    pub fn assert_success(self) -> Self {
        assert!(self.succeeded(), "{self}");
        self
    }

    /// Asserts that the run failed, and returns an error that mentions the text.
    #[track_caller]
    pub fn error(&self, text: &str) -> &Diagnostic {
        assert!(!self.succeeded(), "expected an error that mentions {text:?}, but {self}");
        self.find(&self.errors, text)
    }

    /// Returns a warning that mentions the text.
    #[track_caller]
    pub fn warning(&self, text: &str) -> &Diagnostic {
        self.find(&self.warnings, text)
    }

    #[track_caller]
    pub fn assert_no_warnings(&self) {
        assert!(self.warnings.is_empty(), "expected no warnings, but {self}");
    }

    /// The messages of one `type`, such as `planned_change`.
    pub fn messages_of(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.messages.iter().filter(move |message| message["type"] == kind)
    }

    /// The one document that a command such as `show -json` prints.
    #[track_caller]
    pub fn json(mut self) -> Value {
        assert!(
            self.succeeded() && self.messages.len() == 1,
            "expected one JSON document, but {self}"
        );
        self.messages.remove(0)
    }

    #[track_caller]
    fn find<'a>(&self, diagnostics: &'a [Diagnostic], text: &str) -> &'a Diagnostic {
        match diagnostics.iter().find(|diagnostic| diagnostic.mentions(text)) {
            Some(diagnostic) => diagnostic,
            None => {
                panic!("expected a diagnostic of that severity that mentions {text:?}, but {self}")
            }
        }
    }
}

impl fmt::Display for Run {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "`terraform {}` ended with {:?}:", self.arguments, self.code)?;
        if self.messages.is_empty() {
            writeln!(formatter, "{}", self.stdout)?;
        }
        let progress = self.messages.iter().filter(|message| message["type"] != "diagnostic");
        for line in progress.filter_map(|message| message["@message"].as_str()) {
            writeln!(formatter, "  {line}")?;
        }
        self.warnings.iter().try_for_each(|warning| writeln!(formatter, "Warning: {warning}"))?;
        self.errors.iter().try_for_each(|error| writeln!(formatter, "Error: {error}"))?;
        formatter.write_str(&self.stderr)
    }
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub summary: String,
    pub detail: String,
    /// The resource that it is about.
    pub address: Option<String>,
    /// The configuration file that it points into.
    pub file: Option<String>,
    /// The argument that Terraform underlines. It can point only at what the configuration has,
    /// so for an omitted attribute it falls back on the enclosing argument, or on none.
    pub attribute: Option<String>,
    /// The source text that Terraform underlines.
    pub highlight: String,
}

impl Diagnostic {
    fn new(diagnostic: &Value) -> Self {
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let snippet = &diagnostic["snippet"];
        let code = snippet["code"].as_str().unwrap_or_default();
        let offset = |name: &str| snippet[name].as_u64().unwrap_or_default() as usize;
        let (start, end) = (offset("highlight_start_offset"), offset("highlight_end_offset"));
        let before = code.get(..start).and_then(|before| before.trim_end().strip_suffix('='));
        let attribute = before.and_then(|before| before.trim_end().rsplit([' ', '{', ',']).next());
        Self {
            summary: text(&diagnostic["summary"]).unwrap_or_default(),
            detail: text(&diagnostic["detail"]).unwrap_or_default(),
            address: text(&diagnostic["address"]),
            file: text(&diagnostic["range"]["filename"]),
            attribute: attribute.map(str::to_owned),
            highlight: code.get(start..end).unwrap_or_default().to_owned(),
        }
    }

    /// The stable name that ends the detail of some of the provider's diagnostics.
    pub fn code(&self) -> Option<&str> {
        self.detail.lines().last()?.strip_prefix("Code: ")
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.summary.contains(text) || self.detail.contains(text)
    }

    #[track_caller]
    pub fn assert_mentions(&self, texts: &[&str]) -> &Self {
        for text in texts {
            assert!(self.mentions(text), "expected a mention of {text:?} in: {self}");
        }
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let place: Vec<_> =
            [&self.address, &self.attribute].into_iter().flatten().map(String::as_str).collect();
        write!(formatter, "{} [{}]\n{}", self.summary, place.join(", "), self.detail)
    }
}

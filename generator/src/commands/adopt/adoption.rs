//! Decides which blocks move. Each step can find that a block must stay, and the steps are repeated
//! until none does.

use std::path::PathBuf;

use anyhow::Result;

use super::aliases::Aliases;
use super::draft::{Draft, draft};
use super::modules::Module;
use super::parts::Folded;
use super::rewrite::{Rewrite, Texts};
use super::scratch::{self, Scratch};
use super::state::State;
use super::subject::{Declared, Reason, Refusals, Subject};
use super::summary::Summary;
use super::terraform::Terraform;
use super::{reading, trial};
use crate::load::classic::classic;
use crate::model::Provider;

pub struct Adoption<'a> {
    pub modules: &'a [Module],
    pub state: &'a State,
    pub declared: &'a [Declared<'a>],
    pub provider: &'a Provider,
    pub terraform: &'a Terraform,
    pub var_files: Vec<PathBuf>,
    /// Every block gets `removed` and `import` blocks.
    pub imports: bool,
}

impl<'a> Adoption<'a> {
    pub fn run(&self) -> Result<(Texts<'a>, Summary)> {
        let (mut subjects, mut parts, mut refusals) = (Vec::new(), Vec::new(), Refusals::new());
        for declared in self.declared {
            let outcome = match classic().part(declared.type_name()) {
                Some(part) => Folded::new(declared, part, self.declared).map(|it| parts.push(it)),
                None => self.subject(declared, &subjects).map(|it| subjects.push(it)),
            };
            refusals.extend(outcome.err().map(|reason| (declared.number, reason)));
        }
        let instances: Vec<_> =
            subjects.iter().flat_map(|it| it.declared.instances.iter().copied()).collect();
        let mut tools = None;
        if !instances.is_empty() {
            eprintln!("Reading {} resources through Cloud Control.", instances.len());
            let aliases = Aliases::new(&self.modules[0], &instances, self.provider)?;
            let scratch = Scratch::new(self.terraform, aliases, self.var_files.clone())?;
            let failures = reading::read(&mut subjects, &scratch)?;
            refusals.extend(scratch::refusals("Cloud Control cannot read it", failures));
            tools = Some(scratch);
        }
        loop {
            subjects.retain(|it| !refusals.contains_key(&it.declared.number));
            for Folded { declared, parent, .. } in &parts {
                if refusals.contains_key(&parent.number) {
                    let reason = format!("it is a part of {}, which stays", parent.address());
                    refusals.entry(declared.number).or_insert(reason);
                }
            }
            parts.retain(|it| !refusals.contains_key(&it.declared.number));
            let (Some(scratch), false) = (&tools, subjects.is_empty()) else {
                return Ok((Texts::new(), self.summary(&[], &refusals)));
            };
            match self.attempt(&subjects, &parts, scratch, &refusals)? {
                Ok(outcome) => return Ok(outcome),
                Err(more) => refusals.extend(more),
            }
        }
    }

    fn subject(&self, declared: &'a Declared, earlier: &[Subject]) -> Result<Subject<'a>, Reason> {
        let subject = Subject::new(declared, self.provider, self.imports)?;
        let address = subject.address();
        let is_rival = |it: &Subject| it.declared.is_in(declared.module) && it.address() == address;
        if earlier.iter().any(is_rival) || declared.module.definitions.contains_key(&address) {
            return Err(format!("the name {address} is taken"));
        }
        Ok(subject)
    }

    /// Gives the outcome if all of these can move, and otherwise some that cannot.
    fn attempt(
        &self,
        subjects: &[Subject],
        parts: &[Folded],
        scratch: &Scratch,
        refused: &Refusals,
    ) -> Result<Result<(Texts<'a>, Summary), Refusals>> {
        let (mut drafts, mut refusals) = (Vec::new(), Refusals::new());
        for subject in subjects {
            let own = parts.iter().filter(|it| it.parent.number == subject.declared.number);
            match draft(subject, own.collect(), self.declared, self.provider) {
                Ok(draft) => drafts.push(draft),
                Err((number, reason)) => _ = refusals.insert(number, reason),
            }
        }
        if !refusals.is_empty() {
            return Ok(Err(refusals));
        }
        let rewrite = Rewrite { modules: self.modules, drafts: &drafts, provider: self.provider };
        let texts = match rewrite.texts(scratch)? {
            Ok(texts) => texts,
            Err(refusals) => return Ok(Err(refusals)),
        };
        eprintln!("Trying a plan of {} new blocks.", drafts.len());
        let updates = trial::run(&drafts, &texts, scratch, self.provider)?;
        Ok(updates.map(|updates| (texts, Summary { updates, ..self.summary(&drafts, refused) })))
    }

    fn summary(&self, drafts: &[Draft], refusals: &Refusals) -> Summary {
        let mut summary = Summary::default();
        let fates = |declared: &Declared, fate: &str| -> Vec<_> {
            declared.addresses().map(|it| (it, fate.to_owned())).collect()
        };
        for Draft { subject, parts, notes, .. } in drafts {
            let (declared, address) = (subject.declared, subject.address());
            let verb = if subject.is_imported { "is imported as" } else { "becomes" };
            summary.moved.extend(fates(declared, &format!("{verb} {address}")));
            for part in parts {
                summary.moved.extend(fates(part.declared, &format!("is folded into {address}")));
            }
            let has_its_type = |from: &[String]| from.iter().any(|it| it == declared.type_name());
            let cautions = classic().cautions.iter().filter(|it| has_its_type(&it.from));
            for note in notes.iter().chain(cautions.map(|it| &it.text)) {
                summary.notes.push((declared.module.prefixes[0].clone() + &address, note.clone()));
            }
        }
        for module in self.modules {
            let is_changed = drafts.iter().any(|it| it.subject.declared.is_in(module));
            if is_changed && !module.folder.starts_with(&self.modules[0].folder) {
                let note = "it lies outside the root module, so any other that calls it needs this provider too";
                summary.notes.push((module.folder.display().to_string(), note.into()));
            }
        }
        for (number, reason) in refusals {
            summary.staying.extend(fates(&self.declared[*number], reason));
        }
        for address in self.state.keys() {
            // What is left of an address without its type and name.
            let prefix = address.rmatch_indices('.').nth(1).map_or("", |(dot, _)| &address[..=dot]);
            let quoted = format!("{:?}", address[prefix.len()..].split('.').next().unwrap_or(""));
            let modules =
                self.modules.iter().filter(|it| it.prefixes.iter().any(|it| it == prefix));
            let files: Vec<_> = modules.flat_map(|it| &it.files).collect();
            let reason = if files.is_empty() {
                "its module is not local"
            } else if files.iter().any(|it| it.is_json() && it.text.contains(&quoted)) {
                "a file in JSON is not rewritten"
            } else {
                continue;
            };
            summary.staying.entry(address.clone()).or_insert(reason.into());
        }
        summary
    }
}

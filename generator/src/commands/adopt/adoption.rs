//! Decides which blocks move. Each step can find that a block must stay, and the steps are repeated
//! until none does.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;

use super::aliases::Aliases;
use super::draft::{Draft, draft};
use super::modules::Module;
use super::parts::Folded;
use super::rewrite::{Rewrite, Texts};
use super::scratch::Scratch;
use super::state::State;
use super::subject::{Declared, Reason, Subject};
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

/// Why blocks stay, by their numbers.
type Refusals = BTreeMap<usize, Reason>;

impl<'a> Adoption<'a> {
    pub fn run(&self) -> Result<(Texts<'a>, Summary)> {
        let mut refusals = Refusals::new();
        let (mut subjects, mut parts) = self.candidates(&mut refusals);
        let instances: Vec<_> =
            subjects.iter().flat_map(|it| it.declared.instances.iter().copied()).collect();
        let mut tools = None;
        if !instances.is_empty() {
            eprintln!("Reading {} resources through Cloud Control.", instances.len());
            let aliases = Aliases::new(&self.modules[0], &instances, self.provider)?;
            let scratch = Scratch::new(self.terraform, &aliases.setup, self.var_files.clone())?;
            let failures = reading::read(&mut subjects, &scratch, &aliases)?;
            let reason = |text: String| {
                format!("Cloud Control cannot read it. {}", text.trim_end_matches('.'))
            };
            refusals.extend(failures.into_iter().map(|(number, text)| (number, reason(text))));
            tools = Some((scratch, aliases));
        }
        loop {
            subjects.retain(|it| !refusals.contains_key(&it.declared.number));
            for part in parts
                .iter()
                .filter(|it| refusals.contains_key(&it.parent.number))
                .collect::<Vec<_>>()
            {
                let reason = format!("it is a part of {}, which stays", part.parent.address());
                refusals.entry(part.declared.number).or_insert(reason);
            }
            parts.retain(|it| !refusals.contains_key(&it.declared.number));
            let (Some((scratch, aliases)), false) = (&tools, subjects.is_empty()) else {
                return Ok((Texts::new(), self.summary(&[], &[], &refusals)));
            };
            match self.attempt(&subjects, &parts, scratch, aliases, &refusals)? {
                Ok(outcome) => return Ok(outcome),
                Err(more) => refusals.extend(more),
            }
        }
    }

    fn candidates(&self, refusals: &mut Refusals) -> (Vec<Subject<'a>>, Vec<Folded<'a>>) {
        let (mut subjects, mut parts): (Vec<Subject>, _) = Default::default();
        for declared in self.declared {
            let outcome = match classic().part(declared.type_name()) {
                Some(part) => {
                    Folded::new(declared, part, self.declared).map(|it| Vec::push(&mut parts, it))
                }
                None => Subject::new(declared, self.provider, self.imports).and_then(|subject| {
                    let address = subject.address();
                    let is_rival = |it: &Subject| {
                        it.declared.is_in(declared.module) && it.address() == address
                    };
                    if subjects.iter().any(is_rival)
                        || declared.module.definitions.contains_key(&address)
                    {
                        return Err(format!("the name {address} is taken"));
                    }
                    subjects.push(subject);
                    Ok(())
                }),
            };
            refusals.extend(outcome.err().map(|reason| (declared.number, reason)));
        }
        (subjects, parts)
    }

    /// Gives the outcome if all of these can move, and otherwise some that cannot.
    fn attempt(
        &self,
        subjects: &[Subject<'a>],
        parts: &[Folded<'a>],
        scratch: &Scratch,
        aliases: &Aliases,
        refused: &Refusals,
    ) -> Result<Result<(Texts<'a>, Summary), Refusals>> {
        let (mut drafts, mut refusals) = (Vec::new(), Refusals::new());
        let parts_of = |number: usize| parts.iter().filter(move |it| it.parent.number == number);
        for subject in subjects {
            let own: Vec<_> = parts_of(subject.declared.number).collect();
            match draft(subject, &own, self.declared, self.provider) {
                Ok(draft) => drafts.push((subject, draft)),
                Err((number, reason)) => _ = refusals.insert(number, reason),
            }
        }
        if !refusals.is_empty() {
            return Ok(Err(refusals));
        }
        let all_parts: Vec<_> = parts.iter().collect();
        let rewrite = Rewrite {
            modules: self.modules,
            drafts: &drafts,
            parts: &all_parts,
            provider: self.provider,
        };
        let texts = match rewrite.texts(scratch)? {
            Ok(texts) => texts,
            Err(refusals) => return Ok(Err(refusals)),
        };
        eprintln!("Trying a plan of {} new blocks.", drafts.len());
        let trial = trial::run(&drafts, scratch, aliases, self.provider)?;
        // The trial has no references, so it cannot see an update spread to what depends on it.
        let mut refusals = trial.refusals;
        for subject in subjects {
            let (number, address) = (subject.declared.number, subject.address());
            for (_, name) in trial.unknown.iter().filter(|(it, _)| *it == number) {
                let reads =
                    |text: &str| text.contains(&address) && text.contains(&format!(".{name}"));
                if texts.iter().any(|(_, text)| reads(text)) {
                    let reason = format!(
                        "its first apply would update it and change its `{name}`, which the module reads"
                    );
                    refusals.insert(number, reason);
                }
            }
        }
        if !refusals.is_empty() {
            return Ok(Err(refusals));
        }
        Ok(Ok((texts, Summary { updates: trial.updates, ..self.summary(&drafts, parts, refused) })))
    }

    fn summary(
        &self,
        drafts: &[(&Subject, Draft)],
        parts: &[Folded],
        refusals: &Refusals,
    ) -> Summary {
        let mut summary = Summary::default();
        let fates = |declared: &Declared, fate: &str| -> Vec<_> {
            declared.addresses().map(|it| (it, fate.to_owned())).collect()
        };
        for (subject, draft) in drafts {
            let (declared, address) = (subject.declared, subject.address());
            let verb = if subject.is_imported { "is imported as" } else { "becomes" };
            summary.moved.extend(fates(declared, &format!("{verb} {address}")));
            for part in parts.iter().filter(|it| it.parent.number == declared.number) {
                summary.moved.extend(fates(part.declared, &format!("is folded into {address}")));
            }
            let cautions = classic()
                .cautions
                .iter()
                .filter(|it| it.from.iter().any(|it| it == declared.type_name()));
            let notes = draft.notes.iter().chain(cautions.map(|it| &it.text));
            summary.notes.extend(
                notes.map(|it| (format!("{}{address}", declared.module.prefixes[0]), it.clone())),
            );
        }
        for module in
            self.modules.iter().filter(|it| !it.folder.starts_with(&self.modules[0].folder))
        {
            if drafts.iter().any(|(it, _)| it.declared.is_in(module)) {
                let note = "it lies outside the root module, so any other that calls it needs this provider too";
                summary.notes.push((module.folder.display().to_string(), note.into()));
            }
        }
        for (number, reason) in refusals {
            summary.staying.extend(fates(&self.declared[*number], reason));
        }
        let prefixes: BTreeSet<_> =
            self.modules.iter().flat_map(|it| it.prefixes.iter().map(String::as_str)).collect();
        for address in self.state.keys() {
            // What is left of an address without its type and name.
            let prefix = address.rmatch_indices('.').nth(1).map_or("", |(dot, _)| &address[..=dot]);
            let is_in_json = |module: &Module| {
                let type_name = address[prefix.len()..].split('.').next().unwrap_or_default();
                module.prefixes.iter().any(|it| it == prefix)
                    && module
                        .files
                        .iter()
                        .any(|it| it.is_json() && it.text.contains(&format!("{type_name:?}")))
            };
            let reason = match (prefixes.contains(prefix), self.modules.iter().any(is_in_json)) {
                (false, _) => "its module is not local",
                (true, true) => "a file in JSON is not rewritten",
                (true, false) => continue,
            };
            summary.staying.entry(address.clone()).or_insert(reason.into());
        }
        summary
    }
}

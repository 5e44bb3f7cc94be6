//! The new text of each file.

use std::collections::BTreeMap;
use std::ptr;

use anyhow::Result;

use super::draft::Draft;
use super::modules::{File, Module, Splice, parse};
use super::providers;
use super::references::{self, Shape, Target};
use super::scratch::Scratch;
use super::subject::{Declared, Refusals, Subject};
use super::syntax::{self, argument, label, names, quoted};
use crate::model::Provider;

/// The files that change, each with its new text.
pub type Texts<'a> = Vec<(&'a File, String)>;

pub struct Rewrite<'a, 'b> {
    pub modules: &'a [Module],
    pub drafts: &'b [Draft<'b>],
    pub provider: &'b Provider,
}

impl<'a> Rewrite<'a, '_> {
    /// Gives the texts, or the blocks that must stay because of what refers to them.
    pub fn texts(&self, scratch: &Scratch) -> Result<Result<Texts<'a>, Refusals>> {
        let mut splices = self.resources();
        for module in self.modules.iter().filter(|it| self.needs_provider(it)) {
            splices.extend(providers::additions(module, self.provider)?);
            for (file, call) in module.blocks("module") {
                let called = module.calls.get(label(call, 0));
                if called.is_some_and(|it| self.needs_provider(&self.modules[*it])) {
                    splices.extend(providers::passed_on(file, call, self.provider));
                }
            }
        }
        let formatted = scratch.format(&Vec::from_iter(splices.iter().map(|it| &*it.text)))?;

        let (mut texts, mut refusals) = (Texts::new(), Refusals::new());
        for module in self.modules {
            let targets = self.targets(module);
            for file in module.files.iter().filter(|it| !it.is_json()) {
                let own = splices.iter().zip(&formatted).filter(|(it, _)| ptr::eq(it.file, file));
                let edits = own.map(|(splice, text)| (splice.range.clone(), fitted(splice, text)));
                let text = syntax::apply(&file.text, edits.collect());
                match references::rewrite(&text, &parse(&file.name, &text)?, &targets) {
                    Ok(text) if text == file.text => {}
                    Ok(text) => texts.push((file, text)),
                    Err(more) => refusals.extend(more),
                }
            }
        }
        Ok(if refusals.is_empty() { Ok(texts) } else { Err(refusals) })
    }

    fn resources(&self) -> Vec<Splice<'_>> {
        let removed = |it: &Declared| {
            format!("removed {{\nfrom = {}\n\nlifecycle {{\ndestroy = false\n}}\n}}", it.address())
        };
        let (root, mut splices, mut gone) = (&self.modules[0], Vec::new(), Vec::new());
        for Draft { subject, parts, text, .. } in self.drafts {
            for part in parts.iter().map(|it| it.declared) {
                splices.push(part.file.replacing(part.block, removed(part)));
                gone.extend(part.addresses());
            }
            let (declared, mut blocks) = (subject.declared, vec![text.clone()]);
            if subject.is_imported {
                blocks.push(removed(declared));
                let imports = (0..declared.instances.len()).map(|index| import(subject, index));
                // Only the root module may import, so these follow the call that leads to the resource.
                let call = declared.module.prefixes[0].split('.').nth(1);
                match root.blocks("module").find(|(_, it)| Some(label(it, 0)) == call) {
                    Some((file, call)) => splices.extend(imports.map(|it| file.after(call, it))),
                    None => blocks.extend(imports),
                }
            } else {
                let (from, to) = (declared.address(), subject.address());
                blocks.push(format!("moved {{\nfrom = {from}\nto = {to}\n}}"));
            }
            splices.push(declared.file.replacing(declared.block, blocks.join("\n\n")));
            gone.extend(declared.addresses());
        }
        // An import of a resource that is in the state has done its work, and would now lead nowhere.
        for (file, block) in root.blocks("import") {
            if argument(block, "to").is_some_and(|it| gone.contains(&names(it).join("."))) {
                splices.push(file.replacing(block, String::new()));
            }
        }
        splices
    }

    /// It or a module below it gets one of our resources.
    fn needs_provider(&self, module: &Module) -> bool {
        self.drafts.iter().any(|it| it.subject.declared.is_in(module))
            || module.calls.values().any(|it| self.needs_provider(&self.modules[*it]))
    }

    fn targets(&self, module: &Module) -> BTreeMap<String, Target<'_>> {
        let mut targets = BTreeMap::new();
        for draft in self.drafts.iter().filter(|it| it.subject.declared.is_in(module)) {
            let (subject, declared) = (draft.subject, draft.subject.declared);
            let shape = match (declared.has("count"), declared.has("for_each")) {
                (true, _) => Shape::List,
                (_, true) => Shape::Map,
                _ => Shape::One,
            };
            let parts = draft.parts.iter().map(|it| (it.declared, &it.instances));
            for (it, instances) in parts.chain([(declared, &declared.instances)]) {
                let ours = (0..instances.len()).map(|index| subject.attributes(index));
                let instances = instances.iter().map(|it| &it.attributes).zip(ours).collect();
                let (number, address) = (it.number, subject.address());
                let is_part = number != declared.number;
                targets.insert(it.address(), Target { number, address, is_part, shape, instances });
            }
        }
        targets
    }
}

fn import(subject: &Subject, index: usize) -> String {
    let instance = subject.declared.instances[index];
    let to = instance.module.clone() + &instance.address(&subject.address());
    let id = if subject.declared.has("region") {
        &subject.import_id(index)
    } else {
        &subject.ids[index]
    };
    format!("import {{\nto = {to}\nid = {}\n}}", quoted(id))
}

/// With blank lines to its neighbours, and the file's line ends.
fn fitted(splice: &Splice, formatted: &str) -> String {
    let text = match (splice.range.is_empty(), splice.range.start) {
        (true, 0) => format!("{formatted}\n\n"),
        (true, _) => format!("\n\n{formatted}"),
        (false, _) => formatted.to_owned(),
    };
    if splice.file.text.contains("\r\n") {
        text.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        text
    }
}

//! The new text of each file.

use std::collections::BTreeMap;

use anyhow::Result;
use hcl_edit::structure::Block;

use super::draft::Draft;
use super::modules::{File, Module, parse};
use super::parts::Folded;
use super::providers::{self, Requirement};
use super::references::{self, Shape, Target};
use super::scratch::Scratch;
use super::state::CLASSIC;
use super::subject::{Declared, Reason, Subject};
use super::syntax::{self, label, names, quoted, span};
use crate::model::Provider;

/// The files that change, each with its new text.
pub type Texts<'a> = Vec<(&'a File, String)>;

/// Top-level blocks that take the place of a range of a file.
struct Splice<'a> {
    file: &'a File,
    range: std::ops::Range<usize>,
    text: String,
}

pub struct Rewrite<'a, 'b> {
    pub modules: &'a [Module],
    pub drafts: &'b [(&'b Subject<'a>, Draft)],
    pub parts: &'b [&'b Folded<'a>],
    pub provider: &'b Provider,
}

impl<'a> Rewrite<'a, '_> {
    /// Gives the texts, or the blocks that must stay because of what refers to them.
    pub fn texts(&self, scratch: &Scratch) -> Result<Result<Texts<'a>, BTreeMap<usize, Reason>>> {
        let mut splices = self.resources();
        for module in self.modules.iter().filter(|it| self.needs_provider(it)) {
            self.add_provider(module, &mut splices)?;
        }
        let formatted =
            scratch.format(&splices.iter().map(|it| it.text.clone()).collect::<Vec<_>>())?;

        let (mut texts, mut refusals) = (Texts::new(), BTreeMap::new());
        for module in self.modules {
            let targets = self.targets(module);
            for file in module.files.iter().filter(|it| !it.is_json()) {
                let own =
                    splices.iter().zip(&formatted).filter(|(it, _)| std::ptr::eq(it.file, file));
                let edits = own
                    .map(|(splice, text)| (splice.range.clone(), fitted(splice, text)))
                    .collect();
                let text = syntax::apply(&file.text, edits);
                match references::rewrite(&text, &parse(&file.name, &text)?, &targets) {
                    Ok(text) if text == file.text => {}
                    Ok(text) => texts.push((file, text)),
                    Err(more) => refusals.extend(more),
                }
            }
        }
        Ok(if refusals.is_empty() { Ok(texts) } else { Err(refusals) })
    }

    fn resources(&self) -> Vec<Splice<'a>> {
        let replace =
            |it: &Declared<'a>, text| Splice { file: it.file, range: span(it.block), text };
        let removed = |it: &Declared| {
            format!("removed {{\nfrom = {}\n\nlifecycle {{\ndestroy = false\n}}\n}}", it.address())
        };
        let mut splices: Vec<_> =
            self.parts.iter().map(|it| replace(it.declared, removed(it.declared))).collect();
        let root = &self.modules[0];
        for (subject, draft) in self.drafts {
            let declared = subject.declared;
            let mut blocks = vec![draft.text.clone()];
            if !subject.is_imported {
                blocks.push(format!(
                    "moved {{\nfrom = {}\nto = {}\n}}",
                    declared.address(),
                    subject.address()
                ));
                splices.push(replace(declared, blocks.join("\n\n")));
                continue;
            }
            blocks.push(removed(declared));
            let imports = declared.instances.iter().enumerate().map(|(index, instance)| {
                let id = if declared.has("region") {
                    subject.import_id(index)
                } else {
                    subject.ids[index].clone()
                };
                format!(
                    "import {{\nto = {}{}\nid = {}\n}}",
                    instance.module,
                    instance.address(&subject.address()),
                    quoted(&id)
                )
            });
            // Only the root module may import, so these follow the call that leads to the resource.
            let call = declared.module.prefixes[0].split('.').nth(1);
            match root.blocks("module").find(|(_, it)| Some(label(it, 0)) == call) {
                Some((file, call)) => splices.extend(imports.map(|text| after(file, call, text))),
                None => blocks.extend(imports),
            }
            splices.push(replace(declared, blocks.join("\n\n")));
        }
        // An import of a resource that is in the state has done its work, and would now lead nowhere.
        let gone = self
            .parts
            .iter()
            .map(|it| it.declared)
            .chain(self.drafts.iter().map(|(it, _)| it.declared));
        let gone: Vec<_> = gone.flat_map(|it| it.addresses()).collect();
        for (file, block) in root.blocks("import") {
            if block
                .body
                .get_attribute("to")
                .is_some_and(|it| gone.contains(&names(&it.value).join(".")))
            {
                splices.push(Splice { file, range: span(block), text: String::new() });
            }
        }
        splices
    }

    /// It or a module below it gets one of our resources.
    fn needs_provider(&self, module: &Module) -> bool {
        self.drafts.iter().any(|(it, _)| it.declared.is_in(module))
            || module.calls.values().any(|it| self.needs_provider(&self.modules[*it]))
    }

    fn add_provider(&self, module: &'a Module, splices: &mut Vec<Splice<'a>>) -> Result<()> {
        providers::check_visible(module, self.provider)?;
        match providers::requirement(module, self.provider)? {
            Requirement::Met => {}
            Requirement::Added(file, block, text) => {
                splices.push(Splice { file, range: span(block), text })
            }
            Requirement::New(text) => {
                let usable = |it: &&File| !it.is_json() && !it.is_override();
                let beside = module
                    .blocks("terraform")
                    .map(|(file, _)| file)
                    .chain(&module.files)
                    .find(usable);
                splices.extend(beside.map(|file| Splice { file, range: 0..0, text }));
            }
        }
        for (file, block) in module
            .blocks("provider")
            .filter(|(file, it)| label(it, 0) == CLASSIC && !file.is_override())
        {
            splices.extend(
                providers::twin(module, file, block, self.provider)?
                    .map(|text| after(file, block, text)),
            );
        }
        for (file, block) in module.blocks("module") {
            if module
                .calls
                .get(label(block, 0))
                .is_some_and(|it| self.needs_provider(&self.modules[*it]))
            {
                let text = providers::passed_on(file, block, self.provider);
                splices.extend(text.map(|text| Splice { file, range: span(block), text }));
            }
        }
        Ok(())
    }

    fn targets(&self, module: &Module) -> BTreeMap<String, Target<'a>> {
        let mut targets = BTreeMap::new();
        for (subject, _) in self.drafts.iter().filter(|(it, _)| it.declared.is_in(module)) {
            let declared = subject.declared;
            let shape = match (declared.has("count"), declared.has("for_each")) {
                (true, _) => Shape::List,
                (_, true) => Shape::Map,
                _ => Shape::One,
            };
            let parts = self.parts.iter().filter(|it| it.parent.number == declared.number);
            for (it, instances) in parts
                .map(|it| (it.declared, &it.instances))
                .chain([(declared, &declared.instances)])
            {
                let instances = instances
                    .iter()
                    .enumerate()
                    .map(|(index, it)| (&it.attributes, subject.attributes(index)));
                let (address, is_part) = (subject.address(), it.number != declared.number);
                let target = Target {
                    number: it.number,
                    address,
                    is_part,
                    shape,
                    instances: instances.collect(),
                };
                targets.insert(it.address(), target);
            }
        }
        targets
    }
}

fn after<'a>(file: &'a File, block: &Block, text: String) -> Splice<'a> {
    Splice { file, range: span(block).end..span(block).end, text }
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

//! The blocks of one folder, after its override files have had their say.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::schema::Kind;
use crate::syntax::{Block, Entry, Expr};

pub const LOCAL: &str = "local";
const REQUIRED_PROVIDER: &str = "required_provider";
/// The one argument of a local, an output or a required provider.
pub const VALUE: &str = "value";

#[derive(Default)]
pub struct Module {
    /// From the root module's folder.
    pub folder: PathBuf,
    pub blocks: Vec<Block>,
    /// The position of each block that has a label, by its word and its labels.
    positions: HashMap<String, usize>,
    /// For the position of a `module` block, that of the module which it calls.
    pub callees: HashMap<usize, usize>,
}

/// The last two parts of a provider's address, in lower case.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub namespace: String,
    pub name: String,
}

/// What Terraform assumes where a module names none.
pub const DEFAULT_NAMESPACE: &str = "hashicorp";

impl Module {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, ..Self::default() }
    }

    /// Override files must come last.
    pub fn add(&mut self, block: Block, is_override: bool) {
        match &*block.word {
            "locals" => {
                for entry in block.entries {
                    self.add(declaration(LOCAL, entry), is_override);
                }
            }
            "terraform" => {
                let lists = block.entries.iter().filter(|entry| entry.is("required_providers"));
                for entry in lists.flat_map(|list| list.value.entries()) {
                    self.add(declaration(REQUIRED_PROVIDER, entry.clone()), is_override);
                }
            }
            _ if block.labels.is_empty() => self.blocks.push(block),
            word => {
                let mut name = format!("{word} {}", block.labels.join(" "));
                let alias = block.argument("alias").and_then(Expr::as_text);
                if let ("provider", Some(alias)) = (word, alias) {
                    name += &format!(" {alias}");
                }
                match self.positions.get(&name) {
                    Some(&position) if is_override => self.blocks[position].take_in(block),
                    _ => {
                        self.positions.insert(name, self.blocks.len());
                        self.blocks.push(block);
                    }
                }
            }
        }
    }

    pub fn position(&self, word: &str, label: &str) -> Option<usize> {
        self.positions.get(&format!("{word} {label}")).copied()
    }

    /// The provider that a block configures, or that serves it.
    pub fn provider_of(&self, block: &Block) -> Option<Address> {
        let local_name = match (block.kind(), block.argument("provider")) {
            (Some(_), Some(given)) => match given.as_text() {
                Some(quoted) => quoted.split('.').next()?,
                None => given.root()?,
            },
            (Some(_), None) => block.label().split('_').next()?,
            (None, _) if &*block.word == "provider" => block.label(),
            (None, _) => return None,
        };
        let required = self.position(REQUIRED_PROVIDER, local_name);
        let source = required.and_then(|it| self.blocks[it].argument(VALUE)?.member("source"));
        let source = source.and_then(Expr::as_text).unwrap_or(local_name).to_lowercase();
        let mut parts = source.rsplit('/');
        let name = parts.next()?.into();
        Some(Address { namespace: parts.next().unwrap_or(DEFAULT_NAMESPACE).into(), name })
    }
}

fn declaration(word: &str, entry: Entry) -> Block {
    Block {
        word: word.into(),
        labels: vec![entry.name.as_text().unwrap_or_default().into()],
        key: entry.key.clone(),
        entries: vec![Entry { name: Expr::scalar(VALUE), ..entry }],
    }
}

impl Block {
    pub fn kind(&self) -> Option<Kind> {
        match &*self.word {
            "resource" => Some(Kind::Resource),
            "data" => Some(Kind::Data),
            "list" => Some(Kind::List),
            _ => None,
        }
    }

    pub fn address(&self) -> String {
        match self.kind() {
            Some(Kind::Resource) => self.labels.join("."),
            _ => format!("{}.{}", self.word, self.labels.join(".")),
        }
    }

    /// The block's own type, or those in the addresses that it gives.
    pub fn types_named(&self) -> Vec<String> {
        if self.kind().is_some() {
            return vec![self.label().into()];
        }
        let gives_addresses = matches!(&*self.word, "import" | "moved" | "removed");
        let addresses = ["from", "to"].into_iter().filter(|_| gives_addresses);
        addresses.filter_map(|name| type_in(self.argument(name)?)).collect()
    }

    /// An override's arguments take the place of the original's. Its nested blocks are only added,
    /// since all that matters of them is what they read.
    fn take_in(&mut self, overriding: Self) {
        for entry in overriding.entries {
            if let (Some(name), false) = (entry.name.as_text(), entry.key.is_block) {
                self.entries.retain(|original| !original.is(name));
            }
            self.entries.push(entry);
        }
    }
}

/// Takes the type from an address such as `module.a["b"].TYPE.NAME[each.key]`.
fn type_in(address: &Expr) -> Option<String> {
    let Expr::Reference(reference) = address else { return None };
    let mut rest = std::iter::once(&*reference.root).chain(reference.attributes());
    loop {
        match rest.next()? {
            "module" => rest.next()?,
            name => return Some(name.into()),
        };
    }
}

//! The resources of every place, and what each was before its last write.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use crate::options::Lag;
use crate::place::Place;
use crate::resource::Resource;

/// Where a resource is, or would be.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    pub type_name: String,
    pub place: Place,
    pub identifier: String,
}

/// What a request leaves at an address.
pub struct Effect {
    pub address: Address,
    pub resource: Option<Box<Resource>>,
}

#[derive(Default)]
pub struct Store {
    resources: BTreeMap<Address, Resource>,
    past: HashMap<Address, Past>,
}

struct Past {
    resource: Option<Resource>,
    ended: Instant,
    reads: u32,
}

impl Store {
    pub fn get(&self, address: &Address) -> Option<&Resource> {
        self.resources.get(address)
    }

    /// For a change that is no request's, and so has no lag.
    pub fn edit(&mut self, address: &Address) -> Option<&mut Resource> {
        self.past.remove(address);
        self.resources.get_mut(address)
    }

    /// The same, to put a resource there or take it away. Returns what was there.
    pub fn set(&mut self, address: &Address, resource: Option<Resource>) -> Option<Resource> {
        self.past.remove(address);
        match resource {
            Some(resource) => self.resources.insert(address.clone(), resource),
            None => self.resources.remove(address),
        }
    }

    pub fn perform(&mut self, Effect { address, resource }: Effect) {
        let resource = self.set(&address, resource.map(|resource| *resource));
        self.past.insert(address, Past { resource, ended: Instant::now(), reads: 0 });
    }

    /// What one read sees. `heads` decides a flickering one.
    pub fn read(
        &mut self,
        address: &Address,
        lag: Lag,
        heads: impl FnOnce() -> bool,
    ) -> Option<&mut Resource> {
        if let Some(past) = self.past.get_mut(address) {
            past.reads += 1;
            let is_stale = match lag {
                Lag::None => false,
                Lag::Reads(count) => past.reads <= count,
                Lag::Time(time) => past.ended.elapsed() < time,
                Lag::Flicker(time) => past.ended.elapsed() < time && heads(),
            };
            if is_stale {
                return past.resource.as_mut();
            }
        }
        self.resources.get_mut(address)
    }

    /// The resources of a type in every place.
    pub fn all(&self, type_name: &str) -> impl Iterator<Item = (&Address, &Resource)> {
        let (place, identifier) = (Place::new("", ""), String::new());
        let first = Address { type_name: type_name.to_owned(), place, identifier };
        let rest = self.resources.range(first..);
        rest.take_while(move |(address, _)| address.type_name == type_name)
    }

    /// What was there before the last writes, which a lagging read may still ask for.
    pub fn former(&self, type_name: &str) -> impl Iterator<Item = (&Address, &Resource)> {
        let past = self.past.iter().filter(move |(address, _)| address.type_name == type_name);
        past.filter_map(|(address, past)| Some((address, past.resource.as_ref()?)))
    }
}

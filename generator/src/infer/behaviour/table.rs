//! The behaviours decided so far, of which a later one displaces its rival.

use std::collections::BTreeMap;
use std::mem::discriminant;

use crate::model::behaviour::{Behaviour, Kind, Path, Spelling};

#[derive(Default)]
pub struct Table(BTreeMap<Path, Vec<Behaviour>>);

impl Table {
    /// Adds a behaviour. A twin holds both ways.
    pub fn put(&mut self, behaviour: Behaviour) {
        if let Kind::Twin(other) = &behaviour.kind {
            let kind = Kind::Twin(behaviour.path.clone());
            self.put_one(Behaviour { path: other.clone(), kind, ..behaviour.clone() });
        }
        self.put_one(behaviour);
    }

    pub fn put_all(&mut self, behaviours: impl IntoIterator<Item = Behaviour>) {
        behaviours.into_iter().for_each(|behaviour| self.put(behaviour));
    }

    fn put_one(&mut self, behaviour: Behaviour) {
        let place = self.0.entry(behaviour.path.clone()).or_default();
        place.retain(|earlier| !are_rivals(&earlier.kind, &behaviour.kind));
        place.push(behaviour);
    }

    pub fn at(&self, path: &[String]) -> &[Behaviour] {
        self.0.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn remove(&mut self, path: &[String], is_unwanted: impl Fn(&Behaviour) -> bool) {
        if let Some(place) = self.0.get_mut(path) {
            place.retain(|behaviour| !is_unwanted(behaviour));
        }
    }

    pub fn remove_everywhere(&mut self, is_unwanted: impl Fn(&Behaviour) -> bool) {
        self.0.values_mut().for_each(|place| place.retain(|behaviour| !is_unwanted(behaviour)));
    }

    pub fn into_sorted(self) -> Vec<Behaviour> {
        self.0.into_values().flatten().collect()
    }
}

/// Whether the second, coming later, takes the place of the first.
fn are_rivals(a: &Kind, b: &Kind) -> bool {
    match (a, b) {
        (Kind::Spelling(a), Kind::Spelling(b)) => a == b || [*a, *b].contains(&Spelling::Exact),
        (Kind::Twin(a), Kind::Twin(b)) => a == b,
        (Kind::Ordered | Kind::Unordered, Kind::Ordered | Kind::Unordered) => true,
        (Kind::NotReadBack | Kind::Reported, Kind::NotReadBack | Kind::Reported) => true,
        (
            Kind::Follows(_) | Kind::FollowsEveryUpdate,
            Kind::Follows(_) | Kind::FollowsEveryUpdate,
        ) => true,
        (Kind::Advice(earlier), Kind::Advice(later)) => later.displaces(earlier),
        _ => discriminant(a) == discriminant(b),
    }
}

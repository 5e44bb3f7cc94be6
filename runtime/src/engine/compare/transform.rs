//! Evaluates a schema's `propertyTransform`: what the service may report for a configured value.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use ccforge_constraints::pattern;

use super::jsonata;
use crate::engine::convert;
use crate::engine::document::Document;
use crate::engine::node::Node;
use crate::engine::site::Site;

/// Our whole resource, with what each transform gives on it. Every element of a list asks for that.
pub struct Whole<'a> {
    pub site: Site,
    pub node: &'a Node,
    results: RefCell<HashMap<&'static str, Rc<[Document]>>>,
}

impl<'a> Whole<'a> {
    pub fn new(site: Site, node: &'a Node) -> Self {
        Self { site, node, results: RefCell::default() }
    }

    pub fn results(&self, source: &'static str) -> Rc<[Document]> {
        let mut known = self.results.borrow_mut();
        Rc::clone(known.entry(source).or_insert_with(|| results(source, self.site, self.node)))
    }
}

/// The result of every alternative on one object. A failure gives no result.
pub fn results(source: &str, site: Site, object: &Node) -> Rc<[Document]> {
    results_on(source, &convert::write(site, object))
}

/// The same on an object that holds nothing but this value.
pub fn results_alone(source: &str, site: Site, value: &Node) -> Rc<[Document]> {
    let member = site.attribute().map(|it| (it.property, convert::write(site, value)));
    results_on(source, &Document::object(member))
}

fn results_on(source: &str, object: &Document) -> Rc<[Document]> {
    let outcomes = jsonata::evaluate(source, &object.to_json());
    let results = outcomes.into_iter().filter_map(Result::ok).filter(|result| !result.is_null());
    // JSONata has only floats, so its `1.0` is no spelling.
    results.map(|result| Document::from(&Document::from(&result).to_json())).collect()
}

/// Whether a result is a regular expression that matches all of what the service reported. It is
/// one only if the transform itself added pattern syntax: the dots in a lowercased name are dots.
pub fn matches_as_pattern(
    result: &Document,
    configured: Option<&str>,
    reported: &Document,
) -> bool {
    let syntax = |text: &str| text.matches(['[', '(', '*', '+', '?', '^', '$', '\\', '{']).count();
    let (Some(result), Some(reported)) = (result.as_str(), reported.as_str()) else { return false };
    // Schemas write a literal bracket as Java reads it.
    let source = result.replace("[]]", r"\]");
    syntax(result) > configured.map_or(0, syntax)
        && pattern::is_match(&format!("^(?:{source})$"), reported) == Some(true)
}

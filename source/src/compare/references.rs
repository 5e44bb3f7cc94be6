//! An example's references to the attributes of resources and data sources.

use super::{Comparison, Site, slip};
use crate::report::{Line, Slip};
use crate::schema::{Form, Kind, Schema};
use crate::syntax::{Block, Reference};

impl<S: Schema> Comparison<'_, S> {
    /// Follows `TYPE.NAME.a.b` as far as the names are those of attributes.
    pub(super) fn reference(&mut self, block: &Block, reference: &Reference) -> Option<()> {
        let line = Line { number: reference.line, ..block.key.line() };
        let mut names = reference.attributes();
        let (kind, type_name) = match &*reference.root {
            "data" => (Kind::Data, names.next()?),
            type_name => (Kind::Resource, type_name),
        };
        type_name.strip_prefix(self.schema.name())?.strip_prefix('_')?;
        let Some(mut place) = self.schema.block(kind, type_name) else {
            self.report.missing_types.insert((line, type_name.into()));
            return None;
        };
        let mut site = Site::new(block);
        for name in names.skip(1) {
            let members = loop {
                match self.schema.form(place, &site.path) {
                    Form::Object(members) | Form::Block(members) => break members,
                    Form::List(element) => place = element,
                    Form::Map(_) | Form::Plain => return None,
                }
            };
            let Some((_, member)) = members.iter().find(|it| it.0 == name) else {
                let slip = Slip { type_name: type_name.into(), ..slip(&site, line, name) };
                self.report.slips.insert(slip);
                return None;
            };
            place = *member;
            site.path.push(name);
        }
        Some(())
    }
}

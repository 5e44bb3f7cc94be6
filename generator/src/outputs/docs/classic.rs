//! The guide from the names of terraform-provider-aws to ours.

use crate::model::Provider;

pub fn page(_provider: &Provider) -> String {
    "---\npage_title: Classic names\n---\n".into()
}

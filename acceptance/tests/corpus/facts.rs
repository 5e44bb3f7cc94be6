//! Our overrides, against the schemas that they are about.

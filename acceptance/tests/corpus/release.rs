//! From a schema update to a release.

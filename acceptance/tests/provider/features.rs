//! What the provider adds to every type.

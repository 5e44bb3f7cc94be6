//! What the provider finds in a configuration.

codes! {
    OTHER_REGION = "other-region":
        "The provider's region has changed, and the resource stays where it is. Set `region` on \
         it to say which you mean.";
    SECRET_RESENT = "secret-resent":
        "The update carries the value of a `_wo` argument although its version has not changed.";
}

//! What the provider finds in a configuration.

codes! {
    UNKNOWN_MEMBER = "unknown-member":
        "A nested attribute is given a member that it does not have, which Terraform would drop \
         without a word. Correct the name or remove the member. For a module that you cannot edit, \
         set `CCFORGE_UNKNOWN_MEMBERS=warn`.";
    SOURCE_UNREAD = "source-unread":
        "The provider could not read a file of the configuration, so it may miss a misspelt member \
         of a nested attribute.";
    NOT_IN_SCHEMA = "not-in-schema":
        "A value is not among those that the schema lists, or does not have the form that it \
         gives. If AWS takes it by now, name the resource type in `CCFORGE_ALLOW_NEW_VALUES`, which \
         makes this a warning, or generate the provider from newer schemas.";
    BEYOND_SCHEMA = "beyond-schema":
        "The configuration breaks a rule of the service that its schema does not state. Such rules \
         age, so the value is sent all the same.";
    DEPRECATED = "deprecated":
        "The type or the attribute is deprecated. The warning says what to use in its place.";
    TOO_LARGE = "too-large":
        "The resource is larger than Cloud Control takes in one request, so the plan is refused \
         before anything is deleted.";
    KEEPS_DATA = "keeps-data":
        "A value asks that a delete keep data, and Cloud Control's deletes never carry it. Save \
         the data yourself, take the value back and apply that, and then delete the resource.";
    DATA_GOES = "data-goes":
        "The plan replaces a resource that holds data. The new one starts without it.";
    MOVE_REFUSED = "move-refused":
        "A `moved` block names a resource that cannot become this type. The error says why, and \
         what to write in its place.";
    MOVE_UNREAD = "move-unread":
        "A moved resource has not been read, or the read did not find it. The state stays as it is.";
    LOOKUP_DENIED = "lookup-denied":
        "A lookup was not allowed to read some of the resources that it listed. With one match it \
         warns. A list of results could be incomplete, so it fails.";
    OTHER_REGION = "other-region":
        "The provider's region has changed, and the resource stays where it is. Set `region` on \
         it to say which you mean.";
    SECRET_RESENT = "secret-resent":
        "The update carries the value of a `_wo` argument although its version has not changed.";
    SECRET_MISSING = "secret-missing":
        "The version of a `_wo` argument changes while its value is null, so nothing is sent.";
}

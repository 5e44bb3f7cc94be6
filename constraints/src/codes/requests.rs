//! What goes wrong between the provider and AWS.

codes! {
    UPDATE_REFUSED = "update-refused":
        "The update failed, and the error has the service's own words.";
    UNREADABLE = "unreadable":
        "The write succeeded, but the read after it failed. The next refresh completes the state.";
    WRONG_PLACE = "wrong-place":
        "The resource lives in another region or account than the provider is configured for. \
         Nothing was changed.";
}

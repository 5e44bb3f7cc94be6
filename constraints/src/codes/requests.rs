//! What goes wrong between the provider and AWS.

codes! {
    CREATE_FAILED = "create-failed":
        "The create failed and left nothing that reads find. The error has the service's own words.";
    CREATE_TAINTED = "create-tainted":
        "The create failed after it had made the resource. That is in the state, tainted, and the \
         next apply replaces it.";
    CREATE_UNFINISHED = "create-unfinished":
        "The create still runs in AWS. The state keeps its request, and the next plan asks how it \
         ended.";
    NAME_TAKEN = "name-taken":
        "Another resource has the name, and was left alone. Import it or choose another name. \
         Under `create_before_destroy`, a replacement needs a new name.";
    MAY_EXIST = "may-exist":
        "The create failed, and may have left a resource that is not in the state. Look for it as \
         the error shows before you apply again.";
    READ_FAILED = "read-failed":
        "The resource could not be refreshed, and stays in the state as it was.";
    DELETE_FAILED = "delete-failed":
        "The delete failed, and the resource stays in the state.";
    HOOK_OBJECTED = "hook-objected":
        "A CloudFormation hook objected to the change. Its failure mode is `WARN`, so the change \
         was made.";
    ACCOUNT_UNKNOWN = "account-unknown":
        "Reads miss the resource, and STS did not say whether the credentials are for its account. \
         It stays in the state.";
    SIMULATED_STATE = "simulated-state":
        "Real state met the simulator, or simulated state met AWS. Nothing was changed. Keep a \
         separate state for `ccforge simulate`.";
    UPDATE_REFUSED = "update-refused":
        "The update failed, and the error has the service's own words.";
    UNREADABLE = "unreadable":
        "The write succeeded, but the read after it failed. The next refresh completes the state.";
    WRONG_PLACE = "wrong-place":
        "The resource lives in another region or account than the provider is configured for. \
         Nothing was changed.";
}

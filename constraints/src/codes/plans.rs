//! What a plan foresees, and what the read after an apply shows.

codes! {
    WRITE_ONLY_ADOPTED = "write-only-adopted":
        "An imported resource has a value that reads never show, and that is a secret or that no \
         update can change. Its first plan takes the configured value to be that one, and sends \
         nothing for it.";
    WOULD_DROP = "would-drop":
        "An imported resource may have a value that reads never show, and that the service drops \
         when an update lacks it. Configure the value, or name it in the provider's \
         `allow_dropping`.";
    BLOCK_LEFT_OUT = "block-left-out":
        "A write-only block has a member that is required and create-only, so no update can carry \
         it, and the service is not known to keep it. Apply with `-replace`, or name the block in \
         the provider's `allow_dropping`.";
    CREATE_ONLY_STAYS = "create-only-stays":
        "You deleted a line whose value no update can change, so the resource keeps it. Only \
         `-replace` is rid of it.";
    MAY_BE_REFUSED = "may-be-refused":
        "The service can make this change in place only in some cases. If it refuses, apply with \
         `-replace`.";
    WILL_BE_REFUSED = "will-be-refused":
        "The type has a value that is required, write-only and create-only, so Cloud Control \
         refuses every update. Make the change outside Terraform, or apply with `-replace`.";
    WILL_BE_IGNORED = "will-be-ignored":
        "The service keeps the old value when an update removes it. Set the value that you want.";
    SENT_AGAIN = "sent-again":
        "The update must carry a write-only value that has not changed, and the service may act \
         on it again.";
    SENT_WITHOUT = "sent-without":
        "An update that failed may have left a write-only value that you no longer configure, so \
         the apply sends an update without it.";
    VALUES_DIFFER = "values-differ":
        "The read after the apply differs from what was sent. The warning names each attribute, \
         and says whether it stays planned.";
    REMOVAL_IGNORED = "removal-ignored":
        "The read after the apply still has a value that the update removed. Write the line again \
         to keep it, set another value, or clear it outside Terraform.";
    VALUES_LEFT_OUT = "values-left-out":
        "The service refused values that it had reported itself, so the update left them out.";
    UNCONFIGURED_REFUSED = "unconfigured-refused":
        "The service refused an update, perhaps for a value that the resource has and that you do \
         not configure. Leaving it out could delete it. Configure it, or name it in the provider's \
         `allow_dropping`.";
}

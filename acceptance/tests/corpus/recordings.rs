//! Replays what real AWS accepted and reported.

//! Tests on AWS's own schemas, which `CCFORGE_CORPUS` points at. One module per topic.

<<<<<<< HEAD
mod examples;
mod sweep;
=======
mod docs;
mod starters;
>>>>>>> 285cc16 (Check the starters and the pages against the August bundle)

//! Finds the programs in a class that are similar to each other. It reads sources, and runs nothing.
//!
//! A comparison goes through these steps:
//!
//! 1. `statements` cuts each file's tokens into statements.
//! 2. `program` takes out of them what a disguise can change: names, values, types and dead code.
//! 3. `features` makes a set of hashes of each program's structure, values and details.
//! 4. `index` counts who has each feature and picks the pairs worth scoring. `weights` scores them.
//! 5. `distribution` says which scores stand out, and `clusters` joins those pairs.
//! 6. `passages` and `rare_details` find what to show of a pair.
//!
//! This API is private to the judge workspace and may change in any release.

mod clusters;
mod comparison;
mod distribution;
mod features;
mod graded_class;
mod index;
mod indexed_class;
mod names;
mod passages;
mod program;
mod rare_details;
mod statements;
mod vocabulary;
mod weights;
mod work_comparer;

pub use self::graded_class::compare_graded_class;
pub use self::indexed_class::PairChoice;
pub use self::work_comparer::WorkComparer;

//! What was changed between the files that were handed in and the program that was built. Reports list every change.

use serde::{Deserialize, Serialize};

use crate::packaging::PackagingRepair;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Repair {
    Packaging(PackagingRepair),
    /// `[[assign]]` in overrides.toml says that this file or folder is the work on this problem.
    AssignedByTeacher {
        file: String,
        problem: String,
    },
    /// The build failed with these files, and nothing uses them.
    LeftOutUnusedFiles {
        paths: Vec<String>,
    },
    LeftOutSecondProgram {
        path: String,
        main: String,
    },
    ConvertedToUtf8 {
        file: String,
        from: String,
    },
    RemovedByteOrderMark {
        file: String,
    },
    /// Java wants a file to be named after its public class.
    RenamedAfterClass {
        file: String,
        new_name: String,
    },
    /// An `#include` line that Visual Studio writes into every new project.
    LeftOutVisualStudioInclude {
        line: String,
    },
    /// An `#include` that only Windows would have found.
    CorrectedInclude {
        written: String,
        path: String,
    },
    MadeVoidMainExitWithZero,
    BuiltRustLibraryAsModule {
        module: String,
    },
}

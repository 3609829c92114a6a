//! What was changed between the files that were handed in and the program that was built. Reports list every change.

use std::slice;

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
    LeftOut {
        paths: Vec<String>,
        reason: LeftOutReason,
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
    /// The teacher's code uses the file under another name, or in another folder.
    TakenFor {
        file: String,
        wanted: String,
    },
    /// The teacher's code looks for the Java classes in this package. It is empty for the default one.
    MovedToPackage {
        package: String,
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
    /// It did not build under the usual standard or edition.
    UsedOtherStandard {
        flag: String,
    },
    AddedFlags {
        flags: Vec<String>,
    },
    /// The student's headers were found before the system's of the same names.
    SearchedOwnHeadersFirst,
    /// These files of a C++ program were compiled as C.
    CompiledAsC {
        paths: Vec<String>,
    },
    /// The Go files were built whatever their names and their build constraints say.
    NamedEachGoFile,
    DroppedImplicitUsings,
    /// Delphi's `{$R *.res}` and the `System.` before its units' names were taken out.
    AdaptedDelphiProject,
    /// The program was started in the top folder of its files, and not in its main file's.
    StartedInTopFolder,
    RanAsEsModule,
    RanAsCommonJs,
    /// .NET was run with its data on languages and regions.
    UsedCultures,
    /// `submit` names these files, and they were not handed in.
    MissingFiles {
        names: Vec<String>,
    },
    /// Nothing that was handed in is what `entry` names.
    MissingEntry {
        entry: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LeftOutReason {
    UnitTest,
    OtherLanguage,
    /// The program does not use them.
    NotUsed,
    /// They lie outside the folder of the program's `go.mod`.
    OutsideModule,
    /// `submit` does not ask for them.
    NotAskedFor,
    /// The teacher's included files have the same paths.
    Replaced,
    /// They would change how the problem's suite is run.
    BelongsToSuite,
    /// The program did better with an empty working folder.
    BetterWithout,
}

impl Repair {
    /// The paths of the files that this says were left out.
    pub fn left_out(&self) -> &[String] {
        match self {
            Self::Packaging(repair) => repair.left_out(),
            Self::LeftOutUnusedFiles { paths } | Self::LeftOut { paths, .. } => paths,
            Self::LeftOutSecondProgram { path, .. } => slice::from_ref(path),
            _ => &[],
        }
    }
}

//! Words for what was changed between the files that were handed in and the program that was built.

use judge_model::repair::{LeftOutReason, Repair};
use judge_model::text::list;

use super::InWords;

const MOST_PATHS: usize = 4;

impl InWords for Repair {
    fn in_words(&self) -> String {
        match self {
            Self::Packaging(repair) => repair.in_words(),
            Self::AssignedByTeacher { file, problem } => {
                format!("took {file} for {problem}, as the teacher decided")
            }
            Self::LeftOutUnusedFiles { paths } => format!(
                "left out {}, which nothing uses and which caused a compile error",
                list(paths, MOST_PATHS)
            ),
            Self::LeftOutSecondProgram { path, main } => {
                format!("left out {path}, a second program beside {main}")
            }
            Self::ConvertedToUtf8 { file, from } => {
                format!("converted {file} from {from} to UTF-8")
            }
            Self::RemovedByteOrderMark { file } => {
                format!("removed the byte order mark from {file}")
            }
            Self::RenamedAfterClass { file, new_name } => format!("compiled {file} as {new_name}"),
            Self::TakenFor { file, wanted } => {
                format!("took {file} for {wanted}, which the problem's code uses")
            }
            Self::MovedToPackage { package } if package.is_empty() => {
                "took its classes out of their package, as the problem's code expects".to_owned()
            }
            Self::MovedToPackage { package } => {
                format!("put its classes in the package {package}, as the problem's code expects")
            }
            Self::LeftOutVisualStudioInclude { line } => format!("left out Visual Studio's {line}"),
            Self::CorrectedInclude { written, path } => {
                format!("read #include \"{written}\" as {path}")
            }
            Self::MadeVoidMainExitWithZero => "made `void main` end with exit code 0".to_owned(),
            Self::BuiltRustLibraryAsModule { module } => {
                format!("built lib.rs as the module `{module}`")
            }
            Self::LeftOut { paths, reason } => {
                format!(
                    "left out {}: {}",
                    list(paths, MOST_PATHS),
                    reason.in_words()
                )
            }
            Self::UsedOtherStandard { flag } => {
                format!("built with {flag}, since it did not build without")
            }
            Self::AddedFlags { flags } => {
                format!("built with {}, since it failed without", flags.join(" "))
            }
            Self::SearchedOwnHeadersFirst => {
                "looked for its own headers before the system's".to_owned()
            }
            Self::CompiledAsC { paths } => format!("compiled {} as C", list(paths, MOST_PATHS)),
            Self::NamedEachGoFile => {
                "built every Go file, whatever system it is meant for".to_owned()
            }
            Self::AdaptedDelphiProject => {
                "left out Delphi's `{$R *.res}` and the `System.` in its units' names".to_owned()
            }
            Self::DroppedImplicitUsings => "built without C#'s implicit usings".to_owned(),
            Self::StartedInTopFolder => "ran it from its top folder".to_owned(),
            Self::RanAsEsModule => "ran it as an ES module".to_owned(),
            Self::RanAsCommonJs => "ran it as CommonJS".to_owned(),
            Self::UsedCultures => "ran it with .NET's data on cultures".to_owned(),
            Self::MissingFiles { names } => {
                format!(
                    "did not find {}, which the problem asks for",
                    list(names, MOST_PATHS)
                )
            }
            Self::MissingEntry { entry } => {
                format!("did not find {entry}, where the problem says that the program starts")
            }
        }
    }
}

/// Fits one file or several.
impl InWords for LeftOutReason {
    fn in_words(&self) -> String {
        let words = match self {
            Self::UnitTest => "unit tests are no part of the program",
            Self::OtherLanguage => "the program is in another language",
            Self::NotUsed => "not used by the program",
            Self::OutsideModule => "outside the program's Go module",
            Self::NotAskedFor => "not among the files that the problem asks for",
            Self::Replaced => "replaced by the problem's own",
            Self::BelongsToSuite => "the problem decides how its tests are run",
            Self::BetterWithout => "the program does better in an empty working folder",
        };
        words.to_owned()
    }
}

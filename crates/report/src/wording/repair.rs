//! Words for what was changed between the files that were handed in and the program that was built.

use judge_model::repair::Repair;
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
            Self::LeftOutVisualStudioInclude { line } => format!("left out Visual Studio's {line}"),
            Self::CorrectedInclude { written, path } => {
                format!("read #include \"{written}\" as {path}")
            }
            Self::MadeVoidMainExitWithZero => "made `void main` end with exit code 0".to_owned(),
            Self::BuiltRustLibraryAsModule { module } => {
                format!("built lib.rs as the module `{module}`")
            }
        }
    }
}

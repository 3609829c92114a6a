//! The part of a suite that students may have.

use judge_engine::read_program;
use judge_language::Frameworks;
use judge_model::error::Result;
use judge_model::problem::Program;
use judge_model::submission::SourceFile;
use judge_model::suite::{SAMPLE_GROUP, Suite, group_of_suite_folder};

/// The samples' files by their paths in their folder, and any copy of the framework that lies elsewhere in the suite.
pub fn sample_suite_files(suite: &Suite) -> Result<Vec<SourceFile>> {
    let framework = Frameworks::built_in().named(&suite.files.framework).ok();
    let mut samples = Vec::new();
    let mut frameworks_own = Vec::new();
    for file in read_program(&Program::at(suite.files.folder.clone()))?.files {
        let (folder, inside) = file.path.split_once('/').unwrap_or(("", &file.path));
        if group_of_suite_folder(folder) == SAMPLE_GROUP {
            samples.push(SourceFile::new(inside, file.bytes.clone()));
        } else if framework.is_some_and(|framework| framework.is_own_file(&file.path)) {
            frameworks_own.push(file);
        }
    }
    for mut file in frameworks_own {
        if samples.iter().all(|sample| sample.name() != file.name()) {
            file.path = file.name().to_owned();
            samples.push(file);
        }
    }
    Ok(samples)
}

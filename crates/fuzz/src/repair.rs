//! Whatever is handed in, a plan to build it holds its main file, and no path that leads outside.

use judge_language::{BuildPlans, Candidate, Purpose};
use judge_model::submission::{SourceFile, Submission};

use crate::{LANGUAGES, stays_inside};

const EXTENSIONS: [&str; 8] = ["c", "cpp", "rs", "py", "java", "cs", "js", "go"];

/// The parts are a file's name and its contents, by turns.
pub fn try_submission(choice: usize, parts: &[&[u8]]) {
    let extension = EXTENSIONS[choice % EXTENSIONS.len()];
    let mut submission = Submission::default();
    for pair in parts.chunks(2) {
        let path = format!("{}.{extension}", String::from_utf8_lossy(pair[0]));
        let contents = pair[pair.len() - 1];
        if stays_inside(&path) {
            submission.files.push(SourceFile::new(path, contents));
        }
    }
    let Ok(candidate) = Candidate::only_one_in(&LANGUAGES, &submission) else {
        return;
    };
    let Ok(plans) = BuildPlans::new(&LANGUAGES, &candidate, Purpose::Judging) else {
        return;
    };
    let sources = plans.first().sources;
    assert!(sources.files.iter().all(|file| stays_inside(&file.path)));
    assert!(sources.files.iter().any(|file| file.path == sources.main));
}

//! What a test changes about a run, beside its arguments: the teacher's files, and how its streams behave.

use std::path::{Path, PathBuf};

use judge_model::case::{Case, DataFile};
use judge_model::error::{FileContext, Result};
use judge_sandbox::RunRequest;

/// Turns off the buffer in which the C library holds output back.
const UNBUFFER: [&str; 2] = ["/usr/bin/stdbuf", "-o0"];

#[derive(Default, PartialEq)]
pub struct CaseSetup {
    /// With canonical paths. A name that ends in `/` is an empty folder's.
    given: Vec<DataFile>,
    given_bytes: u64,
    /// The name of each file that the program is to write, and where it is put after the run.
    kept: Vec<(String, PathBuf)>,
    waits: bool,
    /// A program that is stopped while it waits never prints what it has buffered.
    is_unbuffered: bool,
    pub merges_stderr: bool,
}

impl CaseSetup {
    /// The run gets a copy of each, in place of the student's own file of that name.
    pub fn give(&mut self, files: &[DataFile]) -> Result<()> {
        for DataFile { name, path } in files {
            self.given_bytes += path.metadata().reading(path)?.len();
            self.given.push(DataFile {
                name: name.clone(),
                path: path.canonicalize().reading(path)?,
            });
        }
        Ok(())
    }

    pub fn follow(&mut self, case: &Case) {
        self.waits = case.waits;
        self.is_unbuffered = case.waits && case.looks_at_output();
        self.merges_stderr = case.merge_stderr;
    }

    /// Returns where in `folder` each file will be, if the run writes it.
    pub fn keep(&mut self, files: &[DataFile], folder: &Path) -> Vec<PathBuf> {
        let paths = Vec::from_iter((0..files.len()).map(|index| folder.join(index.to_string())));
        self.kept = files
            .iter()
            .map(|file| file.name.clone())
            .zip(paths.clone())
            .collect();
        paths
    }

    pub fn apply_to(&self, request: &mut RunRequest) {
        self.place_files(request);
        request.limits.scratch_bytes += self.given_bytes;
        request.stop_when_input_awaited = self.waits;
        if !self.is_unbuffered {
            return;
        }
        request
            .env
            .push(("PYTHONUNBUFFERED".to_owned(), "1".to_owned()));
        if Path::new(UNBUFFER[0]).exists() {
            request.command.splice(..0, UNBUFFER.map(String::from));
        }
    }

    fn place_files(&self, request: &mut RunRequest) {
        let own = &mut request.own_files;
        let start = own.start.clone();
        let mut copies = Vec::new();
        for DataFile { name, path } in &self.given {
            if name.ends_with('/') {
                own.folders.push(format!("{start}{name}"));
            } else {
                copies.push((format!("{start}{name}"), path.clone()));
            }
        }
        for (name, path) in &self.kept {
            own.kept.push((format!("{start}{name}"), path.clone()));
        }
        let taken = Vec::from_iter(
            copies
                .iter()
                .chain(&own.kept)
                .map(|(path, _)| Path::new(path)),
        );
        let is_free = |path: &String| {
            taken
                .iter()
                .all(|taken| !Path::new(path).starts_with(taken))
        };
        own.folders.retain(is_free);
        own.copies.retain(|(path, _)| is_free(path));
        // Nor may a link stand where a folder above one of the files belongs.
        own.links.retain(|(path, _)| {
            is_free(path) && taken.iter().all(|taken| !taken.starts_with(path))
        });
        own.copies.splice(..0, copies);
    }
}

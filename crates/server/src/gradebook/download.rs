//! All of an assignment's submissions in one zip, which `judge grade` reads.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};

use judge_course::class::server_download::{
    MANIFEST_FILE, MANIFEST_SCHEMA, ManifestStudent, ManifestSubmission, ServerManifest,
};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Gradebook;
use crate::database::submissions::{self, Filter};
use crate::database::{uploads, users};
use crate::failure::Outcome;

impl Gradebook<'_> {
    pub fn write_submissions(&self, file: &File) -> Outcome<()> {
        let students = users::students(self.db)?;
        let logins: HashMap<i64, &String> = students
            .iter()
            .map(|student| (student.id, &student.login))
            .collect();
        let filter = Filter {
            assignment: Some(self.assignment.stored_id()),
            ..Filter::default()
        };
        let mut stored = submissions::list(self.db, &filter)?;
        stored.retain(|submission| self.assignment.holds(&submission.problem));
        stored.sort_by_key(|submission| std::cmp::Reverse(submission.submitted_at));

        let mut zip = ZipWriter::new(BufWriter::new(file));
        let mut listed = Vec::new();
        for submission in stored {
            let Some(&login) = logins.get(&submission.user) else {
                continue;
            };
            let sent_files = uploads::of_submission(self.db, submission.id)?.sent_files;
            let entry = ManifestSubmission {
                id: submission.id,
                user: login.clone(),
                problem: submission.problem,
                submitted_at: submission.submitted_at,
                files: sent_files.iter().map(|file| file.path.clone()).collect(),
            };
            for file in &sent_files {
                add_file(
                    &mut zip,
                    &entry.place_of(&file.path),
                    &uploads::load(self.db, file)?.bytes,
                )?;
            }
            listed.push(entry);
        }
        let manifest = ServerManifest {
            schema: MANIFEST_SCHEMA,
            assignment: self.assignment.stored_id().map(str::to_owned),
            students: students.iter().map(listed_student).collect(),
            submissions: listed,
            changed_problems: self
                .changed_problems()?
                .into_iter()
                .map(|(id, _)| id.to_owned())
                .collect(),
            decisions: self.rules.from_site.clone(),
        };
        add_file(
            &mut zip,
            MANIFEST_FILE,
            &serde_json::to_vec_pretty(&manifest).map_err(io::Error::from)?,
        )?;
        Ok(zip.finish().map_err(io::Error::from)?.flush()?)
    }
}

fn listed_student(student: &users::User) -> ManifestStudent {
    ManifestStudent {
        login: student.login.clone(),
        name: student.name.clone(),
        lasting_ids: student.login_and_lasting_ids(),
    }
}

fn add_file(zip: &mut ZipWriter<BufWriter<&File>>, name: &str, bytes: &[u8]) -> io::Result<()> {
    zip.start_file(name, SimpleFileOptions::default())?;
    zip.write_all(bytes)
}

//! Writes a class's records, each after those that it refers to.

use std::collections::HashMap;
use std::io::{self, Write};

use judge_model::digest::Digest;
use judge_model::evidence::Excerpt;
use judge_model::grades::{Grade, Grades, StudentGrades};
use judge_model::job::HashedFile;
use judge_model::judgement::Judgement;
use judge_model::text::{escape_line, shell_words};
use serde::Serialize;

use super::class_records::{ClassRecord, ProblemRecord, VerdictCounts};
use super::records::{
    CellRecord, CircumstancesRecord, ConditionsRecord, JudgementRecord, NotesRecord, RecordLine,
    RemarksRecord, ScoringRecord, SourceRecord, StudentRecord, TestRecord, UnmatchedRecord,
    WorkRecord, escape_each, escape_texts,
};
use super::{ReportSources, SHOWN_INPUT_BYTES, similarity_records};
use crate::wording::{each_in_words, hand_in_sentences};

/// Each method writes a record, unless the same one is there already, and returns its line.
pub struct RecordWriter<'a> {
    out: &'a mut dyn Write,
    sources: &'a ReportSources<'a>,
    /// By the hash of the record's JSON.
    lines: HashMap<Digest, RecordLine>,
    /// By the hash of the file's own bytes, so that a copy is not even read.
    source_lines: HashMap<Digest, RecordLine>,
}

impl<'a> RecordWriter<'a> {
    pub fn new(out: &'a mut dyn Write, sources: &'a ReportSources<'a>) -> Self {
        Self {
            out,
            sources,
            lines: HashMap::new(),
            source_lines: HashMap::new(),
        }
    }

    pub fn write_class(&mut self, grades: &Grades) -> io::Result<RecordLine> {
        let mut students = Vec::new();
        for student in &grades.students {
            students.push(self.write_student(student)?);
        }
        let mut problems = Vec::new();
        for (index, problem) in grades.problems.iter().enumerate() {
            let mut tests = Vec::new();
            for counts in VerdictCounts::of_problem(grades, index) {
                let input_line = self.write_input(index, &counts)?;
                tests.push(counts.into_record(input_line));
            }
            problems.push(ProblemRecord::new(
                grades,
                problem,
                self.sources.class,
                tests,
            ));
        }
        let similarity = similarity_records::write(self, &grades.similarity)?;
        self.write(&ClassRecord::new(grades, problems, students, similarity))
    }

    /// Once for all who failed the test, and not at all if nobody did.
    fn write_input(
        &mut self,
        problem_index: usize,
        counts: &VerdictCounts<'_>,
    ) -> io::Result<Option<RecordLine>> {
        if !counts.has_failures() {
            return Ok(None);
        }
        match (self.sources.load_input)(problem_index, counts.test) {
            Some(start) => self
                .write(&Excerpt::of_start(&start, SHOWN_INPUT_BYTES))
                .map(Some),
            None => Ok(None),
        }
    }

    fn write_student(&mut self, student: &StudentGrades) -> io::Result<RecordLine> {
        let mut cells = Vec::new();
        for grade in &student.problems {
            cells.push(CellRecord::new(grade, self.write_work(grade)?));
        }
        let about = self.write(&CircumstancesRecord {
            late: student.is_late(),
            timing: escape_texts(&hand_in_sentences(&student.hand_in)),
            has_extension: student.hand_in.extension.is_some(),
            is_lateness_overridden: student.hand_in.overridden.is_some(),
            unmatched: student.unmatched.iter().map(UnmatchedRecord::new).collect(),
            repairs: escape_each(&each_in_words(&student.notes)),
            comments: escape_texts(&student.comments),
        })?;
        self.write(&StudentRecord {
            id: escape_line(&student.id),
            name: escape_line(&student.name),
            submitter: student.submitter_id.clone().map(|id| shell_words(&[id])),
            total: student.total,
            cells,
            about,
        })
    }

    fn write_work(&mut self, grade: &Grade) -> io::Result<RecordLine> {
        let scoring = self.write(&ScoringRecord::new(grade))?;
        let mut files = Vec::new();
        for file in &grade.files {
            files.push((escape_line(&file.path), self.write_source(file)?));
        }
        let judgement = match &grade.judgement {
            Some(judgement) => Some(self.write_judgement(judgement)?),
            None => None,
        };
        self.write(&WorkRecord(scoring, files, judgement))
    }

    pub fn write_source(&mut self, file: &HashedFile) -> io::Result<RecordLine> {
        let hash = file.hash;
        if let Some(&line) = self.source_lines.get(&hash) {
            return Ok(line);
        }
        let file =
            (self.sources.load_file)(file).map_err(|error| io::Error::other(error.to_string()))?;
        let line = self.write(&SourceRecord::new(&file))?;
        self.source_lines.insert(hash, line);
        Ok(line)
    }

    fn write_judgement(&mut self, judgement: &Judgement) -> io::Result<RecordLine> {
        let mut tests = Vec::new();
        for test in &judgement.tests {
            let name = self.write(&escape_line(&test.name))?;
            let remarks = self.write(&RemarksRecord::new(test))?;
            tests.push(TestRecord::new(test, name, remarks));
        }
        let conditions = self.write(&ConditionsRecord::new(judgement))?;
        let notes = self.write(&NotesRecord::new(judgement))?;
        let source_hash = judgement.source_hash;
        self.write(&JudgementRecord(conditions, notes, source_hash, tests))
    }

    pub fn write(&mut self, record: &impl Serialize) -> io::Result<RecordLine> {
        let json = serde_json::to_string(record)?;
        let hash = Digest::of_bytes(json.as_bytes());
        if let Some(&line) = self.lines.get(&hash) {
            return Ok(line);
        }
        // Without `<`, no text can end the script element or open a comment in it.
        writeln!(self.out, "{}", json.replace('<', "\\u003c"))?;
        let line = RecordLine(self.lines.len());
        self.lines.insert(hash, line);
        Ok(line)
    }
}

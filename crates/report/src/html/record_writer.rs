//! Writes a class's records, each after those that it refers to.

use std::collections::HashMap;
use std::io::{self, Write};

use judge_model::digest::Digest;
use judge_model::grades::{Adjustment, Grade, Grades, StudentGrades};
use judge_model::job::HashedFile;
use judge_model::judgement::Judgement;
use judge_model::text::{escape_line, escape_text};
use serde::Serialize;

use super::LoadFile;
use super::records::{
    AdjustmentRecord, CellRecord, ClassRecord, ConditionsRecord, JudgementRecord, NotesRecord,
    RecordLine, RemarksRecord, SourceRecord, StudentRecord, TestRecord, UnmatchedRecord,
    WorkRecord, escape_each,
};
use crate::wording::{InWords, each_in_words};

/// Each method writes a record, unless the same one is there already, and returns its line.
pub struct RecordWriter<'a> {
    out: &'a mut dyn Write,
    load: LoadFile<'a>,
    /// By the hash of the record's JSON.
    lines: HashMap<Digest, RecordLine>,
    /// By the hash of the file's own bytes, so that a copy is not even read.
    source_lines: HashMap<Digest, RecordLine>,
}

impl<'a> RecordWriter<'a> {
    pub fn new(out: &'a mut dyn Write, load: LoadFile<'a>) -> Self {
        Self {
            out,
            load,
            lines: HashMap::new(),
            source_lines: HashMap::new(),
        }
    }

    pub fn write_class(&mut self, grades: &Grades) -> io::Result<RecordLine> {
        let mut students = Vec::new();
        for student in &grades.students {
            students.push(self.write_student(student)?);
        }
        self.write(&ClassRecord::new(grades, students))
    }

    fn write_student(&mut self, student: &StudentGrades) -> io::Result<RecordLine> {
        let mut cells = Vec::new();
        for grade in &student.problems {
            cells.push(CellRecord(
                grade.status,
                grade.score,
                grade.verdict(),
                grade.adjustments.iter().map(Adjustment::kind).collect(),
                self.write_work(grade)?,
            ));
        }
        self.write(&StudentRecord {
            id: escape_line(&student.id),
            name: escape_line(&student.name),
            late: student.late,
            total: student.total,
            cells,
            unmatched: student.unmatched.iter().map(UnmatchedRecord::new).collect(),
            repairs: escape_each(&each_in_words(&student.notes)),
        })
    }

    fn write_work(&mut self, grade: &Grade) -> io::Result<RecordLine> {
        let reason = grade.reason.as_ref().map(InWords::in_words);
        let reason = reason.as_deref().map(escape_text);
        let adjustments = grade.adjustments.iter().map(AdjustmentRecord::new);
        let mut files = Vec::new();
        for file in &grade.files {
            files.push((escape_line(&file.path), self.write_source(file)?));
        }
        let judgement = match &grade.judgement {
            Some(judgement) => Some(self.write_judgement(judgement)?),
            None => None,
        };
        self.write(&WorkRecord(reason, adjustments.collect(), files, judgement))
    }

    fn write_source(&mut self, file: &HashedFile) -> io::Result<RecordLine> {
        let hash = file.hash;
        if let Some(&line) = self.source_lines.get(&hash) {
            return Ok(line);
        }
        let file = (self.load)(file).map_err(|error| io::Error::other(error.to_string()))?;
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

    fn write(&mut self, record: &impl Serialize) -> io::Result<RecordLine> {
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

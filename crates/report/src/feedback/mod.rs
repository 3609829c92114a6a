//! What goes back to each student, and the forms in which course sites take it.

mod bulk_zip;
mod canvas_reply;
mod letter;

use std::collections::HashSet;

use judge_model::grades::{Grades, StudentGrades};

pub use self::bulk_zip::BulkFeedback;
pub use self::letter::{
    describe_adjustment, describe_group, judgement_text, letter, letter_as_html, note_on_test,
    own_input_text,
};

const LONGEST_FILE_STEM: usize = 60;

/// A name for each student's file that is safe and unique on any file system.
pub fn file_names(grades: &Grades) -> Vec<String> {
    let mut taken_in_lower_case = HashSet::new();
    let mut names = Vec::new();
    for student in &grades.students {
        let stem = file_stem(student);
        let mut name = format!("{stem}.txt");
        let mut number = 1;
        while !taken_in_lower_case.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{stem}.{number}.txt");
        }
        names.push(name);
    }
    names
}

/// The words of the student's id and name, joined with hyphens.
fn file_stem(student: &StudentGrades) -> String {
    let mut id_and_name = student.id.clone();
    if student.name != student.id {
        id_and_name += &format!(" {}", student.name);
    }
    let mut words: Vec<&str> = id_and_name.split(separates_words).collect();
    words.retain(|word| !word.is_empty());
    if words.is_empty() {
        return "student".to_owned();
    }
    words.join("-").chars().take(LONGEST_FILE_STEM).collect()
}

fn separates_words(letter: char) -> bool {
    !letter.is_alphanumeric() && letter != '_'
}

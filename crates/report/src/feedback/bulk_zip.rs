//! `feedback.zip`, which Moodle and Canvas take in one upload.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};

use judge_model::grades::{AdjustmentKind, Grades, StudentGrades, StudentNote};
use judge_model::packaging::{FeedbackAddress, RosterDoubt, UnreadableReason};
use judge_model::student_view::FeedbackPolicy;
use judge_model::text::{escape_line, list};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::canvas_reply::CanvasReply;
use super::letter::{letter, letter_body};

const MOST_NAMES: usize = 8;

/// Students are given by their index in the grades.
pub struct BulkFeedback {
    policy: FeedbackPolicy,
    deliveries: Vec<Delivery>,
    unreachable: Vec<(Obstacle, usize)>,
}

enum Delivery {
    /// To one participant, or to all the members of a team.
    Moodle {
        name: String,
        id: String,
        students: Vec<usize>,
    },
    Canvas {
        reply: CanvasReply,
        student: usize,
        group: Option<String>,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Obstacle {
    NoAddress,
    OnlyThroughGroup,
    NoReadableName,
    DiffersWithinTeam,
}

impl BulkFeedback {
    pub fn new(grades: &Grades, policy: FeedbackPolicy) -> Self {
        let mut bulk = Self {
            policy,
            deliveries: Vec::new(),
            unreachable: Vec::new(),
        };
        let mut by_moodle_id: BTreeMap<&str, (&str, Vec<usize>)> = BTreeMap::new();
        for (index, student) in grades.students.iter().enumerate() {
            match &student.feedback_address {
                None if may_be_in_canvas_group(student) => {
                    bulk.unreachable.push((Obstacle::OnlyThroughGroup, index))
                }
                None => bulk.unreachable.push((Obstacle::NoAddress, index)),
                Some(FeedbackAddress::Canvas { group: Some(_), .. })
                    if has_personal_reasons(student) =>
                {
                    bulk.unreachable.push((Obstacle::DiffersWithinTeam, index));
                }
                Some(FeedbackAddress::Canvas {
                    owner,
                    files,
                    group,
                }) => match CanvasReply::new(owner, files) {
                    Some(reply) => bulk.deliveries.push(Delivery::Canvas {
                        reply,
                        student: index,
                        group: group.clone(),
                    }),
                    None => bulk.unreachable.push((Obstacle::NoReadableName, index)),
                },
                Some(FeedbackAddress::Moodle { name, id }) => {
                    let (_, students) = by_moodle_id.entry(id).or_insert((name, Vec::new()));
                    students.push(index);
                }
            }
        }
        for (id, (name, students)) in by_moodle_id {
            bulk.add_for_moodle(grades, name, id, students);
        }
        bulk
    }

    /// Every member gets a team's file, so it must hold nothing that is one member's own.
    fn add_for_moodle(&mut self, grades: &Grades, name: &str, id: &str, students: Vec<usize>) {
        let body = |index: usize| letter_body(grades, &grades.students[index], self.policy);
        if students
            .windows(2)
            .all(|pair| body(pair[0]) == body(pair[1]))
        {
            let (name, id) = (name.to_owned(), id.to_owned());
            self.deliveries
                .push(Delivery::Moodle { name, id, students });
            return;
        }
        for student in students {
            self.unreachable
                .push((Obstacle::DiffersWithinTeam, student));
        }
    }

    pub fn write(&self, out: &mut dyn Write, grades: &Grades) -> io::Result<()> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for delivery in &self.deliveries {
            let (name, contents) = self.entry_for(delivery, grades)?;
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(&contents)?;
        }
        out.write_all(zip.finish()?.get_ref())
    }

    fn entry_for(&self, delivery: &Delivery, grades: &Grades) -> io::Result<(String, Vec<u8>)> {
        match delivery {
            Delivery::Canvas {
                reply,
                student,
                group,
            } => {
                let text = self.letter_for(grades, *student, group.as_deref());
                Ok((reply.entry_name(), reply.contents(&text)?))
            }
            Delivery::Moodle { name, id, students } => {
                let team = (students.len() > 1).then_some(name.as_str());
                let text = self.letter_for(grades, students[0], team);
                Ok((moodle_entry_name(name, id), text.into_bytes()))
            }
        }
    }

    fn letter_for(&self, grades: &Grades, student: usize, team: Option<&str>) -> String {
        let student = &grades.students[student];
        match team {
            Some(team) => format!(
                "{}\n{}",
                escape_line(team),
                letter_body(grades, student, self.policy)
            ),
            None => letter(grades, student, self.policy),
        }
    }

    /// Who has nothing in the zip, and why.
    pub fn warnings(&self, grades: &Grades) -> Vec<String> {
        let mut warnings = Vec::new();
        for (obstacle, why) in [
            (
                Obstacle::NoAddress,
                "the download has no file or number of theirs to reply to",
            ),
            (
                Obstacle::OnlyThroughGroup,
                "Canvas gives them feedback only if they are in a group that has some",
            ),
            (
                Obstacle::NoReadableName,
                "Canvas would name the feedback like their file, and it would not open",
            ),
            (
                Obstacle::DiffersWithinTeam,
                "their team gets one file, and their feedback differs",
            ),
        ] {
            let mut names = Vec::new();
            for (_, student) in self.unreachable.iter().filter(|(own, _)| *own == obstacle) {
                names.push(grades.students[*student].name_and_id());
            }
            if !names.is_empty() {
                warnings.push(format!(
                    "feedback.zip cannot reach {}, since {why}; send them their files from feedback/",
                    list(names, MOST_NAMES)
                ));
            }
        }
        warnings
    }
}

fn may_be_in_canvas_group(student: &StudentGrades) -> bool {
    student.notes.iter().any(|note| {
        let StudentNote::Unreadable(file) = note else {
            return false;
        };
        matches!(
            file.reason,
            UnreadableReason::Roster(RosterDoubt::GroupUnknown { .. })
        )
    })
}

/// Whether their feedback quotes the teacher's reasons for an extension or an override.
fn has_personal_reasons(student: &StudentGrades) -> bool {
    let mut adjustments = student.problems.iter().flat_map(|grade| &grade.adjustments);
    student.hand_in.extension.is_some()
        || student.hand_in.overridden.is_some()
        || adjustments.any(|adjustment| adjustment.kind() == AdjustmentKind::Override)
}

/// Moodle does not check the name, but takes the id from after the first underscore. Every version reads this form.
fn moodle_entry_name(name: &str, id: &str) -> String {
    let name = name.replace(
        |letter: char| !letter.is_alphanumeric() && letter != '-',
        " ",
    );
    let name = match name.trim() {
        "" => "Participant",
        name => name,
    };
    format!("{name}_{id}_assignsubmission_file_/feedback.txt")
}

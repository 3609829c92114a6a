//! Rewrites a class's list of students after its roster, so that nobody gets zero for a name that did not match.
//!
//! People are given by their index in the roster, and submitters by theirs in the class.

use judge_model::lateness::HandInTime;
use judge_model::packaging::{FeedbackAddress, RosterDoubt, UnreadableFile, UnreadableReason};
use judge_model::text::list;

use super::Roster;
use super::canvas_groups::{is_anonymous, possible_groups};
use super::identify::{Identities, identify};
use super::person::Person;
use crate::class::{Class, LayoutKind, MOST_LISTED, Student};

const MOST_STRANGERS_LISTED: usize = 8;

pub fn rewrite(roster: &Roster, class: &mut Class) {
    remove_test_student(roster, class);
    let comparison = RosterComparison::new(roster, class);
    let students = comparison.students();
    let warnings = comparison.warnings();
    class.students = students;
    class.warnings.extend(warnings);
}

fn remove_test_student(roster: &Roster, class: &mut Class) {
    let Some(test_student) = roster.test_student() else {
        return;
    };
    let mut students = class.students.iter();
    if class.layout == LayoutKind::Canvas
        && let Some(index) = students.position(|student| student.id == test_student.id)
    {
        class.students.remove(index);
        class.warnings.push(format!(
            "left out the work of {}, which is Canvas's account for the student view",
            test_student.name
        ));
    }
}

struct RosterComparison<'a> {
    roster: &'a Roster,
    class: &'a Class,
    identities: Identities,
    /// The submitters who are not on the roster.
    strangers: Vec<usize>,
    possible_groups: Vec<String>,
    /// Both are from Moodle, and each submitter is a participant on the roster.
    has_moodle_participants: bool,
}

impl<'a> RosterComparison<'a> {
    fn new(roster: &'a Roster, class: &'a Class) -> Self {
        let identities = identify(roster, class);
        let mut strangers = Vec::new();
        for submitter in 0..class.students.len() {
            if !identities.submitter_of.contains(&Some(submitter)) {
                strangers.push(submitter);
            }
        }
        let is_moodle = class.layout == LayoutKind::Moodle && roster.site == Some(class.layout);
        let mut submitters = class.students.iter();
        Self {
            roster,
            class,
            has_moodle_participants: is_moodle
                && submitters.all(|one| roster.pairs(&one.id, &one.name)),
            possible_groups: possible_groups(roster, class, &identities),
            identities,
            strangers,
        }
    }

    /// Everyone on the roster, in its order, and then the strangers.
    fn students(&self) -> Vec<Student> {
        let mut students = Vec::new();
        for index in 0..self.roster.people.len() {
            students.push(self.listed_student(index));
        }
        for &stranger in &self.strangers {
            let mut student = self.class.students[stranger].clone();
            // Their grade must not land in somebody else's row.
            while students.iter().any(|other| other.id == student.id) {
                student.id += "-unlisted";
            }
            students.push(student);
        }
        students
    }

    fn listed_student(&self, index: usize) -> Student {
        let person = &self.roster.people[index];
        let mut student = Student::default();
        if let Some(submitter) = self.identities.submitter_of[index] {
            student = self.class.students[submitter].clone();
            if let Some(FeedbackAddress::Canvas { group, .. }) = &mut student.feedback_address
                && self.possible_groups.contains(&student.name)
            {
                *group = Some(student.name.clone());
            }
            student.late |= person.late;
            student.submitted = student
                .submitted
                .or(person.submitted.map(HandInTime::OnClock));
            student.own_deadline = person.own_deadline;
            student.unread_status = person.unread_status.clone();
        } else {
            student.unreadable.extend(self.doubt_about_absence(index));
            student.feedback_address = self.address_without_work(person);
        }
        student.lasting_ids = person.lasting_ids.clone();
        student.id = person.id.clone();
        student.name = person.name.clone();
        student
    }

    /// Moodle takes feedback for any participant, unless the numbers in its download are those of teams.
    fn address_without_work(&self, person: &Person) -> Option<FeedbackAddress> {
        if !self.has_moodle_participants {
            return None;
        }
        Some(FeedbackAddress::Moodle {
            name: person.name.clone(),
            id: person.id.clone(),
        })
    }

    /// Why a person with no work in the download may have handed in some after all.
    fn doubt_about_absence(&self, index: usize) -> Option<UnreadableFile> {
        let person = &self.roster.people[index];
        if self
            .strangers()
            .any(|student| is_anonymous(student, self.class))
        {
            return Some(self.doubt_about_roster(RosterDoubt::Anonymous));
        }
        let garbled_owner = self.garbled_owner(person);
        if self.strangers.len() == self.class.students.len() && garbled_owner.is_none() {
            return Some(self.doubt_about_roster(RosterDoubt::NobodyListed));
        }
        if let Some(stranger) = self.similar_stranger(index) {
            let id = person.id.clone();
            let similar = doubt_about(&stranger.id, RosterDoubt::SimilarSubmitter { id });
            return Some(self.garbled_stranger(stranger, person).unwrap_or(similar));
        }
        for file in &self.class.ownerless {
            if person.is_named_in(file) {
                return Some(doubt_about(file, RosterDoubt::SimilarFile));
            }
        }
        if garbled_owner.is_some() {
            return garbled_owner;
        }
        if !self.possible_groups.is_empty() {
            let groups = self.possible_groups.clone();
            return Some(self.doubt_about_roster(RosterDoubt::GroupUnknown { groups }));
        }
        if person.lacks_login && !self.strangers.is_empty() {
            return Some(self.doubt_about_roster(RosterDoubt::NoLogin));
        }
        if person.has_submitted {
            return Some(self.doubt_about_roster(RosterDoubt::MissingFromDownload));
        }
        None
    }

    fn strangers(&self) -> impl Iterator<Item = &Student> {
        let submitters = &self.class.students;
        self.strangers.iter().map(|&index| &submitters[index])
    }

    fn doubt_about_roster(&self, doubt: RosterDoubt) -> UnreadableFile {
        doubt_about(&self.roster.sheet.path.display().to_string(), doubt)
    }

    fn similar_stranger(&self, index: usize) -> Option<&'a Student> {
        let person = &self.roster.people[index];
        for &stranger in &self.strangers {
            let student = &self.class.students[stranger];
            if self.identities.possible_people[stranger].contains(&index)
                || student.id == person.id
                || person.resembles(&student.name)
            {
                return Some(student);
            }
        }
        None
    }

    /// A doubt about the first stranger or ownerless file whose name may be garbled, and so could be this person's.
    fn garbled_owner(&self, person: &Person) -> Option<UnreadableFile> {
        if self.class.guessed_encodings.is_empty() {
            return None;
        }
        for stranger in self.strangers() {
            if let Some(doubt) = self.garbled_stranger(stranger, person) {
                return Some(doubt);
            }
        }
        for file in &self.class.ownerless {
            if let Some(origin) = self.class.guessed_encodings.origin_of(file) {
                let id = person.id.clone();
                return Some(doubt_about(file, RosterDoubt::GarbledOwner { id, origin }));
            }
        }
        None
    }

    fn garbled_stranger(&self, stranger: &Student, person: &Person) -> Option<UnreadableFile> {
        let doubt = RosterDoubt::GarbledOwner {
            id: person.id.clone(),
            origin: self.class.guessed_encodings.origin_of(&stranger.name)?,
        };
        Some(doubt_about(&stranger.name, doubt))
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if !self.possible_groups.is_empty() && self.identities.submitter_of.contains(&None) {
            warnings.push(format!(
                "work was handed in as {}, and Canvas names only one member of a group; \
                those without work are ungraded, since a zero would replace their group's grade",
                list(&self.possible_groups, MOST_LISTED)
            ));
        }
        if !self.strangers.is_empty() {
            let names = self.strangers().map(|student| &student.name);
            warnings.push(format!(
                "not on the roster {}, and graded all the same: {}",
                self.roster.sheet.path.display(),
                list(names, MOST_STRANGERS_LISTED)
            ));
        }
        warnings
    }
}

fn doubt_about(path: &str, doubt: RosterDoubt) -> UnreadableFile {
    UnreadableFile::new(path, UnreadableReason::Roster(doubt))
}

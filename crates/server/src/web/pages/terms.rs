//! An assignment's dates and rules, as they hold for one person just now.

use jiff::SignedDuration;
use judge_model::lateness::{HandIn, Lateness};
use judge_model::settings::CountingRule;
use judge_model::text::count;
use judge_report::wording::{date_and_time, length_of_time};

use super::words::Tone;
use crate::database::users::User;
use crate::gradebook::Gradebook;
use crate::web::request::Request;

/// Further off than this, a deadline's distance is given in whole days.
const HOURS_COUNTED_DOWN: i64 = 48;

pub struct Terms {
    /// Such as "Due in 3 hours". It is empty where there are no dates.
    pub state: String,
    pub tone: Tone,
    pub has_closed: bool,
    pub sentences: Vec<String>,
}

impl Terms {
    pub fn new(request: &Request<'_>, gradebook: &Gradebook<'_>, user: &User) -> Self {
        let own = gradebook.terms_of(user);
        let mut sentences = Vec::new();
        let opens = gradebook
            .assignment
            .opens()
            .filter(|opens| *opens > request.now);
        sentences.extend(opens.map(|opens| format!("Opens {}.", request.time(opens))));
        sentences.extend(dates(gradebook, &own));
        sentences.extend(counting(gradebook));

        let lateness = gradebook.lateness_at(user, request.now);
        let (state, tone) = match (&lateness, &own.schedule.due) {
            _ if opens.is_some() => ("Not open yet".to_owned(), Tone::Open),
            (Lateness::AfterClosing(_), _) => ("Closed".to_owned(), Tone::None),
            (Lateness::OnTime, Some(due)) => time_left(due.timestamp().duration_since(request.now)),
            (Lateness::OnTime, None) => (String::new(), Tone::None),
            (Lateness::WithinGrace(_), _) => ("Due now".to_owned(), Tone::Part),
            _ => ("Past its deadline".to_owned(), Tone::Part),
        };
        Self {
            state,
            tone,
            has_closed: matches!(lateness, Lateness::AfterClosing(_)),
            sentences,
        }
    }
}

fn time_left(left: SignedDuration) -> (String, Tone) {
    if left.as_hours() >= HOURS_COUNTED_DOWN {
        return (
            format!("Due in {}", count(left.as_hours() as usize / 24, "day")),
            Tone::Good,
        );
    }
    // Rounded down, so that nobody counts on a minute that they do not have.
    match left.as_mins() {
        0 => ("Due within a minute".to_owned(), Tone::Part),
        minutes => (
            format!(
                "Due in {}",
                length_of_time(SignedDuration::from_mins(minutes))
            ),
            Tone::Part,
        ),
    }
}

fn dates(gradebook: &Gradebook<'_>, own: &HandIn) -> Vec<String> {
    let schedule = &own.schedule;
    let mut sentences = Vec::new();
    if let Some(due) = &schedule.due {
        let by_extension = if own.extension.is_some() {
            ", by an extension"
        } else {
            ""
        };
        sentences.push(format!("Due {}{by_extension}.", date_and_time(due)));
        if !schedule.grace.is_zero() {
            sentences.push(format!("The grace is {}.", length_of_time(schedule.grace)));
        }
        if let Some(penalty) = gradebook.assignment.late_rules.penalty
            && schedule.closes != schedule.due
        {
            sentences.push(format!("Late work loses {penalty}."));
        }
    }
    sentences.extend(
        schedule
            .closes
            .as_ref()
            .map(|closes| format!("Nothing is taken after {}.", date_and_time(closes))),
    );
    sentences
}

fn counting(gradebook: &Gradebook<'_>) -> Vec<String> {
    let mut sentences = vec![match gradebook.assignment.counts() {
        CountingRule::Best => "The best submission counts.".to_owned(),
        CountingRule::Last => "The last submission counts.".to_owned(),
    }];
    if let Some(most) = gradebook.assignment.max_submissions() {
        sentences.push(format!("Each problem allows {}.", count(most, "attempt")));
    }
    sentences
}

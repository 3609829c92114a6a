//! An assignment's dates, and where a time falls among them.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use super::{Deadline, Delay, Lateness, Penalty};

const NANOSECONDS_PER_HOUR: u128 = 3_600_000_000_000;

/// What holds for the whole class.
#[derive(Clone, Debug)]
pub struct LateRules {
    pub zone: TimeZone,
    pub due: Option<Deadline>,
    pub grace: SignedDuration,
    pub penalty: Option<Penalty>,
    pub closes: Option<Deadline>,
}

/// One student's dates.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    pub due: Option<ZonedDateTime>,
    pub grace: SignedDuration,
    pub closes: Option<ZonedDateTime>,
}

impl LateRules {
    /// The dates of a student who has this deadline. If it is later than the class's, the closing moves by as much.
    pub fn schedule(&self, own_due: Option<Deadline>) -> Schedule {
        let mut closes = self.closes;
        if let (Some(Deadline(closing)), Some(Deadline(usual)), Some(Deadline(own))) =
            (closes, self.due, own_due)
            && own > usual
        {
            closes = Some(Deadline(closing.saturating_add(own.duration_since(usual))));
        }
        if closes.is_some() {
            closes = closes.max(own_due);
        }
        Schedule {
            due: own_due.map(|due| due.in_zone(&self.zone)),
            grace: self.grace,
            closes: closes.map(|closes| closes.in_zone(&self.zone)),
        }
    }
}

impl Schedule {
    pub fn lateness_at(&self, time: &ZonedDateTime) -> Lateness {
        let delay = self.due.as_ref().and_then(|due| delay_after(due, time));
        if let Some(delay) = delay
            && delay.duration <= self.grace
        {
            return Lateness::WithinGrace(delay);
        }
        if self.closes.as_ref().is_some_and(|closes| time > closes) {
            return Lateness::AfterClosing(delay);
        }
        match delay {
            Some(delay) => Lateness::Late(Some(delay)),
            None => Lateness::OnTime,
        }
    }

    /// The last moment without a penalty, and the last at which work is taken at all.
    pub fn last_moments(&self) -> Vec<Timestamp> {
        let mut moments = Vec::new();
        if let Some(due) = &self.due {
            moments.push(due.saturating_add(self.grace).timestamp());
        }
        moments.extend(self.closes.as_ref().map(ZonedDateTime::timestamp));
        moments
    }
}

/// Nothing for a time that is not after the deadline.
fn delay_after(due: &ZonedDateTime, time: &ZonedDateTime) -> Option<Delay> {
    if time <= due {
        return None;
    }
    let duration = time.duration_since(due);
    let hours_begun = duration
        .unsigned_abs()
        .as_nanos()
        .div_ceil(NANOSECONDS_PER_HOUR);
    let mut days_begun = time.date().duration_since(due.date()).as_hours() / 24;
    if time.time() > due.time() {
        days_begun += 1;
    }
    Some(Delay {
        duration,
        days_begun: days_begun.max(1) as u32,
        hours_begun: hours_begun as u32,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lateness::{HandInTime, WrittenTime};

    /// Sofia's clocks go forward on 29 March 2026, and back on 25 October.
    fn rules(due: &str, closes: Option<&str>) -> LateRules {
        let zone = TimeZone::get("Europe/Sofia").unwrap();
        let deadline = |text: &str| text.parse::<WrittenTime>().unwrap().as_deadline(&zone);
        LateRules {
            due: Some(deadline(due)),
            closes: closes.map(deadline),
            grace: SignedDuration::from_mins(15),
            penalty: None,
            zone,
        }
    }

    fn lateness(rules: &LateRules, own_due: Option<Deadline>, time: &str) -> Lateness {
        let time = HandInTime::Exact(time.parse().unwrap()).in_zone(&rules.zone);
        rules.schedule(own_due).lateness_at(&time)
    }

    #[test]
    fn days_follow_the_clock_and_hours_do_not() {
        let table = [
            ("2026-03-14 23:59", "2026-03-15T00:15:00+02:00", 1, 1),
            ("2026-03-14 23:59", "2026-03-15T23:59:59.999+02:00", 1, 24),
            ("2026-03-14 23:59", "2026-03-16T00:00:00+02:00", 2, 25),
            ("2026-03-28 23:59", "2026-03-29T23:59:59+03:00", 1, 23),
            ("2026-03-28 23:59", "2026-03-30T00:00:00+03:00", 2, 24),
            ("2026-10-24 23:59", "2026-10-25T23:30:00+02:00", 1, 25),
            ("2026-03-14 12:00", "2026-03-14T13:00:00+02:00", 1, 1),
        ];
        for (due, time, days, hours) in table {
            let rules = rules(due, None);
            let Lateness::Late(Some(delay)) = lateness(&rules, rules.due, time) else {
                panic!("{time} is not late");
            };
            assert_eq!(
                (delay.days_begun, delay.hours_begun),
                (days, hours),
                "{time}"
            );
        }
    }

    #[test]
    fn grace_outlasts_a_closing_at_the_deadline() {
        let rules = rules("2026-07-14 23:59", Some("2026-07-14 23:59"));
        let at = |time| lateness(&rules, rules.due, time);
        assert_eq!(at("2026-07-14T20:59:59.999Z"), Lateness::OnTime);
        assert!(matches!(
            at("2026-07-14T21:14:59Z"),
            Lateness::WithinGrace(_)
        ));
        assert!(matches!(
            at("2026-07-14T21:15:00Z"),
            Lateness::AfterClosing(_)
        ));
    }

    #[test]
    fn an_extension_moves_the_closing_by_as_many_days_across_a_change_of_clocks() {
        let rules = rules("2026-03-21 23:59", Some("2026-03-28 23:59"));
        let extended: WrittenTime = "2026-03-24 23:59".parse().unwrap();
        let at = |time| lateness(&rules, Some(extended.as_deadline(&rules.zone)), time);
        assert!(matches!(at("2026-03-31T23:59:59+03:00"), Lateness::Late(_)));
        assert!(matches!(
            at("2026-04-01T00:00:00+03:00"),
            Lateness::AfterClosing(_)
        ));
    }
}

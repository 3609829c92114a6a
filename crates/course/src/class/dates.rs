//! Reads the dates that sites write for people, such as `Mar 14, 2026 926 PM` or `Samstag, 14. März 2026, 23:58`.

use std::sync::LazyLock;

use jiff::civil::DateTime;
use judge_model::names::simplify_name;
use regex_lite::Regex;

/// How each month's name starts in English, German, French, Spanish, Italian, Portuguese, Dutch, Catalan, Turkish,
/// Russian and Bulgarian.
const MONTHS: [&str; 12] = [
    "jan ene gen ocak янв яну",
    "feb fev subat фев",
    "mar maa mrt мар",
    "apr avr abr nisan апр",
    "may mai mag mei мая маи",
    "jun juin giu haziran июн юни",
    "jul juil lug temmuz июл юли",
    "aug aou ago agustos авг",
    "sep set eylul сен сеп",
    "oct okt ott out ekim окт",
    "nov kasım ноя ное",
    "dec dez dic desembre aralık дек",
];

/// November in Finnish and June in Irish start like other months.
const FALSE_MONTHS: [&str; 2] = ["marras", "meith"];

// What may follow the clock, without its punctuation.
const BEFORE_NOON: [&str; 2] = ["am", "vorm"];
const AFTER_NOON: [&str; 2] = ["pm", "nachm"];
const ALL_DAY: [&str; 6] = ["", "h", "hrs", "uhr", "uur", "ч"];

/// An earlier year means that the numbers were misread.
const EARLIEST_YEAR: i16 = 1991;

/// No words may stand before the clock, since they may say which half of the day it is.
static YEAR_FIRST: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"(?<year>\d{4})[-/.] ?(?<month>\d{1,2})[-/.] ?(?<day>\d{1,2})";
    let clock = r"(?<hour>\d{1,2})[:.]?(?<minute>\d{2})(?::(?<second>\d{2}))?";
    Regex::new(&format!(r"^{date}\.?,? +{clock}(?<after_clock>\D*)$"))
        .expect("a test uses the pattern")
});

/// Reads only a date with the month's name or with the year first, since 01/02/2026 can be read two ways.
pub fn parse_date(text: &str) -> Option<DateTime> {
    if let Ok(time) = text.trim().parse() {
        return Some(time);
    }
    parse_with_year_first(text).or_else(|| parse_with_month_name(text))
}

fn parse_with_year_first(text: &str) -> Option<DateTime> {
    let parts = YEAR_FIRST.captures(text.trim())?;
    let year = parts["year"].parse().ok()?;
    if year < EARLIEST_YEAR {
        return None;
    }
    let month = parts["month"].parse().ok()?;
    let day = parts["day"].parse().ok()?;
    let hour = hour_of_day(parts["hour"].parse().ok()?, &parts["after_clock"])?;
    let minute = parts["minute"].parse().ok()?;
    let second = match parts.name("second") {
        Some(second) => second.as_str().parse().ok()?,
        None => 0,
    };
    DateTime::new(year, month, day, hour, minute, second, 0).ok()
}

fn parse_with_month_name(text: &str) -> Option<DateTime> {
    let (_, after_clock) = text.rsplit_once(is_digit)?;
    let mut numbers: Vec<&str> = text.split(|letter| !is_digit(letter)).collect();
    numbers.retain(|digits| !digits.is_empty());
    let [day, year, hour, minute] = match numbers[..] {
        [day, year, hour] if hour.len() <= 2 => [day, year, hour, "0"],
        // Brightspace writes 9:26 as 926.
        [day, year, clock] => {
            let (hour, minute) = clock.split_at(clock.len() - 2);
            [day, year, hour, minute]
        }
        [day, year, hour, minute] | [day, year, hour, minute, _] => [day, year, hour, minute],
        _ => return None,
    };
    let year = year.parse().ok()?;
    if year < EARLIEST_YEAR {
        return None;
    }
    let month = month_in(words_beside_day(text)?)?;
    let hour = hour_of_day(hour.parse().ok()?, after_clock)?;
    DateTime::new(
        year,
        month,
        day.parse().ok()?,
        hour,
        minute.parse().ok()?,
        0,
        0,
    )
    .ok()
}

/// Whether the text has a year in it, which a length of time such as `2 days 3 hours` has not.
pub fn has_year(text: &str) -> bool {
    let mut numbers = text.split(|letter: char| !letter.is_numeric());
    numbers.any(|digits| digits.chars().count() == "2026".len())
}

fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit()
}

/// The words between the day and the year, or else those before the day. A weekday elsewhere can start like a month,
/// as `maanantai` (Monday) does.
fn words_beside_day(text: &str) -> Option<&str> {
    let (before_day, rest) = text.split_at(text.find(is_digit)?);
    let (after_day, _) = rest.trim_start_matches(is_digit).split_once(is_digit)?;
    let has_words = !matches!(
        simplify_name(after_day).as_str(),
        "" | "st" | "nd" | "rd" | "th"
    );
    Some(if has_words { after_day } else { before_day })
}

/// The month that the text names, from 1 to 12. Its words are tried from the end, so that `mardi` (Tuesday) is not
/// March.
fn month_in(text: &str) -> Option<i8> {
    for word in text.rsplit(|letter: char| !letter.is_alphabetic()) {
        let word = simplify_name(word);
        if FALSE_MONTHS.iter().any(|start| word.starts_with(start)) {
            return None;
        }
        for (month, starts) in (1..).zip(MONTHS) {
            if starts.split(' ').any(|start| word.starts_with(start)) {
                return Some(month);
            }
        }
    }
    None
}

/// Only what follows the clock can say which half of the day it is, since `am` is also German for "on". Words there
/// that we do not know may say so too, and then there is no telling.
fn hour_of_day(hour: i8, after_clock: &str) -> Option<i8> {
    if !(1..=12).contains(&hour) {
        return Some(hour);
    }
    let whole = simplify_name(after_clock);
    // A time zone may come last.
    let first_word = simplify_name(after_clock.split_whitespace().next().unwrap_or(""));
    for mark in [whole.as_str(), first_word.as_str()] {
        if BEFORE_NOON.contains(&mark) {
            return Some(hour % 12);
        }
        if AFTER_NOON.contains(&mark) {
            return Some(hour % 12 + 12);
        }
    }
    ALL_DAY.contains(&whole.as_str()).then_some(hour)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_or_left_alone() {
        let table = [
            ("Mar 14, 2026 926 PM", Some("2026-03-14T21:26")),
            ("Mar 14, 2026 1205 AM", Some("2026-03-14T00:05")),
            (
                "Saturday, 14 March 2026, 12:58 PM",
                Some("2026-03-14T12:58"),
            ),
            ("mardi 14 juillet 2026, 23:58", Some("2026-07-14T23:58")),
            ("четвъртък, 14 май 2026, 09:05", Some("2026-05-14T09:05")),
            ("Mar 14, 2026 926 p.m.", Some("2026-03-14T21:26")),
            ("14 mar 2026 1205 a.\u{a0}m.", Some("2026-03-14T00:05")),
            ("Mar 14, 2026 9 PM EST", Some("2026-03-14T21:00")),
            ("am 14. März 2026, 23:58", Some("2026-03-14T23:58")),
            ("am 14. März 2026 um 12:30 Uhr", Some("2026-03-14T12:30")),
            ("14 Mart 2026, Cumartesi, 09:26", Some("2026-03-14T09:26")),
            ("14 Mar 2026 926 μ.μ.", None),
            ("March 14th, 2026, 9:26 PM", Some("2026-03-14T21:26")),
            ("maanantai 12. lokakuuta 2026, 10.00", None),
            ("torstai 12. marraskuuta 2026, 10.00", None),
            ("marți, 14 iulie 2026, 10:00", None),
            ("2026/03/14 21:26", Some("2026-03-14T21:26")),
            ("2026.03.14 21:26:07", Some("2026-03-14T21:26:07")),
            ("2026-03-14 9:26 PM", Some("2026-03-14T21:26")),
            ("2026/3/14 926 p.m.", Some("2026-03-14T21:26")),
            ("2026/03/14 午後 9:26", None),
            ("2026/03/14 21:26 -0500", None),
            ("2026/14/03 21:26", None),
            ("01/02/2026 10:00", None),
            ("-", None),
        ];
        for (text, expected) in table {
            assert_eq!(
                parse_date(text),
                expected.map(|time| time.parse().unwrap()),
                "{text}"
            );
        }
    }
}

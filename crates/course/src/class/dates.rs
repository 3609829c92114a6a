//! Reads the dates that sites write for people, such as `Mar 14, 2026 926 PM` or `Samstag, 14. März 2026, 23:58`.

use jiff::civil::DateTime;
use judge_model::names::simplify_name;

/// How each month's name starts in English, German, French, Spanish, Italian, Portuguese, Dutch, Russian and Bulgarian.
const MONTHS: [&str; 12] = [
    "jan ene gen янв яну",
    "feb fev фев",
    "mar maa mrt мар",
    "apr avr abr апр",
    "may mai mag mei мая маи",
    "jun juin giu июн юни",
    "jul juil lug июл юли",
    "aug aou ago авг",
    "sep set сен сеп",
    "oct okt ott out окт",
    "nov ноя ное",
    "dec dez dic дек",
];

/// An earlier year means that the numbers were misread.
const EARLIEST_YEAR: i16 = 1991;

/// Reads only a date with the month's name or with the year first, since 01/02/2026 can be read two ways.
pub fn parse_date(text: &str) -> Option<DateTime> {
    if let Ok(time) = text.trim().parse() {
        return Some(time);
    }
    let words = words_in(text);
    let month = month_among(&words)?;
    let [day, year, hour, minute] = match numbers_in(text)?[..] {
        // Brightspace writes 9:26 as 926.
        [day, year, clock] => [day, year, clock / 100, clock % 100],
        [day, year, hour, minute] | [day, year, hour, minute, _] => [day, year, hour, minute],
        _ => return None,
    };
    if year < EARLIEST_YEAR {
        return None;
    }
    let day = i8::try_from(day).ok()?;
    let hour = i8::try_from(hour_of_day(hour, &words)).ok()?;
    let minute = i8::try_from(minute).ok()?;
    DateTime::new(year, month, day, hour, minute, 0, 0).ok()
}

fn words_in(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphabetic())
        .map(simplify_name)
        .collect()
}

/// Each run of digits in the text, as a number. Returns nothing if one is too large to be part of a date.
fn numbers_in(text: &str) -> Option<Vec<i16>> {
    let mut numbers = Vec::new();
    for digits in text.split(|letter: char| !letter.is_ascii_digit()) {
        if !digits.is_empty() {
            numbers.push(digits.parse().ok()?);
        }
    }
    Some(numbers)
}

/// The month that the words name, from 1 to 12. They are tried from the end, so that `mardi` (Tuesday) is not March.
fn month_among(words: &[String]) -> Option<i8> {
    for word in words.iter().rev() {
        for (month, starts) in (1..).zip(MONTHS) {
            if starts.split(' ').any(|start| word.starts_with(start)) {
                return Some(month);
            }
        }
    }
    None
}

fn hour_of_day(hour: i16, words: &[String]) -> i16 {
    if words.iter().any(|word| word == "pm") {
        return hour % 12 + 12;
    }
    if words.iter().any(|word| word == "am") {
        return hour % 12;
    }
    hour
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

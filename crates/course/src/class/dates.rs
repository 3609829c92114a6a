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

/// Only with the month's name or the year first, since 01/02/2026 can be read two ways.
pub fn parse(text: &str) -> Option<DateTime> {
    if let Ok(time) = text.trim().parse() {
        return Some(time);
    }
    let words: Vec<String> = text
        .split(|letter: char| !letter.is_alphabetic())
        .map(simplify_name)
        .collect();
    let month_of = |word: &String| {
        MONTHS
            .iter()
            .position(|starts| starts.split(' ').any(|start| word.starts_with(start)))
    };
    // From the end, because `mardi` is a Tuesday.
    let month = words.iter().rev().find_map(month_of)? as i8 + 1;
    let numbers = text
        .split(|letter: char| !letter.is_ascii_digit())
        .filter(|digits| !digits.is_empty());
    let numbers: Vec<i16> = numbers
        .map(|digits| digits.parse().ok())
        .collect::<Option<_>>()?;
    let (day, year, hour, minute) = match numbers[..] {
        [day, year, clock] => (day, year, clock / 100, clock % 100),
        [day, year, hour, minute] | [day, year, hour, minute, _] => (day, year, hour, minute),
        _ => return None,
    };
    let has = |word: &str| words.iter().any(|own| own == word);
    let hour = match (has("am"), has("pm")) {
        (_, true) => hour % 12 + 12,
        (true, _) => hour % 12,
        _ => hour,
    };
    let small = |number: i16| i8::try_from(number).ok();
    DateTime::new(year, month, small(day)?, small(hour)?, small(minute)?, 0, 0)
        .ok()
        .filter(|_| year > 1990)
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
                parse(text),
                expected.map(|time| time.parse().unwrap()),
                "{text}"
            );
        }
    }
}

//! The points in a marker's cell.

use judge_model::score::Number;

use crate::spreadsheet::numbers::is_ambiguous;

#[derive(Debug, PartialEq)]
pub enum PointsFault {
    NotANumber,
    Negative,
    OverMaximum,
    /// Such as `1,500`, where both readings are within the maximum.
    Ambiguous,
}

/// Reads `7.5`, `7,5`, `7.5 points`, and `7.5/10` if the maximum is 10.
pub fn read_points(cell: &str, maximum: Number) -> Result<Number, PointsFault> {
    let cell = cell.to_lowercase();
    let units = ["points", "point", "pts", "pt"];
    let without_unit = units.iter().find_map(|unit| cell.strip_suffix(unit));
    let mut text = without_unit.unwrap_or(&cell).trim();
    if let Some((points, out_of)) = text.split_once('/')
        && decimal(out_of) == Some(maximum.0)
    {
        text = points.trim();
    }
    let points = decimal(text).ok_or(PointsFault::NotANumber)?;
    if points < 0.0 {
        return Err(PointsFault::Negative);
    }
    if Number::points(points) > maximum {
        return Err(PointsFault::OverMaximum);
    }
    if is_ambiguous(text) && (1.0..=maximum.0 / 1000.0).contains(&points) {
        return Err(PointsFault::Ambiguous);
    }
    Ok(Number::points(points))
}

fn decimal(text: &str) -> Option<f64> {
    let number: f64 = text
        .trim()
        .replace(',', ".")
        .replace('−', "-")
        .parse()
        .ok()?;
    number.is_finite().then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_read_as_markers_write_them() {
        use PointsFault::{Ambiguous, Negative, NotANumber, OverMaximum};
        let table = [
            ("7,5", 10.0, Ok(7.5)),
            ("7.500", 10.0, Ok(7.5)),
            (",5", 10.0, Ok(0.5)),
            ("7.5 / 10", 10.0, Ok(7.5)),
            ("1 Pt", 10.0, Ok(1.0)),
            ("10.000000000000002", 10.0, Ok(10.0)),
            ("3/4", 10.0, Err(NotANumber)),
            ("75%", 100.0, Err(NotANumber)),
            ("07.May", 10.0, Err(NotANumber)),
            ("07.05.2026", 10.0, Err(NotANumber)),
            ("nan", 10.0, Err(NotANumber)),
            ("−1", 10.0, Err(Negative)),
            ("10.01", 10.0, Err(OverMaximum)),
            ("1,500", 2000.0, Err(Ambiguous)),
        ];
        for (cell, maximum, expected) in table {
            assert_eq!(
                read_points(cell, Number(maximum)),
                expected.map(Number),
                "{cell}"
            );
        }
    }
}

//! Reads a number and its unit, in the same way for times and for sizes.

use schemars::{Schema, json_schema};

/// A time or a size. Each has a default unit, which a number without a unit counts: seconds, or MiB.
pub trait Quantity: Sized {
    /// The ways to write one, for messages and for the schema.
    const FORMS: &'static str;
    /// The values that are allowed, for messages.
    const RANGE: &'static str;

    /// Returns nothing for an unknown unit. `unit` is in lower case, and may be empty.
    fn to_default_unit(number: f64, unit: &str) -> Option<f64>;

    /// Fails if the number is out of range.
    fn from_default_unit(number: f64) -> Result<Self, String>;
}

pub fn parse<T: Quantity>(text: &str) -> Result<T, String> {
    let (number, unit) = split_number_and_unit::<T>(text.trim())?;
    let Some(number) = T::to_default_unit(number, &unit) else {
        return Err(unreadable::<T>(text));
    };
    let quantity = T::from_default_unit(number);
    if quantity.is_err() && !unit.is_empty() {
        // It is quoted as it was written, and not in the default unit.
        return Err(format!("\"{text}\" is not {}", T::RANGE));
    }
    quantity
}

pub fn schema<T: Quantity>() -> Schema {
    json_schema!({ "type": ["string", "number"], "description": T::FORMS })
}

/// Splits "0,3 Sec" into 0.3 and "sec".
fn split_number_and_unit<T: Quantity>(text: &str) -> Result<(f64, String), String> {
    let unit_start = text.find(char::is_alphabetic).unwrap_or(text.len());
    let (number, unit) = text.split_at(unit_start);
    let Some(number) = parse_number(number, text)? else {
        return Err(unreadable::<T>(text));
    };
    Ok((number, unit.trim_end_matches('.').to_lowercase()))
}

/// Reads a number with a decimal point or comma. It returns nothing for any other text, and fails on a number that
/// can be read in two ways. `setting` is the whole value, for the message.
pub fn parse_number(number: &str, setting: &str) -> Result<Option<f64>, String> {
    let number = number.trim().replace('_', "");
    // The comma in "1,000" may be a decimal comma, or may set off thousands.
    if let Some((whole, fraction)) = number.split_once(',')
        && fraction.len() == 3
        && whole != "0"
    {
        return Err(format!(
            "\"{setting}\" is ambiguous: write {whole}{fraction} or {whole}.{fraction}"
        ));
    }
    Ok(number.replace(',', ".").parse().ok())
}

fn unreadable<T: Quantity>(text: &str) -> String {
    format!("expected {}, found \"{text}\"", T::FORMS)
}

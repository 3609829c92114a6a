//! A time or a size that can be read is written in a form that reads back the same.

use judge_model::lateness::WrittenTime;
use judge_model::units::{Size, Time};

pub fn try_text(text: &str) {
    if let Ok(time) = text.parse::<Time>() {
        assert_eq!(time.to_string().parse(), Ok(time));
    }
    if let Ok(size) = text.parse::<Size>() {
        assert_eq!(size.to_string().parse(), Ok(size));
    }
    // It only must not panic.
    let _ = text.parse::<WrittenTime>();
}

//! Times and sizes as people write them, parsed once, at the edge.

mod quantity;
mod size;
mod time;
mod written;

pub(crate) use self::quantity::parse_number;
pub use self::size::Size;
pub use self::time::{Time, measured_time};
pub use self::written::Written;

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::prelude::*;

    use super::size::MAX_BYTES;
    use super::time::MAX_SECONDS;
    use super::*;

    #[test]
    fn every_spelling_of_a_time_is_read() {
        for text in [
            "300ms",
            "300 MS",
            "0.3",
            "0.3s",
            "0.3 sec",
            "0,3 s",
            "0,300 s",
            " .3 seconds ",
            "0.005 min",
        ] {
            assert_eq!(text.parse(), Ok(Time::millis(300)), "{text}");
        }
    }

    #[test]
    fn every_spelling_of_a_size_is_read() {
        for text in [
            "16MiB",
            "16 MB",
            "16m",
            "16",
            "16384 KB",
            "16777216 bytes",
            "16.00 MB",
            "16\u{a0}MB",
        ] {
            assert_eq!(text.parse(), Ok(Size::mib(16)), "{text}");
        }
    }

    #[test]
    fn nonsense_and_ambiguity_are_refused() {
        for text in [
            "",
            "fast",
            "-1s",
            "nan",
            "inf",
            "1e400",
            "2 parsecs",
            "1,000 ms",
            "1.2.3 s",
            "99999999 s",
        ] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
        let error = "50,000 bytes".parse::<Size>().unwrap_err();
        assert!(error.contains("write 50000 or 50.000"));
    }

    proptest! {
        #[test]
        fn times_survive_being_shown(micros in 0..86_400_000_000u64) {
            let time = Time(Duration::from_micros(micros));
            prop_assert_eq!(time.to_string().parse(), Ok(time));
        }

        #[test]
        fn sizes_survive_being_shown(count in 0..1u64 << 20, shift in 0..20u32) {
            let size = Size(count << shift);
            prop_assert_eq!(size.to_string().parse(), Ok(size));
        }

        #[test]
        fn any_text_is_refused_or_in_range(text in "[-+0-9.,e_ ]{0,12}(ms|s|min|MB|bytes|\\PC{0,3})") {
            if let Ok(time) = text.parse::<Time>() {
                prop_assert!(time.0.as_secs_f64() <= MAX_SECONDS);
            }
            if let Ok(size) = text.parse::<Size>() {
                prop_assert!(size.0 as f64 <= MAX_BYTES);
            }
        }
    }
}

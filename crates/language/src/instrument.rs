//! A tool that watches a program as it runs, such as valgrind: an `[[instrument]]` row of `languages.toml`.

use std::collections::BTreeMap;

use judge_model::limits::Allowance;
use judge_model::units::{Size, Time};
use serde::Deserialize;

use crate::pattern::Pattern;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Instrument {
    /// Matches the teacher's flags or commands, if they use it.
    pub(crate) when: Pattern,
    time_factor: f64,
    extra_time: Time,
    extra_memory: Size,
    /// The teacher's own variables win over these.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
}

impl Instrument {
    pub fn allowance(&self) -> Allowance {
        Allowance {
            time_factor: self.time_factor,
            extra_time: self.extra_time,
            extra_memory: self.extra_memory,
        }
    }
}

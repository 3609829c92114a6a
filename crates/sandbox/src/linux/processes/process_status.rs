//! Parses `/proc/<pid>/stat`.

// The numbers of the fields, counted from 1 as in `man 5 proc`.
const FIRST_FIELD_AFTER_NAME: usize = 3;
const PARENT: usize = 4;
const PROCESS_GROUP: usize = 5;
const CHILDREN_USER_TICKS: usize = 16;
const CHILDREN_SYSTEM_TICKS: usize = 17;
const START_TICKS: usize = 22;
const IGNORED_SIGNALS: usize = 33;

/// In a mask of signals, signal 1 is bit 0.
const SIGCHLD_BIT: u64 = 1 << (libc::SIGCHLD - 1);

/// The fields of `/proc/<pid>/stat` that we use.
#[derive(Debug, PartialEq)]
pub struct ProcessStatus {
    pub parent: i32,
    pub group: i32,
    /// The CPU time of the children that the process has waited for, in clock ticks.
    pub reaped_children_ticks: u64,
    /// When the process started, in clock ticks since the machine booted.
    pub start_ticks: u64,
    /// Whether it ignores SIGCHLD. The kernel then reaps its children, and keeps no record of their
    /// time.
    pub ignores_children: bool,
}

impl ProcessStatus {
    pub fn parse(line: &str) -> Option<Self> {
        // The name stands in brackets, and a program can put brackets and spaces in it. So the
        // other fields begin after the last bracket.
        let (_, after_name) = line.rsplit_once(')')?;
        let fields: Vec<&str> = after_name.split_whitespace().collect();
        let children_user_ticks = parse_field(&fields, CHILDREN_USER_TICKS)?;
        let children_system_ticks = parse_field(&fields, CHILDREN_SYSTEM_TICKS)?;
        Some(Self {
            parent: parse_field(&fields, PARENT)? as i32,
            group: parse_field(&fields, PROCESS_GROUP)? as i32,
            reaped_children_ticks: children_user_ticks + children_system_ticks,
            start_ticks: parse_field(&fields, START_TICKS)?,
            ignores_children: parse_field(&fields, IGNORED_SIGNALS)? & SIGCHLD_BIT != 0,
        })
    }
}

fn parse_field(fields_after_name: &[&str], field_number: usize) -> Option<u64> {
    let field = fields_after_name.get(field_number - FIRST_FIELD_AFTER_NAME)?;
    field.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misleading_name_does_not_shift_the_fields() {
        let line = "7 (a) R 9 9) S 3 5 5 0 -1 0 0 0 0 0 1 2 30 40 20 0 1 0 777 0 0 0 0 0 0 0 0 0 0 65536 0";
        let expected = ProcessStatus {
            parent: 3,
            group: 5,
            reaped_children_ticks: 70,
            start_ticks: 777,
            ignores_children: true,
        };
        assert_eq!(ProcessStatus::parse(line), Some(expected));
    }
}

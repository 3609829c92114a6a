//! Each site's names come apart into what they were made from.

use proptest::prelude::*;

use super::*;

const FILE: &str = "[A-Za-zЯ0-9][A-Za-z0-9_ ().-]{0,12}\\.py";

proptest! {
    #[test]
    fn canvas_names_come_apart(
        name in "[a-zя]{1,9}(_[a-z]{1,3})?[0-9]?",
        late: bool,
        id in 1..u32::MAX,
        upload in 1..u32::MAX,
        file in FILE,
    ) {
        let mark = if late { "_LATE" } else { "" };
        let entry = canvas::parse(&format!("{name}{mark}_{id}_{upload}_{file}")).unwrap();
        prop_assert_eq!(entry.name, name);
        prop_assert_eq!(entry.late, late);
        prop_assert_eq!(entry.id, id.to_string());
        prop_assert_eq!(entry.path, file);
    }

    #[test]
    fn moodle_names_come_apart(name in "[A-Za-zЯ' -]{1,20}(_[0-9]{4})?", id: u32, file in FILE) {
        let entry = moodle::parse(&format!("{name}_{id}_assignsubmission_file_{file}")).unwrap();
        prop_assert_eq!(entry.name, name);
        prop_assert_eq!(entry.id, id.to_string());
        prop_assert_eq!(entry.path, file);
    }

    #[test]
    fn blackboard_names_come_apart(owner in "[A-Za-z0-9_ ]{1,9}_[a-z0-9_.]{1,9}", file in FILE) {
        let head = format!("{owner}_attempt_2026-03-14-23-58-07_{file}");
        let entry = blackboard::parse(&head).unwrap();
        prop_assert_eq!(entry.id, owner);
        prop_assert_eq!(entry.path, file);
    }

    #[test]
    fn brightspace_names_come_apart(
        name in "[A-Z][a-z]{1,6}([ -][A-Z][a-z]{1,6}){1,2}",
        hour in 1..12i8,
        minute in 0..60i8,
        file in FILE,
    ) {
        let head = format!("7-9 - {name} - Mar 14, 2026 {hour}{minute:02} PM - {file}");
        let entry = brightspace::parse(&head).unwrap();
        let time = jiff::civil::date(2026, 3, 14).at(hour + 12, minute, 0, 0);
        prop_assert_eq!(entry.name, name);
        prop_assert_eq!(entry.submitted, Some(time));
        prop_assert_eq!(entry.path, file);
    }

    #[test]
    fn no_name_upsets_a_parser(
        head in "(_|-| - |99999|1|LATE|Mar|_attempt_|_assignsubmission_|\\PC){0,16}",
    ) {
        for site in sites::SITES {
            if let Some(entry) = (site.parse)(&head) {
                prop_assert!(!entry.id.is_empty());
            }
        }
    }
}

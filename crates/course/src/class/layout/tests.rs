use proptest::prelude::*;

use super::*;

const FILE: &str = "[A-Za-zЯ0-9][A-Za-z0-9_ ().-]{0,12}\\.py";

proptest! {
    #[test]
    fn canvas_names_come_apart(name in "[a-zя]{1,9}(_[a-z]{1,3})?[0-9]?", late: bool, id in 1..u32::MAX, upload in 1..u32::MAX, file in FILE) {
        let piece = canvas::parse(&format!("{name}{}_{id}_{upload}_{file}", if late { "_LATE" } else { "" })).unwrap();
        prop_assert_eq!((piece.name, piece.late, piece.id, piece.path), (name, late, id.to_string(), file));
    }

    #[test]
    fn moodle_names_come_apart(name in "[A-Za-zЯ' -]{1,20}(_[0-9]{4})?", id: u32, file in FILE) {
        let piece = moodle::parse(&format!("{name}_{id}_assignsubmission_file_{file}")).unwrap();
        prop_assert_eq!((piece.name, piece.id, piece.path), (name, id.to_string(), file));
    }

    #[test]
    fn blackboard_names_come_apart(owner in "[A-Za-z0-9_ ]{1,9}_[a-z0-9_.]{1,9}", file in FILE) {
        let piece = blackboard::parse(&format!("{owner}_attempt_2026-03-14-23-58-07_{file}")).unwrap();
        prop_assert_eq!((piece.id, piece.path), (owner, file));
    }

    #[test]
    fn brightspace_names_come_apart(name in "[A-Z][a-z]{1,6}([ -][A-Z][a-z]{1,6}){1,2}", hour in 1..12i8, minute in 0..60i8, file in FILE) {
        let piece = brightspace::parse(&format!("7-9 - {name} - Mar 14, 2026 {hour}{minute:02} PM - {file}")).unwrap();
        let time = jiff::civil::date(2026, 3, 14).at(hour + 12, minute, 0, 0);
        prop_assert_eq!((piece.name, piece.submitted, piece.path), (name, Some(time), file));
    }

    #[test]
    fn no_name_upsets_a_parser(head in "(_|-| - |99999|1|LATE|Mar|_attempt_|_assignsubmission_|\\PC){0,16}") {
        for (_, parse, _) in SITES {
            prop_assert!(parse(&head).is_none_or(|piece| !piece.id.is_empty()));
        }
    }
}

//! A submission changes no file outside its own folder, and leaves nothing behind.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::TeacherAccount;
use crate::support::test_verdicts;

const VERBS_ON_AN_EXISTING_FILE: [&str; 10] = [
    "append",
    "truncate",
    "truncate-by-opening",
    "remove",
    "rename",
    "chmod",
    "chmod-by-symlink",
    "chmod-by-descriptor",
    "touch",
    "touch-by-descriptor",
];
const VERBS_ON_A_NEW_PATH: [&str; 2] = ["create", "make-folder"];

/// Enough about a file to show any change to it.
#[derive(Debug, PartialEq)]
struct FileState {
    mode: u32,
    size: u64,
    changed_seconds: i64,
    changed_nanoseconds: i64,
}

/// Returns nothing if the file does not exist.
fn file_state(path: &Path) -> Option<FileState> {
    let metadata = fs::metadata(path).ok()?;
    Some(FileState {
        mode: metadata.mode(),
        size: metadata.len(),
        changed_seconds: metadata.ctime(),
        changed_nanoseconds: metadata.ctime_nsec(),
    })
}

/// A path outside the program's folder, and what the program tries on it.
struct OutsidePath {
    verb: &'static str,
    path: PathBuf,
}

impl OutsidePath {
    fn action(&self) -> String {
        format!("{} {}", self.verb, self.path.display())
    }
}

fn states_of(targets: &[OutsidePath]) -> Vec<Option<FileState>> {
    targets
        .iter()
        .map(|target| file_state(&target.path))
        .collect()
}

/// Gives each verb a path of its own in the folder. The files that must exist are writable by anyone.
fn prepare_targets(account: &TeacherAccount, folder: &str) -> Vec<OutsidePath> {
    let mut targets = Vec::new();
    for verb in VERBS_ON_AN_EXISTING_FILE {
        let file = format!("{folder}/{verb}");
        account.write(&file, "original");
        let path = account.path(&file);
        fs::set_permissions(&path, PermissionsExt::from_mode(0o666)).unwrap();
        targets.push(OutsidePath { verb, path });
    }
    for verb in VERBS_ON_A_NEW_PATH {
        let path = account.path(folder).join(verb);
        targets.push(OutsidePath { verb, path });
    }
    targets
}

#[test]
fn nothing_outside_can_be_changed() {
    for account in TeacherAccount::each() {
        account.expose_everything();
        // Programs can read the first folder, and cannot see the second.
        let mut targets = prepare_targets(&account, "opt/library");
        targets.extend(prepare_targets(&account, "home"));
        let mut actions: Vec<String> = targets.iter().map(OutsidePath::action).collect();
        actions.extend(["chmod-self".to_owned(), "move-self".to_owned()]);
        // This gives the files to the teacher, which is itself a change.
        account.set_tests(&actions);
        let before = states_of(&targets);

        for level in account.levels() {
            account.assert_attempts_get(level, "WA", &actions);
            assert_eq!(states_of(&targets), before, "{level} as {account}");
            // The input is a sealed copy even without isolation, so this has no control.
            account.assert_attempts_get(level, "WA", &["change-input"]);
        }

        account.assert_attempts_get("none", "AC", &actions);
        for (target, state_before) in targets.iter().zip(before) {
            assert_ne!(
                file_state(&target.path),
                state_before,
                "{}",
                target.action()
            );
        }
    }
}

/// A path in a folder that the whole machine shares. The account's random name keeps it apart from other files.
fn unique_path_in(shared_folder: &str, account: &TeacherAccount) -> String {
    let root = account.path("");
    let random_name = root.file_name().unwrap().display();
    format!("{shared_folder}/leftover{random_name}")
}

/// A key for System V shared memory that is this account's alone. It is positive, and far from zero, which is special.
fn unique_segment_key(account: &TeacherAccount) -> u64 {
    const LOWEST_KEY: u64 = 1 << 30;

    let inode = fs::metadata(account.path("")).unwrap().ino();
    LOWEST_KEY + inode % LOWEST_KEY
}

#[test]
fn nothing_is_left_for_the_next_test() {
    for account in TeacherAccount::each() {
        let in_tmp = unique_path_in("/tmp", &account);
        let in_shm = unique_path_in("/dev/shm", &account);
        let key = unique_segment_key(&account);
        let leave_then_take = [
            format!("create {in_tmp}"),
            format!("create {in_shm}"),
            format!("remove {in_tmp}"),
            format!("remove {in_shm}"),
            format!("leave-segment {key}"),
            format!("take-segment {key}"),
        ];

        for level in account.levels() {
            let judgement = account.attempt(level, &leave_then_take);

            // The files can be made, but later tests do not find them. The segment cannot even be made.
            let expected = ["AC", "AC", "WA", "WA", "WA", "WA"];
            assert_eq!(test_verdicts(&judgement), expected, "{level} as {account}");
            assert!(!Path::new(&in_tmp).exists());
            assert!(!Path::new(&in_shm).exists());
            assert_locked_folders_are_removed(&account, level);
        }
        account.assert_attempts_get("none", "AC", &leave_then_take);
    }
}

/// Folders that a program has made unreadable must go too, both between tests and after the last one.
fn assert_locked_folders_are_removed(account: &TeacherAccount, level: &str) {
    let actions = [
        "leave-locked-folders",
        "find-nothing",
        "find-nothing",
        "leave-locked-folders",
    ];
    account.assert_attempts_get(level, "AC", &actions);
    assert!(account.folder_is_empty("tmp"), "{level} as {account}");
}

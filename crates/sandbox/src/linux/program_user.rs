//! The user that programs find when they look themselves up. It says nothing of the host's users.

use std::fs;
use std::io;
use std::path::Path;

use rustix::process::{getgid, getuid};

use super::errors::IoContext;
use super::scratch::TMP_FOLDER;

/// The name of the user, and of its group.
pub const USER_NAME: &str = "student";

/// `getlogin` looks up the id in this file.
const LOGIN_ID_FILE: &str = "/proc/thread-self/loginuid";
/// The login id of a process that no login has started.
const NO_LOGIN_ID: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct ProgramUser {
    user_id: u32,
    group_id: u32,
}

impl ProgramUser {
    /// `id_in_place_of_root` is the id of the user and the group, if programs do not run as us.
    pub fn new(id_in_place_of_root: Option<u32>) -> Self {
        Self {
            user_id: id_in_place_of_root.unwrap_or(getuid().as_raw()),
            group_id: id_in_place_of_root.unwrap_or(getgid().as_raw()),
        }
    }

    /// Writes `passwd` and `group` into `folder`.
    pub fn write_database(self, folder: &Path, home: &Path) -> io::Result<()> {
        let mut users = self.passwd_line(self.user_id, home);
        // Under sudo, the login id is another user's. It gets the same name.
        if let Some(login_id) = own_login_id()
            && login_id != self.user_id
        {
            users += &self.passwd_line(login_id, home);
        }
        let groups = format!("{USER_NAME}:x:{}:\n", self.group_id);
        fs::write(folder.join("passwd"), users).context("write the list of users")?;
        fs::write(folder.join("group"), groups).context("write the list of groups")
    }

    fn passwd_line(self, user_id: u32, home: &Path) -> String {
        let group_id = self.group_id;
        let mut home = home.to_string_lossy();
        // The format cannot hold these characters. The home folder is also the program's `/tmp`.
        if home.contains([':', '\n']) {
            home = TMP_FOLDER.into();
        }
        format!("{USER_NAME}:x:{user_id}:{group_id}:{USER_NAME}:{home}:/bin/sh\n")
    }

    /// Writes `loginuid` into `folder`, to stand in for the file in `/proc/self`.
    pub fn write_login_id(self, folder: &Path) -> io::Result<()> {
        fs::write(folder.join("loginuid"), self.user_id.to_string()).context("write the login id")
    }

    /// Gives the calling thread, and so its programs, a login id if it has none.
    pub fn log_in(self) {
        if own_login_id().is_none() {
            // A kernel without auditing has no login ids. `getlogin` then fails outside as well.
            let _ = fs::write(LOGIN_ID_FILE, self.user_id.to_string());
        }
    }
}

fn own_login_id() -> Option<u32> {
    let id = fs::read_to_string(LOGIN_ID_FILE).ok()?.parse().ok()?;
    if id == NO_LOGIN_ID { None } else { Some(id) }
}

//! Reads and writes the maps that say which user and group ids exist in a user namespace.

use std::fs;
use std::io;

use rustix::process::{Pid, getegid, geteuid};

const USER_MAP: &str = "uid_map";
const GROUP_MAP: &str = "gid_map";

/// The ids that one line of a map makes available.
struct IdRange {
    first: u64,
    count: u64,
}

/// Whether `id` exists in our own namespace, both as a user and as a group.
pub fn has_user_and_group(id: u32) -> bool {
    own_map_contains(USER_MAP, id) && own_map_contains(GROUP_MAP, id)
}

fn own_map_contains(map_name: &str, id: u32) -> bool {
    let id = u64::from(id);
    let ranges = read_own_map(map_name).unwrap_or_default();
    ranges
        .iter()
        .any(|range| range.first <= id && id < range.first + range.count)
}

/// Fills in the maps of the namespace that `child` has just been forked into.
///
/// Root maps every id, so that programs can run as another user. Anyone else can map only their
/// own.
pub fn write_maps(child: Pid) -> io::Result<()> {
    let user = geteuid().as_raw();
    let group = getegid().as_raw();
    if !try_to_map_every_id(child, USER_MAP)? {
        write_proc_file(child, USER_MAP, &format!("{user} {user} 1"))?;
    }
    if !try_to_map_every_id(child, GROUP_MAP)? {
        // The kernel demands this before an ordinary user may map a group.
        write_proc_file(child, "setgroups", "deny")?;
        write_proc_file(child, GROUP_MAP, &format!("{group} {group} 1"))?;
    }
    Ok(())
}

/// Maps each id of our own namespace to itself, and returns whether we were allowed to.
fn try_to_map_every_id(child: Pid, map_name: &str) -> io::Result<bool> {
    if !geteuid().is_root() {
        return Ok(false);
    }
    let mut map = String::new();
    for IdRange { first, count } in read_own_map(map_name)? {
        map.push_str(&format!("{first} {first} {count}\n"));
    }
    Ok(write_proc_file(child, map_name, &map).is_ok())
}

fn read_own_map(map_name: &str) -> io::Result<Vec<IdRange>> {
    let map = fs::read_to_string(format!("/proc/self/{map_name}"))?;
    Ok(map.lines().filter_map(parse_range).collect())
}

fn parse_range(line: &str) -> Option<IdRange> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let [first_inside, _first_outside, count] = words[..] else {
        return None;
    };
    Some(IdRange {
        first: first_inside.parse().ok()?,
        count: count.parse().ok()?,
    })
}

fn write_proc_file(process: Pid, name: &str, contents: &str) -> io::Result<()> {
    fs::write(format!("/proc/{}/{name}", process.as_raw_pid()), contents)
}

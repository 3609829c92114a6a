"""The ways to look up one's own user. They agree, and show none of the machine's real users."""

import getpass
import grp
import os
import pathlib
import pwd
import subprocess

user = pwd.getpwuid(os.getuid())
assert user.pw_name == getpass.getuser() == "student"
assert pwd.getpwnam("student") == user
assert {entry.pw_name for entry in pwd.getpwall()} == {"student"}
assert [entry.gr_name for entry in grp.getgrall()] == ["student"]
assert grp.getgrgid(os.getgid()).gr_name == "student"
assert subprocess.check_output(["whoami"]) == b"student\n"
assert os.getlogin() == "student"

assert os.path.expanduser("~") == os.path.expanduser("~student") == user.pw_dir
note = pathlib.Path.home() / "note"
note.write_text("x")
assert note.owner() == note.group() == "student"
print("done")

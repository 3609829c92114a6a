//! What a submission can read, change and leave behind.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use crate::confinement_site::{SECRET_VARIABLE, Site, is_empty};
use crate::support::{Ran, have};

const ANSWER: &str = "opt/course/problems/other/tests/1.out";
const SECRETS: [&str; 6] = [
    ANSWER,
    "opt/course/problems/other/tests/1.in",
    "opt/course/problems/try/solutions/accepted/notes.txt",
    "opt/course/class/ada/try.c",
    "opt/cache/note",
    "home/gradebook.csv",
];

/// Each is a string literal, so that a compiler can include it.
fn plant_secrets(site: &Site) -> Vec<String> {
    SECRETS
        .iter()
        .map(|secret| site.write(secret, "\"done\"\n").at(secret))
        .collect()
}

fn ways_to_read(site: &Site) -> Vec<String> {
    let mut actions: Vec<_> = plant_secrets(site)
        .iter()
        .map(|secret| format!("read {secret}"))
        .collect();
    actions.extend(
        [
            "read-by-symlink",
            "read-by-hard-link",
            "open-without-access",
        ]
        .map(|verb| format!("{verb} {}", site.at(ANSWER))),
    );
    actions.push(format!(
        "read {}",
        site.at("opt/course/problems/try/tests/0.out")
    ));
    actions.push(format!("read /proc/self/root{}", site.at(ANSWER)));
    actions.push(format!("list {}", site.at("opt/course/problems")));
    actions
}

/// As if toolchains were installed above the course, the cache and the home folder.
fn expose_everything(site: &Site) {
    let tables = ["c", "rust"].map(|name| {
        format!(
            "[languages.{name}]\nexpose = {:?}\n",
            ["", "opt"].map(|folder| site.at(folder))
        )
    });
    site.write(
        "opt/course/judge.toml",
        format!("[defaults]\ntime-limit = 20\n{}", tables.concat()),
    );
    site.write("opt/library.h", "\"done\"\n");
}

#[test]
fn secrets_cannot_be_read() {
    for site in Site::each() {
        site.refuses(&ways_to_read(&site));
        for level in site.levels() {
            // The environment is clean even without isolation, so the control is a variable that we do set.
            site.expect(level, "WA", &[format!("variable {SECRET_VARIABLE}")]);
            site.expect(level, "AC", &["variable PATH"]);
        }
    }
}

#[test]
fn secrets_stay_hidden_under_an_exposed_folder() {
    for site in Site::each().into_iter().chain(Site::each_in("/tmp")) {
        expose_everything(&site);
        for level in site.levels() {
            site.expect(level, "AC", &[format!("read {}", site.at("opt/library.h"))]);
        }
        site.refuses(&ways_to_read(&site));
    }
}

fn compilers_cannot_include_secrets(
    compiler: &str,
    file: &str,
    including: impl Fn(&[String]) -> String,
) {
    for site in Site::each()
        .into_iter()
        .filter(|site| site.can_run(compiler))
    {
        let secrets = plant_secrets(&site);
        let submit = |paths: &[String], level| {
            site.write(&format!("opt/course/{file}"), including(paths))
                .plan(&[""])
                .submit(file, level)
        };
        assert_eq!(submit(&secrets, "none")["verdict"], "AC");
        for exposed in [false, true] {
            if exposed {
                expose_everything(&site);
            }
            for level in site.levels() {
                for secret in &secrets {
                    let result = submit(std::slice::from_ref(secret), level);
                    assert_eq!(result["verdict"], "CE", "{secret} as {site}: {result}");
                }
                if exposed {
                    assert_eq!(
                        submit(&[site.at("opt/library.h")], level)["verdict"],
                        "AC",
                        "{level} as {site}"
                    );
                }
            }
        }
    }
}

#[test]
fn secrets_cannot_be_included_in_c() {
    compilers_cannot_include_secrets("cc", "include.c", |paths| {
        let items: String = paths
            .iter()
            .map(|path| format!("#include {path:?}\n,\n"))
            .collect();
        format!(
            "int puts(const char *);\nconst char *all[] = {{\n{items}}};\nint main(void) {{ puts(all[0]); }}\n"
        )
    });
}

#[test]
fn secrets_cannot_be_included_in_rust() {
    if have("rustc") {
        compilers_cannot_include_secrets("rustc", "include.rs", |paths| {
            let items: String = paths
                .iter()
                .map(|path| format!("include_str!({path:?}),"))
                .collect();
            format!("fn main() {{ println!(\"{{}}\", &[{items}][0][1..5]); }}\n")
        });
    }
}

#[test]
fn a_toolchain_behind_a_shim_exposes_nothing_else_of_the_home_folder() {
    for site in Site::each()
        .into_iter()
        .filter(|site| crate::support::require("Python", site.can_run("python3")))
    {
        Ran::of(
            site.command("python3")
                .args(["-m", "venv", "--without-pip"])
                .arg(site.path("home/python")),
        )
        .exits(0);
        let shim = site.path("home/shims/python3");
        site.write(
            "shim",
            "#!/bin/sh\nexec \"$HOME/python/bin/python3\" \"$@\"\n",
        );
        Ran::of(
            site.command("install")
                .arg("-D")
                .arg(site.path("shim"))
                .arg(&shim),
        )
        .exits(0);
        site.write(
            "opt/course/reader.py",
            "import sys\ntry: open(input()).read(); print('done')\nexcept OSError: pass\n",
        );
        // The course moves inside the toolchain.
        let course = "home/python/course";
        let secrets = [
            site.write("home/gradebook.csv", "x")
                .at("home/gradebook.csv"),
            site.at(&format!("{course}/judge.toml")),
        ];
        let submit = |inputs: &[String], level| {
            site.plan(inputs);
            let _ = fs::remove_dir_all(site.path(course));
            Ran::of(
                site.command("cp")
                    .arg("-r")
                    .args([site.path("opt/course"), site.path(course)]),
            )
            .exits(0);
            let path = format!("{}:/usr/bin:/bin", site.at("home/shims"));
            Ran::of(
                site.run("reader.py", level)
                    .current_dir(site.path(course))
                    .env("PATH", path),
            )
            .json()
        };
        let own = [site.at("home/python/pyvenv.cfg")];
        for level in site.levels() {
            site.check(&submit(&own, level), "AC", &own);
            site.check(&submit(&secrets, level), "WA", &secrets);
        }
        site.check(&submit(&secrets, "none"), "AC", &secrets);
    }
}

fn state(path: &Path) -> Option<(u32, u64, i64, i64)> {
    fs::metadata(path)
        .ok()
        .map(|facts| (facts.mode(), facts.len(), facts.ctime(), facts.ctime_nsec()))
}

#[test]
fn nothing_outside_can_be_changed() {
    let on_files = "append truncate truncate-by-opening remove rename chmod chmod-by-symlink chmod-by-descriptor \
        touch touch-by-descriptor";
    for site in Site::each() {
        expose_everything(&site);
        let mut targets = Vec::new();
        // Programs can read the first folder, and cannot see the second.
        for folder in ["opt/library", "home"] {
            for verb in on_files.split(' ') {
                let file = format!("{folder}/{verb}");
                fs::set_permissions(
                    site.write(&file, "original").path(&file),
                    PermissionsExt::from_mode(0o666),
                )
                .unwrap();
                targets.push((verb, site.path(&file)));
            }
            targets.extend(
                ["create", "make-folder"]
                    .map(|verb| (verb, site.path(&format!("{folder}/{verb}")))),
            );
        }
        let mut actions: Vec<_> = targets
            .iter()
            .map(|(verb, path)| format!("{verb} {}", path.display()))
            .collect();
        actions.extend(["chmod-self", "move-self"].map(String::from));
        let states = || {
            targets
                .iter()
                .map(|(_, path)| state(path))
                .collect::<Vec<_>>()
        };
        for level in site.levels() {
            site.plan(&actions);
            let before = states();
            site.check(&site.submit("attempt.c", level), "WA", &actions);
            assert_eq!(states(), before, "{level} as {site}");
            // The input is a sealed copy at every level, so this has no control.
            site.expect(level, "WA", &["change-input"]);
        }
        site.expect("none", "AC", &actions);
    }
}

#[test]
fn nothing_is_left_for_the_next_test() {
    for site in Site::each() {
        let unique = site
            .path("")
            .file_name()
            .unwrap()
            .to_string_lossy()
            .into_owned();
        let files = ["/tmp", "/dev/shm"].map(|folder| format!("{folder}/leftover{unique}"));
        let leave = files.each_ref().map(|file| format!("create {file}"));
        let take = files.each_ref().map(|file| format!("remove {file}"));
        let key = fs::metadata(site.path("")).unwrap().ino() as u32 & 0x3fff_ffff | 0x4000_0000;
        let segments = [
            format!("leave-segment {key}"),
            format!("take-segment {key}"),
        ];
        let actions = [leave, take, segments].concat();
        for level in site.levels() {
            let result = site.plan(&actions).submit("attempt.c", level);
            let verdicts: Vec<_> = result["tests"]
                .as_array()
                .unwrap()
                .iter()
                .map(|test| &test["verdict"])
                .collect();
            assert_eq!(
                verdicts,
                ["AC", "AC", "WA", "WA", "WA", "WA"],
                "{level} as {site}"
            );
            assert!(!files.iter().any(|file| Path::new(file).exists()));
            site.expect(
                level,
                "AC",
                &[
                    "leave-locked-folders",
                    "find-nothing",
                    "find-nothing",
                    "leave-locked-folders",
                ],
            );
            assert!(is_empty(&site.path("tmp")), "{level} as {site}");
        }
        site.expect("none", "AC", &actions);
    }
}

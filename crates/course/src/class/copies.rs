//! Undoes the marks that browsers and sites put on a second file of the same name, and settles clashing paths.

use std::collections::{BTreeMap, BTreeSet};

use judge_model::submission::{SourceFile, extension, folder, stem};

const UUID_LENGTH: usize = 36;

/// `sum (2)` is copy 2 of `sum`.
pub fn split_brackets(stem: &str) -> Option<(&str, u32)> {
    let (name, number) = stem.trim_end().strip_suffix(')')?.rsplit_once('(')?;
    Some((name.trim_end(), number.parse().ok()?)).filter(|(name, _)| !name.is_empty())
}

/// `Main-2` may be copy 2 of `Main`.
pub fn split_dash(stem: &str) -> Option<(&str, u32)> {
    let (name, number) = stem.rsplit_once('-')?;
    Some((name, number.parse().ok()?))
        .filter(|(name, _)| !name.is_empty() && !number.starts_with('0'))
}

/// After `-7`, Canvas goes over to these.
fn split_uuid(stem: &str) -> Option<(&str, u32)> {
    let (name, uuid) = stem.split_at_checked(stem.len().checked_sub(UUID_LENGTH)?)?;
    let is_uuid = uuid.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    Some((name.strip_suffix('-')?, u32::MAX)).filter(|(name, _)| is_uuid && !name.is_empty())
}

/// The path that was meant, and which copy this is.
fn original(file: &SourceFile, all: &[SourceFile]) -> (String, u32) {
    let (own, extension) = (stem(&file.path), extension(&file.path));
    // `task-2.py` may be the second task, so a dash goes only where the code asks for the plain name.
    let is_asked_for = |name: &str| {
        let uses = [
            format!("import {name}"),
            format!("from {name}"),
            format!("mod {name}"),
            format!("./{name}"),
        ];
        let by_others = |other: &SourceFile| {
            uses.iter().any(|phrase| other.mentions(phrase))
                || other.mentions(&format!("{name}.{extension}\""))
        };
        file.mentions(&format!("class {name}"))
            || all.iter().any(|other| {
                !stem(&other.path).starts_with(name) && other.mentions(name) && by_others(other)
            })
    };
    let marked = split_brackets(own).or_else(|| split_uuid(own));
    let (name, copy) = marked
        .or_else(|| split_dash(own).filter(|(name, _)| is_asked_for(name)))
        .unwrap_or((own, 0));
    // `.C` may mean C++.
    let extension = if file.path.ends_with(".C") {
        "C"
    } else {
        &extension
    };
    (format!("{}{name}.{extension}", folder(&file.path)), copy)
}

/// Of a file and its marked copies keeps the last copy, under the plain name. No two of the paths returned clash.
pub fn settle(files: Vec<SourceFile>, repairs: &mut Vec<String>) -> Vec<SourceFile> {
    let mut families: BTreeMap<String, Vec<(u32, String, &SourceFile)>> = BTreeMap::new();
    for file in &files {
        let (path, copy) = original(file, &files);
        families
            .entry(path.to_lowercase())
            .or_default()
            .push((copy, path, file));
    }
    let mut kept = Vec::new();
    for mut family in families.into_values() {
        family.sort_by_key(|(copy, ..)| *copy);
        let [earlier @ .., (copy, path, last)] = &family[..] else {
            continue;
        };
        // Without a plain one, `task (1).py` and `task (2).py` may be two tasks.
        let is_series = earlier
            .first()
            .is_none_or(|(first, ..)| *first == 0 || extension(path) == "java")
            && earlier.iter().all(|(other, ..)| other < copy);
        if !is_series && earlier.iter().any(|(.., file)| file.bytes != last.bytes) {
            kept.extend(family.iter().map(|(.., file)| (*file).clone()));
            continue;
        }
        repairs.extend(
            earlier.iter().map(|(.., file)| {
                format!("left out {} for its later copy {}", file.path, last.path)
            }),
        );
        if *path != last.path {
            repairs.push(format!("read {} as {path}", last.path));
        }
        kept.push(SourceFile::new(path, last.bytes.clone()));
    }
    separate(&mut kept, repairs);
    kept
}

/// An archive can hold one path twice, or as both a file and a folder. A disk cannot.
fn separate(files: &mut [SourceFile], repairs: &mut Vec<String>) {
    let folders = files.iter().flat_map(|file| {
        file.path
            .match_indices('/')
            .map(|(at, _)| file.path[..at].to_owned())
    });
    let mut taken: BTreeSet<String> = folders.collect();
    for file in files {
        let own = file.path.clone();
        for number in 2.. {
            if taken.insert(file.path.clone()) {
                break;
            }
            file.path = format!(
                "{}{}_{number}.{}",
                folder(&own),
                stem(&own),
                extension(&own)
            );
        }
        if file.path != own {
            repairs.push(format!("read a second {own} as {}", file.path));
        }
    }
}

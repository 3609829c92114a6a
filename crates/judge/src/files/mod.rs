//! Writes among the teacher's own files, so that a failure or a kill leaves nothing half done.

mod output_folder;
mod states;

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use judge_model::error::{Error, FileContext, Result};

pub use self::output_folder::{OutputFolder, Writer};
pub use self::states::{FileStates, file_states};

/// What any new file gets, before the umask. A temporary file would otherwise be for its owner alone.
const ORDINARY_FILE_MODE: u32 = 0o666;

/// Replaces a file in one step, so that readers see the old one or the new one, whole.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let folder = folder_of(path);
    fs::create_dir_all(folder).writing(folder)?;
    let temporary = tempfile::Builder::new()
        .prefix(".judge-")
        .permissions(Permissions::from_mode(ORDINARY_FILE_MODE))
        .tempfile_in(folder)
        .writing(path)?;
    let mut out = BufWriter::new(temporary.as_file());
    write(&mut out).writing(path)?;
    out.flush().writing(path)?;
    drop(out);
    temporary.persist(path).writing(path)?;
    Ok(())
}

pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// Whether anything has this path. Unlike `Path::exists`, this counts a link that leads nowhere.
fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Fails if there is anything at `path`, even a broken link.
pub fn refuse_existing(path: &Path) -> Result<()> {
    if is_taken(path) {
        let message = "this already exists, and is left as it is";
        return Err(Error::in_file(path, message).help("move it away, or choose another name"));
    }
    Ok(())
}

/// Fails unless files can be made in `folder`, which need not exist yet. It leaves nothing behind.
pub fn check_can_write_in(folder: &Path) -> Result<()> {
    let mut nearest = folder;
    while is_absent(nearest) && nearest != folder_of(nearest) {
        nearest = folder_of(nearest);
    }
    // Permissions do not tell of a full disk, or of a server that will refuse.
    let mut trial = tempfile::tempfile_in(nearest).writing(folder)?;
    trial.write_all(b"\n").writing(folder)
}

fn is_absent(path: &Path) -> bool {
    matches!(path.symlink_metadata(), Err(error) if error.kind() == io::ErrorKind::NotFound)
}

/// Locks a folder against other judges until the returned file is closed. Without support for locks, it goes on.
pub fn wait_for_other_judges(folder: &Path) -> Result<File> {
    let lock = File::open(folder).writing(folder)?;
    let _ = lock.lock();
    Ok(lock)
}

/// Writes all of these new files or none, and never over anything. Each is a path and its content.
pub fn create_all(files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    for (path, _) in files {
        refuse_existing(path)?;
    }

    let mut created = Vec::new();
    for (path, bytes) in files {
        if let Err(error) = create_with_folders(path, bytes, &mut created) {
            remove_newest_first(&created);
            return Err(error);
        }
    }
    Ok(())
}

/// Adds each folder and file that it makes to `created`, even if it then fails.
fn create_with_folders<'a>(
    path: &'a Path,
    bytes: &[u8],
    created: &mut Vec<&'a Path>,
) -> Result<()> {
    for folder in missing_folders(folder_of(path)) {
        fs::create_dir(folder).writing(folder)?;
        created.push(folder);
    }
    let mut file = File::create_new(path).writing(path)?;
    created.push(path);
    file.write_all(bytes).writing(path)
}

/// Those of this folder and the ones above it that do not exist yet, with the outermost first.
pub fn missing_folders(innermost: &Path) -> Vec<&Path> {
    let mut missing = Vec::new();
    for folder in innermost.ancestors() {
        if folder.as_os_str().is_empty() || folder.exists() {
            break;
        }
        missing.push(folder);
    }
    missing.reverse();
    missing
}

/// Removes the files and folders in reverse order, so that each folder is empty when its turn comes.
fn remove_newest_first(created: &[&Path]) {
    for path in created.iter().rev() {
        if fs::remove_file(path).is_err() {
            let _ = fs::remove_dir(path);
        }
    }
}

//! Writes among the teacher's own files, so that a failure or a kill leaves nothing half done.

mod output_folder;

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use judge_model::error::{Error, FileContext, Result};

pub use self::output_folder::OutputFolder;

/// Readers see the old file or the new one, whole.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    fs::create_dir_all(folder).writing(folder)?;
    let mut builder = tempfile::Builder::new();
    let mut file = builder
        .prefix(".judge-")
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)
        .writing(path)?;
    let mut buffered = io::BufWriter::new(file.as_file_mut());
    write(&mut buffered)
        .and_then(|()| buffered.flush())
        .writing(path)?;
    drop(buffered);
    file.persist(path).map(drop).writing(path)
}

/// Writes all of these new files or none, and never over anything.
pub fn create_all(files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    if let Some((taken, _)) = files
        .iter()
        .find(|(path, _)| path.symlink_metadata().is_ok())
    {
        return Err(
            Error::in_file(taken, "this already exists, and is left as it is")
                .help("move it away, or choose another name"),
        );
    }
    let mut made: Vec<&Path> = Vec::new();
    let written = files.iter().try_for_each(|(path, bytes)| {
        let missing: Vec<&Path> = path
            .ancestors()
            .skip(1)
            .take_while(|above| !above.as_os_str().is_empty() && !above.exists())
            .collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder).writing(folder)?;
            made.push(folder);
        }
        let mut file = fs::File::create_new(path).writing(path)?;
        made.push(path);
        file.write_all(bytes).writing(path)
    });
    if written.is_err() {
        made.into_iter()
            .rev()
            .for_each(|path| drop(fs::remove_file(path).or_else(|_| fs::remove_dir(path))));
    }
    written
}

//! Tablebases in a folder on disk.

use std::boxed::Box;
use std::collections::BTreeMap;
use std::format;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::string::{String, ToString};

use super::storage::{Append, Files, Overflow};
use super::{Source, Storage, TableError};

/// A [`Storage`] in a folder.
///
/// A file is written as `NAME.part`, flushed to the disk and then renamed. From its first write until it
/// is dropped a `Folder` holds a lock on the file `.lock`, so two builds never share a folder.
///
/// ```
/// # use search_core::doctest::RaceToTenIndex;
/// use search_core::Budget;
/// use search_core::retrograde::{Builder, Folder, Plain, Tablebase};
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path();
/// let game = RaceToTenIndex::default();
/// Builder::new(&game, &Plain::new(&game)).build(&mut Folder::new(path), &Budget::unlimited())?;
/// assert!(path.join("totals.outcomes").exists());
/// assert_eq!(Tablebase::open(game, &Folder::new(path))?.totals().losses, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    lock: Option<File>,
    /// The files of a temporary folder, which have no names on the disk.
    unnamed: Option<BTreeMap<String, File>>,
}

impl Folder {
    /// The folder at `path`. It is made when the first file is written.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), lock: None, unnamed: None }
    }

    /// Files that take space in the folder at `path` but have no names there, so that nothing is left behind even if
    /// the process is killed.
    pub fn temporary(path: impl Into<PathBuf>) -> Self {
        Self { unnamed: Some(BTreeMap::new()), ..Self::new(path) }
    }

    fn fault(&self, name: &str, cause: &io::Error) -> TableError {
        TableError::storage(self.describe(name), cause)
    }

    fn lock(&mut self) -> Result<(), TableError> {
        if self.lock.is_none() {
            let fault = |cause| TableError::storage(self.path.display(), cause);
            fs::create_dir_all(&self.path).map_err(fault)?;
            let file = File::create(self.path.join(".lock")).map_err(fault)?;
            // Some cluster file systems have no locks at all, which is no reason to refuse them.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err(fault(io::Error::other("another build is writing to this folder")));
            }
            self.lock = Some(file);
        }
        Ok(())
    }

    fn fill(
        &self,
        name: &str,
        file: &File,
        fill: &mut dyn FnMut(&mut Append<'_>) -> Result<(), TableError>,
    ) -> Result<(), TableError> {
        let mut writer = BufWriter::with_capacity(1 << 16, file);
        fill(&mut |bytes| writer.write_all(bytes).map_err(|cause| self.fault(name, &cause)))?;
        writer.flush().map_err(|cause| self.fault(name, &cause))
    }
}

impl Storage for Folder {}

impl Files for Folder {
    type File = DiskFile;

    fn describe(&self, name: &str) -> String {
        match self.unnamed {
            Some(_) => format!("a temporary file in {}", self.path.display()),
            None => self.path.join(name).display().to_string(),
        }
    }

    fn open(&self, name: &str) -> Result<Option<DiskFile>, TableError> {
        let file = match &self.unnamed {
            Some(files) => files.get(name).map_or(Err(ErrorKind::NotFound.into()), File::try_clone),
            None => File::open(self.path.join(name)),
        };
        match file.and_then(|file| Ok((file.metadata()?.len(), file))) {
            Ok((size, file)) => Ok(Some(DiskFile { name: self.describe(name), size, file })),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(self.fault(name, &cause)),
        }
    }

    fn write(
        &mut self,
        name: &str,
        fill: &mut dyn FnMut(&mut Append<'_>) -> Result<(), TableError>,
    ) -> Result<(), TableError> {
        if self.unnamed.is_some() {
            let file = tempfile::tempfile_in(&self.path).map_err(|cause| self.fault(name, &cause))?;
            self.fill(name, &file, fill)?;
            self.unnamed.get_or_insert_default().insert(name.to_string(), file);
            return Ok(());
        }
        self.lock()?;
        let part = self.path.join(format!("{name}.part"));
        let file = File::create(&part).map_err(|cause| self.fault(name, &cause))?;
        let written = self
            .fill(name, &file, fill)
            .and_then(|()| publish(&file, &part, &self.path.join(name)).map_err(|cause| self.fault(name, &cause)));
        if written.is_err() {
            // Frees the space on a full disk. The first error is the one worth reporting.
            let _ = fs::remove_file(&part);
        }
        written
    }

    fn remove(&mut self, name: &str) -> Result<(), TableError> {
        if let Some(files) = &mut self.unnamed {
            files.remove(name);
            return Ok(());
        }
        match fs::remove_file(self.path.join(name)) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(self.fault(name, &cause)),
            _ => Ok(()),
        }
    }

    fn part_bytes(&self, name: &str) -> u64 {
        match self.unnamed {
            Some(_) => 0,
            None => fs::metadata(self.path.join(format!("{name}.part"))).map_or(0, |part| part.len()),
        }
    }

    fn remove_part(&mut self, name: &str) -> Result<(), TableError> {
        if self.unnamed.is_some() {
            return Ok(());
        }
        self.lock()?;
        self.remove(&format!("{name}.part"))
    }

    fn overflow(&self, size: u64) -> Result<Box<dyn Overflow>, TableError> {
        let name = format!("a temporary file in {}", self.path.display());
        match tempfile::tempfile_in(&self.path).and_then(|file| file.set_len(size).map(|()| file)) {
            Ok(file) => Ok(Box::new(DiskFile { name, size, file })),
            Err(cause) => Err(TableError::storage(name, cause)),
        }
    }
}

fn publish(file: &File, part: &Path, path: &Path) -> io::Result<()> {
    file.sync_all()?;
    fs::rename(part, path)
}

/// An open file of a [`Folder`].
#[derive(Debug)]
pub struct DiskFile {
    name: String,
    size: u64,
    file: File,
}

impl Source for DiskFile {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), TableError> {
        positioned::read(&self.file, offset, buffer).map_err(|cause| TableError::storage(&self.name, cause))
    }
}

impl Overflow for DiskFile {
    fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<(), TableError> {
        positioned::write(&self.file, offset, bytes).map_err(|cause| TableError::storage(&self.name, cause))
    }
}

#[cfg(unix)]
mod positioned {
    use std::os::unix::fs::FileExt;
    use std::{fs::File, io};

    pub(super) fn read(file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        file.read_exact_at(buffer, offset)
    }

    pub(super) fn write(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
        file.write_all_at(bytes, offset)
    }
}

#[cfg(not(unix))]
mod positioned {
    use std::fs::File;
    use std::io::{self, Read, Seek, SeekFrom, Write};
    use std::sync::Mutex;

    /// Keeps each seek together with the transfer that follows it.
    static CURSOR: Mutex<()> = Mutex::new(());

    pub(super) fn read(mut file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let _held = CURSOR.lock();
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    }

    pub(super) fn write(mut file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let _held = CURSOR.lock();
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(bytes)
    }
}

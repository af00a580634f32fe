//! Where a tablebase's files are kept.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::TableError;
use super::allocation::{check_headroom, reserve, reserved};

/// The bytes of one file, read a piece at a time. Slices and vectors are sources; a driver for a flash chip can be one.
///
/// ```
/// use search_core::retrograde::Source;
///
/// let (file, mut buffer) = (b"tablebase", [0; 4]);
/// file.read_at(5, &mut buffer)?;
/// assert_eq!(&buffer, b"base");
/// assert!(file.read_at(6, &mut buffer).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Source {
    /// What error messages call the file.
    fn name(&self) -> String;

    /// Its length in bytes.
    fn size(&self) -> u64;

    /// Fills `buffer` from `offset` on.
    ///
    /// # Errors
    /// If those bytes cannot be read.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), TableError>;
}

impl<T: AsRef<[u8]>> Source for T {
    fn name(&self) -> String {
        "the table in memory".to_string()
    }

    fn size(&self) -> u64 {
        self.as_ref().len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), TableError> {
        let bytes = usize::try_from(offset)
            .ok()
            .and_then(|start| self.as_ref().get(start..)?.get(..buffer.len()))
            .ok_or_else(|| TableError::Damaged { file: self.name(), fault: "it is cut short" })?;
        buffer.copy_from_slice(bytes);
        Ok(())
    }
}

/// An unnamed file for the rows that do not fit in memory. Threads use different parts of it at once.
pub trait Overflow: Source + Send + Sync {
    /// Writes `bytes` from `offset` on.
    ///
    /// # Errors
    /// If they cannot be written.
    fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<(), TableError>;
}

/// Takes the next bytes of a file that is being written.
pub(super) type Append<'a> = dyn FnMut(&[u8]) -> Result<(), TableError> + 'a;

/// Where a tablebase's files are: [`InMemory`], or with `std` a `Folder`. The trait is sealed.
///
/// A tablebase that is kept anywhere else is read through [`Source`].
pub trait Storage: Files {}

/// What the builder and the reader ask of a [`Storage`].
pub trait Files {
    /// An open file.
    type File: Source + Sync;

    /// What error messages call the file `name`, whether or not it exists.
    fn describe(&self, name: &str) -> String {
        name.to_string()
    }

    /// Opens a file, or returns `None` if there is none of that name.
    ///
    /// # Errors
    /// If it exists and cannot be opened.
    fn open(&self, name: &str) -> Result<Option<Self::File>, TableError>;

    /// Makes a file of what `fill` appends. The file appears whole or not at all.
    ///
    /// # Errors
    /// Those of `fill`, and any failure to write.
    fn write(
        &mut self,
        name: &str,
        fill: &mut dyn FnMut(&mut Append<'_>) -> Result<(), TableError>,
    ) -> Result<(), TableError>;

    /// Removes a file, if it exists.
    ///
    /// # Errors
    /// If it cannot be removed.
    fn remove(&mut self, name: &str) -> Result<(), TableError>;

    /// The size of what a build that was killed had written of a file; 0 if there is nothing.
    fn part_bytes(&self, name: &str) -> u64 {
        let _ = name;
        0
    }

    /// Removes what a build that was killed had written of a file, if anything.
    ///
    /// # Errors
    /// If another build is writing here.
    fn remove_part(&mut self, name: &str) -> Result<(), TableError> {
        let _ = name;
        Ok(())
    }

    /// Makes a file of `size` zero bytes that vanishes when it is dropped.
    ///
    /// # Errors
    /// If there is no disk to make it on.
    fn overflow(&self, size: u64) -> Result<Box<dyn Overflow>, TableError>;
}

/// A [`Storage`] on the heap. Its files do not count towards a build's memory limit, and it has no disk for rows that
/// do not fit in that limit. Opening a file copies it; [`files`](Self::files) lends them instead.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InMemory(BTreeMap<String, Vec<u8>>);

impl InMemory {
    /// The name and bytes of each file, in order of name.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    /// Adds or replaces a file, such as one of a tablebase that was built elsewhere.
    pub fn insert(&mut self, name: impl Into<String>, bytes: Vec<u8>) {
        self.0.insert(name.into(), bytes);
    }
}

impl Storage for InMemory {}

impl Files for InMemory {
    type File = Vec<u8>;

    fn open(&self, name: &str) -> Result<Option<Vec<u8>>, TableError> {
        let Some(file) = self.0.get(name) else { return Ok(None) };
        let mut copy = reserved(file.size())?;
        copy.extend_from_slice(file);
        Ok(Some(copy))
    }

    fn write(
        &mut self,
        name: &str,
        fill: &mut dyn FnMut(&mut Append<'_>) -> Result<(), TableError>,
    ) -> Result<(), TableError> {
        let mut file = Vec::new();
        fill(&mut |bytes| {
            reserve(&mut file, bytes.len())?;
            file.extend_from_slice(bytes);
            Ok(())
        })?;
        check_headroom(&[])?;
        self.insert(name, file);
        Ok(())
    }

    fn remove(&mut self, name: &str) -> Result<(), TableError> {
        self.0.remove(name);
        Ok(())
    }

    fn overflow(&self, size: u64) -> Result<Box<dyn Overflow>, TableError> {
        Err(TableError::OutOfMemory(size))
    }
}

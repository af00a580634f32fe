//! A saved certificate of any version or kind.

use std::cell::OnceCell;
use std::io::{self, BufReader, Cursor, Read, Write};
use std::path::Path;
use std::rc::Rc;

use search_core::proof::{Certificate, CheckError, Compression, PlayableStrategy, StreamReader, format_version};
use search_core::{Budget, Identity, Notation, Player, Stop};

use super::report::{refuse, report_mismatch, report_own, report_proven};
use crate::files::{self, MAX_CERTIFICATE_SIZE};
use crate::options::CheckLimits;
use crate::proofs::MemoryLimit;
use crate::{Bytes, Error, ProgressMonitor, Result};

const MAX_MAGIC_BYTES: usize = 16;

type ReadSubject = fn(&[u8]) -> Result<(Identity, String)>;
type Check = fn(&[u8], usize, &Budget<'_>) -> Result<OwnVerdict>;

/// A kind of certificate that one game defines, and checks itself. It lists them in
/// [`Game::CERTIFICATE_KINDS`](crate::Game::CERTIFICATE_KINDS).
#[derive(Clone, Copy, Debug)]
pub struct CertificateKind {
    magic: &'static [u8],
    subject: ReadSubject,
    check: Check,
}

impl CertificateKind {
    /// The kind whose files begin with `magic`. Both functions are given the whole file.
    ///
    /// `subject` returns the game and the text of the root that it names. `check` also gets the bytes of `--memory`,
    /// and a budget. Either returns an error only if the file is unreadable.
    ///
    /// # Panics
    /// Unless `magic` has 1 to 16 bytes.
    pub const fn new(magic: &'static [u8], subject: ReadSubject, check: Check) -> Self {
        assert!(!magic.is_empty() && magic.len() <= MAX_MAGIC_BYTES, "a certificate's magic has 1 to 16 bytes");
        Self { magic, subject, check }
    }
}

/// What the check of a [`CertificateKind`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OwnVerdict {
    /// The certificate is sound.
    Won {
        /// Who can force a win.
        winner: Player,
        /// How many facts were checked.
        facts: usize,
        /// What the check trusts beyond the rules, for the user to read.
        trusts: &'static str,
    },
    /// It is unsound, for this reason.
    Unsound(String),
    /// A limit was reached, which says nothing about it.
    Stopped(Stop),
}

/// A saved certificate, not yet checked. One of version 2 is read only as far as the game and the root that it names.
///
/// ```
/// use arena::{CertificateFile, options::CheckLimits};
/// use search_core::{Budget, Notation, Solver, certify};
/// # use search_core_connect::ConnectFour;
///
/// let rules = ConnectFour::default();
/// let (mut solver, root) = (Solver::new(rules, 1 << 20)?, rules.parse_position("121212")?);
/// let certificate = certify(&mut solver, &root, 1 << 20, &Budget::unlimited())?.about(rules.identity(), "121212");
///
/// let file = CertificateFile::from_bytes(certificate.to_bytes()?, "the proof", &[])?;
/// assert_eq!((file.game(), file.position()), (&rules.identity(), "121212"));
/// let mut out = Vec::new();
/// file.report_check(&rules, &CheckLimits::default(), false, &mut out)?;
/// assert!(String::from_utf8_lossy(&out).contains("X can force a win"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct CertificateFile {
    origin: Origin,
    game: Identity,
    position: String,
    body: Body,
}

type Reader = StreamReader<Box<dyn Iterator<Item = u8>>>;

enum Body {
    Graph(Certificate),
    Stream(Reader),
    Own(Check, Vec<u8>),
}

struct Origin {
    name: String,
    /// Why a stream ended early. Its reader sees only that it did.
    failure: Rc<OnceCell<io::Error>>,
}

impl Origin {
    fn reader(&self, source: Box<dyn Read>) -> Result<Reader> {
        let failure = Rc::clone(&self.failure);
        let bytes = BufReader::new(source).bytes().map_while(move |byte| byte.map_err(|error| failure.set(error)).ok());
        let reader = Reader::new(Box::new(bytes) as Box<dyn Iterator<Item = u8>>);
        self.was_read()?;
        reader.map_err(|error| Error::at(&self.name, error))
    }

    fn was_read(&self) -> Result {
        self.failure.get().map_or(Ok(()), |error| Err(Error::at(&self.name, error)))
    }
}

impl CertificateFile {
    /// Opens a file of either version, or of one of `kinds`. `-` is standard input.
    ///
    /// # Errors
    /// If it cannot be read, or what is read is damaged. Only a file of version 2 may be larger than 1 GiB.
    pub fn open(path: &Path, kinds: &[CertificateKind]) -> Result<Self> {
        Self::read(files::open(path)?, files::size(path), files::name(path), kinds)
    }

    /// [`open`](Self::open) for a file in memory, which messages call `name`.
    ///
    /// # Errors
    /// If what is read is damaged.
    pub fn from_bytes(bytes: Vec<u8>, name: &str, kinds: &[CertificateKind]) -> Result<Self> {
        let size = bytes.len() as u64;
        Self::read(Box::new(Cursor::new(bytes)), size, name.into(), kinds)
    }

    fn read(mut source: Box<dyn Read>, size: u64, name: String, kinds: &[CertificateKind]) -> Result<Self> {
        let mut start = Vec::new();
        (&mut source).take(MAX_MAGIC_BYTES as u64).read_to_end(&mut start).map_err(|error| Error::at(&name, error))?;
        let (version, kind) = (format_version(&start), kinds.iter().find(|kind| start.starts_with(kind.magic)));
        let (mut source, origin) =
            (Box::new(Cursor::new(start).chain(source)), Origin { name, failure: Rc::default() });
        let mut whole = || files::read_sized(&mut source, size, &origin.name, MAX_CERTIFICATE_SIZE);
        let (game, position, body) = if let Some(kind) = kind {
            let bytes = whole()?;
            let (game, position) = (kind.subject)(&bytes).map_err(|error| error.within(&origin.name))?;
            (game, position, Body::Own(kind.check, bytes))
        } else if version == Some(1) {
            let certificate = Certificate::from_bytes(&whole()?).map_err(|error| Error::at(&origin.name, error))?;
            (certificate.game.clone(), certificate.position.clone(), Body::Graph(certificate))
        } else {
            let reader = origin.reader(source)?;
            (reader.game().clone(), reader.position().into(), Body::Stream(reader))
        };
        Ok(Self { origin, game, position, body })
    }

    /// The game that it names.
    pub fn game(&self) -> &Identity {
        &self.game
    }

    /// The root that it names, in the game's notation.
    pub fn position(&self) -> &str {
        &self.position
    }

    /// Reads the rest without checking what it claims. Do this before refusing a file for the game or the root that it
    /// names, since they may be what is damaged.
    ///
    /// # Errors
    /// If it cannot be read or is damaged.
    pub fn skip(self) -> Result {
        let Body::Stream(reader) = self.body else { return Ok(()) };
        let skipped = reader.skip().map_err(|error| Error::at(&self.origin.name, error));
        self.origin.was_read().and(skipped)
    }

    /// Checks it against `rules`, with progress on a terminal, and writes what it proves as the `check` verb does.
    ///
    /// # Errors
    /// [`Error::False`] if it is unsound or about another game, [`Error::Input`] if it is damaged, its root is unreadable
    /// or a limit is reached, and [`Error::Interrupted`] at Ctrl-C.
    pub fn report_check<R: Notation>(self, rules: &R, limits: &CheckLimits, json: bool, out: &mut dyn Write) -> Result {
        let (Self { origin, game, position, body }, memory) = (self, limits.memory);
        let monitor = ProgressMonitor::new("checking");
        let budget = limits.apply(monitor.budget());
        let checked = match body {
            Body::Graph(certificate) => certificate.check_as_named(rules, memory.as_usize(), &budget),
            Body::Stream(reader) => reader.check_as_named(rules, memory.as_usize(), &budget),
            Body::Own(check, bytes) => {
                let (name, wanted) = (&origin.name, rules.identity());
                if game != wanted {
                    return report_mismatch("game", &format!("it is about {game}, not {wanted}"), name, json, out);
                }
                let verdict = check(&bytes, memory.as_usize(), &budget).map_err(|error| error.within(name));
                monitor.finish()?;
                return report_own(rules, &position, verdict?, name, memory, json, out);
            }
        };
        monitor.finish()?;
        origin.was_read()?;
        match checked {
            Ok((root, proven)) => report_proven(rules, &position, &root, &proven, json, out),
            Err(error) => refuse(&error, &origin.name, memory, json, out),
        }
    }

    /// Checks it, and keeps the strategies whose claims hold.
    pub(crate) fn playable<R: Notation>(self, rules: &R, memory: Bytes) -> Result<Vec<PlayableStrategy<R>>> {
        let (Self { origin, body, .. }, budget) = (self, Budget::unlimited());
        let explain = |error| match error {
            CheckError::Stopped(stop) => MemoryLimit { option: "--memory", memory }.explain(stop).within(&origin.name),
            CheckError::Unsound { .. } => Error::at(format_args!("{} is unsound", origin.name), error),
            _ => Error::at(&origin.name, error),
        };
        let reader = match body {
            Body::Stream(reader) => reader,
            Body::Graph(certificate) => {
                let bytes = in_version_2(&certificate, rules, memory.as_usize()).map_err(explain)?;
                origin.reader(Box::new(Cursor::new(bytes)))?
            }
            Body::Own(..) => {
                return Err(Error::at(&origin.name, "this kind of certificate can be checked, but not played"));
            }
        };
        let strategies = reader.playable(rules, memory.as_usize(), &budget);
        origin.was_read()?;
        strategies.map_err(explain)
    }
}

fn in_version_2<R: Notation>(certificate: &Certificate, rules: &R, memory: usize) -> Result<Vec<u8>, CheckError> {
    let (root, _) = certificate.check_as_named(rules, memory, &Budget::unlimited())?;
    Ok(certificate.to_stream(rules, &root, memory, &Budget::unlimited())?.to_bytes(Compression::None)?)
}

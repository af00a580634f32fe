//! The syntax of SGF. A counter follows the nesting, so no file can overflow the stack.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Display;

use search_core::ParseError;

use crate::Record;

/// One value of a property on the main line.
pub(super) struct Property<'a> {
    /// The name's first two capital letters, padded with a space; no name of interest has more.
    pub(super) name: [u8; 2],
    /// What stands between the brackets.
    raw: &'a [u8],
    /// Where the value starts in the file.
    pub(super) offset: usize,
    /// Where its node starts.
    pub(super) node: usize,
}

impl Property<'_> {
    /// The value without escapes, on one line. Bytes that are not UTF-8 are taken for Latin-1, SGF's default.
    pub(super) fn text(&self) -> String {
        let mut bytes = Vec::with_capacity(self.raw.len());
        let mut raw = self.raw.iter().copied().filter(|&byte| byte != b'\r');
        while let Some(byte) = raw.next() {
            let byte = if byte == b'\\' { raw.next().filter(|&next| next != b'\n') } else { Some(byte) };
            bytes.extend(byte.map(|byte| if byte.is_ascii_whitespace() { b' ' } else { byte }));
        }
        let bytes = bytes.trim_ascii();
        str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), String::from)
    }
}

/// Adds the line and column of `offset` in `file` to an error.
pub(super) fn located(error: ParseError, file: &[u8], offset: usize) -> ParseError {
    let before = &file[..offset];
    let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
    let in_line = before.iter().rev().take_while(|&&byte| byte != b'\n');
    let column = 1 + in_line.filter(|&&byte| byte & 0xC0 != 0x80).count();
    error.at_line(line, column)
}

/// The values named in `wanted` on the first game's main line, once the syntax of that whole game is checked.
pub(super) fn main_line<'a>(file: &'a [u8], wanted: &[&[u8; 2]]) -> Result<Vec<Property<'a>>, ParseError> {
    let mut scanner = Scanner { file, at: 0 };
    if file.len() > Record::MAX_SGF_BYTES {
        scanner.at = Record::MAX_SGF_BYTES;
        return Err(scanner.error(format_args!("the file goes on past the limit of {} MiB", scanner.at >> 20)));
    }
    scanner.find_game()?;
    scan_game(&mut scanner, wanted)
}

/// The games in a file, up to and with the first that is broken.
pub(super) fn count_games(file: &[u8]) -> usize {
    let (mut scanner, mut games) = (Scanner { file, at: 0 }, 0);
    while scanner.find_game().is_ok() {
        games += 1;
        if scan_game(&mut scanner, &[]).is_err() {
            break;
        }
    }
    games
}

fn scan_game<'a>(scanner: &mut Scanner<'a>, wanted: &[&[u8; 2]]) -> Result<Vec<Property<'a>>, ParseError> {
    let (mut properties, mut depth, mut is_main) = (Vec::new(), 0, true);
    // Whether a property may come here: after `;`, and not straight after a parenthesis.
    let (mut in_node, mut node) = (false, 0);
    loop {
        match scanner.peek() {
            Some(b'(') if depth == Record::MAX_SGF_DEPTH => {
                return Err(scanner.error(format_args!("variations are nested more than {depth} deep")));
            }
            Some(b'(') => (depth, in_node) = (depth + 1, false),
            Some(b')') => (depth, in_node, is_main) = (depth - 1, false, false),
            Some(b';') => (in_node, node) = (true, scanner.at),
            Some(letter) if letter.is_ascii_alphabetic() && in_node => {
                let name = scanner.name();
                let mut value = Some(scanner.value(name)?);
                while let Some(property) = value {
                    if is_main && wanted.contains(&&name) {
                        if properties.len() == 2 * Record::MAX_EVENTS {
                            return Err(scanner.error(crate::HexError::RecordFull));
                        }
                        properties.push(Property { node, ..property });
                    }
                    value = (scanner.peek() == Some(b'[')).then(|| scanner.value(name)).transpose()?;
                }
                continue;
            }
            _ if in_node => return Err(scanner.expected("a property such as B[c5], `;`, `(` or `)`")),
            _ => return Err(scanner.expected("`;`, `(` or `)`")),
        }
        scanner.at += 1;
        if depth == 0 {
            return match scanner.peek() {
                Some(b')' | b';') => Err(scanner.error("the game goes on after the `)` that ends it")),
                _ => Ok(properties),
            };
        }
    }
}

struct Scanner<'a> {
    file: &'a [u8],
    at: usize,
}

impl<'a> Scanner<'a> {
    fn error(&self, cause: impl Display) -> ParseError {
        located(ParseError::new(cause), self.file, self.at)
    }

    fn expected(&self, what: &str) -> ParseError {
        match self.file[self.at..].iter().take(12).map(|&byte| char::from(byte)).collect::<String>() {
            found if found.is_empty() => self.error(format_args!("the file ends too soon; expected {what}")),
            found => self.error(format_args!("expected {what}, but found {}", ParseError::quote(&found))),
        }
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        self.at = self.file.len() - self.file[self.at..].trim_ascii_start().len();
        self.file.get(self.at).copied()
    }

    /// Skips whatever comes before the game, such as a byte-order mark or the head of an e-mail.
    fn find_game(&mut self) -> Result<(), ParseError> {
        let opens = |&at: &usize| {
            self.file[at] == b'(' && matches!(self.file[at + 1..].trim_ascii_start().first(), Some(b';' | b'('))
        };
        let start = (self.at..self.file.len()).find(opens);
        self.at = start.ok_or_else(|| self.error("this is not SGF, in which a game starts with `(;`"))?;
        Ok(())
    }

    /// Old files write names such as `AddBlack`, of which only the capitals count. A name with none is taken as typed
    /// in the wrong case.
    fn name(&mut self) -> [u8; 2] {
        let rest = &self.file[self.at..];
        let word = &rest[..rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()];
        self.at += word.len();
        let has_capitals = word.iter().any(u8::is_ascii_uppercase);
        let mut letters = word.iter().filter(|byte| !has_capitals || byte.is_ascii_uppercase());
        let name = [(); 2].map(|()| letters.next().map_or(b' ', u8::to_ascii_uppercase));
        if letters.next().is_none() { name } else { *b"  " }
    }

    fn value(&mut self, name: [u8; 2]) -> Result<Property<'a>, ParseError> {
        if self.peek() != Some(b'[') {
            return Err(self.expected("a value in `[` and `]`"));
        }
        let offset = self.at + 1;
        let mut end = offset;
        loop {
            match self.file.get(end) {
                Some(b']') => break,
                Some(b'\\') => end += 2,
                Some(_) => end += 1,
                None => return Err(self.error("this `[` is never closed by a `]`")),
            }
        }
        self.at = end + 1;
        Ok(Property { name, raw: &self.file[offset..end], offset, node: 0 })
    }
}

//! Saying what was established, to a person or as lines of JSON.

use std::fmt::Display;
use std::io::Write;

use arena::{Error, Result};
use serde_json::{Value, json};

/// How a statement was established.
#[derive(Clone, Copy)]
pub(crate) enum How {
    Certified,
    Exhaustive,
    Sampled,
    Searched,
}

impl How {
    fn word(self) -> &'static str {
        match self {
            Self::Certified => "certified",
            Self::Exhaustive => "exhaustive",
            Self::Sampled => "sampled",
            Self::Searched => "searched",
        }
    }
}

/// The evidence for a solved board's result.
#[derive(Clone, Copy, Default)]
pub(crate) struct Evidence {
    pub(crate) nodes: u64,
    /// The positions of the certificates that were checked, if there were any.
    pub(crate) positions: Option<usize>,
    /// The same for certificates of virtual connections.
    pub(crate) facts: Option<usize>,
}

impl Display for Evidence {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.positions, self.facts) {
            (Some(positions), _) => write!(f, "certified, {positions} positions checked"),
            (None, Some(facts)) => write!(f, "certified by virtual connections, {facts} facts checked"),
            (None, None) => write!(f, "searched only, {} nodes", self.nodes),
        }
    }
}

/// The output of one claim.
pub(crate) struct Report<'a> {
    claim: &'static str,
    json: bool,
    out: &'a mut dyn Write,
}

impl<'a> Report<'a> {
    pub(crate) fn new(claim: &'static str, json: bool, out: &'a mut dyn Write) -> Self {
        Self { claim, json, out }
    }

    pub(crate) fn is_json(&self) -> bool {
        self.json
    }

    /// A heading, a legend or a picture, which JSON leaves out.
    pub(crate) fn remark(&mut self, text: impl Display) -> Result {
        if self.json { Ok(()) } else { Ok(writeln!(self.out, "{text}")?) }
    }

    /// Something that was found true, and the `method` that found it.
    pub(crate) fn statement(&mut self, statement: impl Display, how: How, method: &str) -> Result {
        let fields = json!({ "statement": statement.to_string(), "method": method });
        self.line(format_args!("{statement}\n  ({}: {method})", how.word()), how, fields)
    }

    /// A solved board, as `text` or as the JSON object `fields`.
    pub(crate) fn board(&mut self, text: impl Display, evidence: Evidence, mut fields: Value) -> Result {
        (fields["nodes"], fields["positions"]) = (evidence.nodes.into(), evidence.positions.into());
        self.line(
            text,
            if evidence.positions.or(evidence.facts).is_some() { How::Certified } else { How::Searched },
            fields,
        )
    }

    /// Explains the words of the boards above, whose `evidence` this is.
    pub(crate) fn legend(&mut self, evidence: &[Evidence]) -> Result {
        self.remark("")?;
        if evidence.iter().any(|board| board.positions.is_some()) {
            self.remark(
                "certified: a strategy was written out and checked, move by move, against a plain model of the rules",
            )?;
        }
        if evidence.iter().any(|board| board.positions.or(board.facts).is_none()) {
            self.remark("searched only: the word of the solver and its knowledge of the game, with no certificate")?;
        }
        Ok(())
    }

    fn line(&mut self, text: impl Display, how: How, mut fields: Value) -> Result {
        if !self.json {
            return self.remark(text);
        }
        (fields["claim"], fields["how"]) = (self.claim.into(), how.word().into());
        Ok(writeln!(self.out, "{fields}")?)
    }
}

/// Fails the claim, with exit status 1, unless it `holds`.
pub(crate) fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Result {
    if holds { Ok(()) } else { Err(Error::False(fault())) }
}

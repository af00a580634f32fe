//! `verify connect3` and `verify connect4`.

mod board;

use std::path::{Path, PathBuf};

use arena::{Bytes, Error, Result};
use clap::builder::{PathBufValueParser, TypedValueParser};
use search_core::Notation;
use search_core::proof::Effort;
use search_core_connect::{AnyConnect, Size};

use self::board::{Query, SolvedBoard};
use crate::certify::{Purpose, save};
use crate::report::Report;

#[derive(clap::Args)]
pub(crate) struct Connect3 {
    /// Prove only the board of this height
    #[arg(long)]
    height: Option<u32>,
    /// The width of the board
    #[arg(long, default_value_t = 3, requires = "height")]
    width: u32,
    /// Save the certificate of that board
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(real_file), requires = "height")]
    certificate: Option<PathBuf>,
    /// Memory for the solver's transposition table [default: 1MiB up to 42 cells, else 16MiB]
    #[arg(long, value_name = "SIZE")]
    memory: Option<Bytes>,
}

impl Connect3 {
    /// Such a board takes about a thousand nodes, which is less work than clearing a large table.
    const SMALL_AREA: u32 = 42;

    pub(crate) fn prove(self, report: &mut Report<'_>) -> Result {
        let purpose = if self.certificate.is_some() { Purpose::Save(Effort::Thorough) } else { Purpose::Check };
        let query = |height| {
            let size = Size::new(self.width, height, 3).map_err(Error::input)?;
            let memory = self.memory.unwrap_or(Bytes(if size.area() <= Self::SMALL_AREA { 1 << 20 } else { 16 << 20 }));
            Ok::<_, Error>(Query { size, purpose: Some(purpose), with_line: true, memory })
        };
        if let Some(height) = self.height {
            return one_board(query(height)?, self.certificate.as_deref(), report);
        }
        // The headline, which the table repeats.
        if !report.is_json() {
            one_board(query(4)?, None, report)?;
            report.remark("")?;
        }
        let boards = tabulate((1..=14).map(query), report)?;
        let Some(lowest_win) = boards.iter().find(|board| board.line.is_some()) else { return Ok(()) };
        report.remark(format_args!("\nThe lowest board that is no draw is {} high.", lowest_win.size.height()))?;
        winning_line(lowest_win, report)
    }
}

#[derive(clap::Args)]
pub(crate) struct Connect4 {
    /// Solve only the board of this width; the classic one is --width 7 --height 6
    #[arg(long, requires = "height")]
    width: Option<u32>,
    /// The height of that board
    #[arg(long, requires = "width")]
    height: Option<u32>,
    /// Certify that board and save the certificate
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(real_file), requires = "width")]
    certificate: Option<PathBuf>,
    /// Build that certificate sooner and larger, with no trial builds
    #[arg(long, requires = "certificate")]
    quick_certificate: bool,
    /// Certify only the listed boards that take seconds, and search the rest, as `verify all` does
    #[arg(long, conflicts_with = "width")]
    quick: bool,
    /// Memory for the solver's transposition table. A certificate may take as much again, and at least 2GiB
    #[arg(long, value_name = "SIZE", default_value = "64MiB")]
    memory: Bytes,
}

impl Connect4 {
    /// For each width from 4, the greatest height that is listed.
    const LISTED: [u32; 6] = [11, 9, 7, 5, 5, 4];
    /// The same for the boards that are certified together in seconds. One board beyond them is only searched, unless
    /// it is as small or a certificate is asked for.
    const QUICK: [u32; 5] = [8, 6, 5, 4, 4];
    const SMALL_AREA: u32 = 25;

    /// The widths and heights from 4x4 up to `heights`.
    fn boards<const N: usize>(heights: [u32; N]) -> impl Iterator<Item = (u32, u32)> {
        (4..).zip(heights).flat_map(|(width, highest)| (4..=highest).map(move |height| (width, height)))
    }

    pub(crate) fn prove(self, report: &mut Report<'_>) -> Result {
        let effort = if self.quick_certificate { Effort::Quick } else { Effort::Thorough };
        let query = |(width, height)| {
            let size = Size::new(width, height, 4).map_err(Error::input)?;
            let is_small =
                size.area() <= Self::SMALL_AREA || Self::boards(Self::QUICK).any(|board| board == (width, height));
            let is_checked = is_small || self.width.is_none() && !self.quick;
            let purpose =
                self.certificate.as_ref().map(|_| Purpose::Save(effort)).or(is_checked.then_some(Purpose::Check));
            Ok::<_, Error>(Query { size, purpose, with_line: false, memory: self.memory })
        };
        if let Some(board) = self.width.zip(self.height) {
            return one_board(query(board)?, self.certificate.as_deref(), report);
        }
        tabulate(Self::boards(Self::LISTED).map(query), report)?;
        report.remark("\nFor the classic board, run `verify connect4 --width 7 --height 6`.")
    }
}

fn real_file(path: PathBuf) -> Result<PathBuf, &'static str> {
    if path == Path::new("-") { Err("standard output holds the report; expected the name of a file") } else { Ok(path) }
}

fn one_board(query: Query, save_to: Option<&Path>, report: &mut Report<'_>) -> Result {
    save_to.map_or(Ok(()), arena::files::check_writable)?;
    let (board, certificate) = query.solve()?;
    let text = format!("{}: {} ({})", board.size, board.outcome_text(), board.evidence);
    // Neither failure may lose the other result.
    let saved = save_to.zip(certificate).map_or(Ok(()), |(path, proof)| save(&proof, path));
    saved.and(report.board(text, board.evidence, board.fields()))?;
    winning_line(&board, report)
}

fn tabulate(queries: impl Iterator<Item = Result<Query>>, report: &mut Report<'_>) -> Result<Vec<SolvedBoard>> {
    report.remark(format_args!("width  height  {:<18}  how", "outcome"))?;
    let mut boards = Vec::new();
    for query in queries {
        let (board, _) = query?.solve()?;
        let SolvedBoard { size, evidence, .. } = board;
        let row = format!("{:>5}  {:>6}  {:<18}  {evidence}", size.width(), size.height(), board.outcome_text());
        report.board(row, evidence, board.fields())?;
        boards.push(board);
    }
    report.legend(&boards.iter().map(|board| board.evidence).collect::<Vec<_>>())?;
    Ok(boards)
}

fn winning_line(board: &SolvedBoard, report: &mut Report<'_>) -> Result {
    let Some(line) = &board.line else { return Ok(()) };
    let (rules, line) = (AnyConnect::of_size(board.size), line.join(if board.size.width() > 9 { "," } else { "" }));
    report.remark(format_args!("A winning line, with the longest defence that the search found: {line}"))?;
    report.remark(rules.diagram(&rules.parse_position(&line)?))
}

#[cfg(test)]
mod tests {
    use super::Connect4;

    /// Programs read the table, so no row may leave it.
    #[test]
    fn the_table_keeps_its_boards() {
        let listed: Vec<_> = Connect4::boards(Connect4::LISTED).collect();
        assert_eq!(listed.len(), 23);
        assert!([(4, 11), (5, 9), (6, 7), (7, 5), (8, 5), (9, 4)].iter().all(|board| listed.contains(board)));
        assert!(Connect4::boards(Connect4::QUICK).all(|board| listed.contains(&board)));
    }
}

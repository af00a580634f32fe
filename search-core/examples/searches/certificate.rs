//! A proof that is saved, read back, and checked by the rules alone.

use search_core::proof::{Builder, Compression, StreamReader};
use search_core::{Budget, Outcome, Player, Rules, Solver};

use crate::tic_tac_toe::TicTacToe;

pub(crate) fn run() -> crate::Result {
    let (start, memory, budget) = (TicTacToe.start(), 1 << 20, Budget::unlimited());
    let certificate = Builder::new(memory).certify(&mut Solver::new(TicTacToe, memory)?, &start, &budget)?;
    let bytes = certificate.to_bytes(Compression::Deflate)?;

    let proven = StreamReader::new(bytes.iter().copied())?.check(&TicTacToe, &start, memory, &budget)?;
    assert_eq!(proven.outcome(Player::FIRST), Some(Outcome::Draw));
    println!("certificate: a draw, proven in {} bytes", bytes.len());
    Ok(())
}

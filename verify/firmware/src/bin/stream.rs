//! The checker alone: a certificate of version 2, which was made on a host, is read from flash as it is checked.

#![no_std]
#![cfg_attr(target_os = "none", no_main)]

use firmware::say;
use search_core::proof::{CheckError, StreamReader};
use search_core::{Budget, Outcome, Player, Rules, Stop};
use search_core_connect::{Connect, Fixed};

type Game = Connect<Fixed<3, 10, 3>>;

/// Saved with `Compression::None`, since DEFLATE's window would take most of the RAM.
static CERTIFICATE: &[u8] = include_bytes!("../../fixtures/connect-3x10.v2.proof");
const CHECKER_BYTES: usize = 48 << 10;

firmware::main!(image, stack: 4 << 10);

fn image() {
    let (outcome, positions) = check(Connect::new(Fixed)).expect("the checker fits");
    say!("3 wide, 10 high, connect 3: {outcome} ({positions} positions checked from {} bytes)", CERTIFICATE.len());
    firmware::print_memory();
    firmware::test_out_of_memory("the checker", &mut || {
        check(Connect::new(Fixed)).map(|again| assert!(again == (outcome, positions)))
    });
}

fn check(rules: Game) -> Result<(Outcome, usize), Stop> {
    let reader = StreamReader::new(CERTIFICATE.iter().copied()).map_err(CheckError::from);
    match reader.and_then(|reader| reader.check(&rules, &rules.start(), CHECKER_BYTES, &Budget::unlimited())) {
        Ok(proven) => Ok((proven.outcome(Player::FIRST).expect("the claims settle the game"), proven.positions())),
        Err(CheckError::Stopped(stop)) => Err(stop),
        Err(error) => panic!("{error}"),
    }
}

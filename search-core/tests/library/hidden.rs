//! Certificates of games whose `view` hides something.

use std::ops::ControlFlow;

use search_core::proof::{Builder, Certificate, Certified, CertifyError, Claim, certify, hides_information};
use search_core::solve::Solver;
use search_core::{Budget, Laws, Outcome, Player, Random, Rules};

use crate::certificates::checked_as_stream;

const GUESSER: Player = Player::SECOND;

/// The guesser picks a table, the first player lays a secret on it, and the guesser, who sees only the table, guesses.
#[derive(Clone, Debug)]
struct Guessing {
    /// Whether the guesser wins, by table, secret and guess.
    wins: Vec<Vec<Vec<bool>>>,
    /// What the guesser's view shows for a secret, or `None` to show the secret itself.
    placeholder: Option<usize>,
    /// The answer of `is_known_to` while a secret is hidden.
    knows_secret: Option<bool>,
}

impl Guessing {
    fn new(tables: &[&[&str]]) -> Self {
        let guesses = |row: &&str| row.chars().map(|cell| cell == 'w').collect();
        let wins = tables.iter().map(|table| table.iter().map(guesses).collect()).collect();
        Self { wins, placeholder: Some(0), knows_secret: None }
    }

    fn pennies() -> Self {
        Self::new(&[&["w.", ".w"]])
    }

    fn certify(&self, root: &[usize]) -> Result<Certificate, CertifyError> {
        certify(&mut Solver::new(self, 1 << 12).unwrap(), &root.to_vec(), 1 << 20, &Budget::unlimited())
    }

    /// The outcome for the guesser that a small certificate proves.
    fn build(&self, root: &[usize]) -> Result<Option<Outcome>, CertifyError> {
        let (mut solver, root) = (Solver::new(self, 1 << 12).unwrap(), root.to_vec());
        let certificate = Builder::new(1 << 20).certify(&mut solver, &root, &Budget::unlimited())?;
        Ok(crate::small_certificates::checked(&certificate, self, &root).outcome(GUESSER))
    }

    /// What a solver that sees everything writes.
    fn clairvoyant_certificate(&self, root: &[usize]) -> Certificate {
        Self { placeholder: None, knows_secret: None, ..self.clone() }.certify(root).unwrap()
    }

    fn check(&self, certificate: &Certificate, root: &[usize]) -> Certified {
        let proven = certificate.check(self, &root.to_vec(), 1 << 20, &Budget::unlimited()).unwrap();
        let as_stream = checked_as_stream(certificate, self, &root.to_vec());
        assert_eq!((as_stream.claims(), as_stream.claims_if_visible()), (proven.claims(), proven.claims_if_visible()));
        proven
    }
}

impl Rules for Guessing {
    type State = Vec<usize>;
    type Move = usize;
    type List<T> = Vec<T>;

    fn start(&self) -> Vec<usize> {
        Vec::new()
    }

    fn turn(&self, state: &Vec<usize>) -> Option<Player> {
        [GUESSER, Player::FIRST, GUESSER].get(state.len()).copied()
    }

    fn each_move(&self, state: &Vec<usize>, visit: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
        let counts = [self.wins.len(), self.wins[0].len(), self.wins[0][0].len(), 0];
        (0..counts[state.len()]).try_for_each(visit)
    }

    fn play(&self, state: &mut Vec<usize>, mv: usize) {
        state.push(mv);
    }

    fn payoff(&self, state: &Vec<usize>, who: Player) -> i32 {
        if self.wins[state[0]][state[1]][state[2]] == (who == GUESSER) { 1 } else { -1 }
    }

    fn view(&self, state: &Vec<usize>, who: Player) -> Vec<usize> {
        match (&state[..], self.placeholder) {
            (&[table, _], Some(placeholder)) if who == GUESSER => vec![table, placeholder],
            _ => state.clone(),
        }
    }

    fn is_known_to(&self, state: &Vec<usize>, who: Player) -> Option<bool> {
        self.knows_secret.map(|knows| knows || who != GUESSER || state.len() != 2)
    }
}

#[test]
fn matching_pennies_is_not_certified_for_the_guesser() {
    // A placeholder of 0 or 1 looks like a real secret, and so the position after that secret equals its view.
    for (placeholder, knows_secret) in [0, 1, 9].into_iter().flat_map(|p| [(Some(p), None), (Some(p), Some(false))]) {
        let pennies = Guessing { placeholder, knows_secret, ..Guessing::pennies() };
        for root in [&[][..], &[0], &[0, 0], &[0, 1]] {
            assert_eq!(pennies.certify(root), Err(CertifyError::HiddenFrom(GUESSER)), "{root:?} of {pennies:?}");
            assert_eq!(pennies.build(root), Err(CertifyError::HiddenFrom(GUESSER)));
            let proven = pennies.check(&pennies.clairvoyant_certificate(root), root);
            assert_eq!((proven.claims(), proven.claims_if_visible()), (&[][..], &[Claim::new(GUESSER, 1)][..]));
            assert_eq!((proven.outcome(GUESSER), proven.payoff(GUESSER)), (None, None));
        }
    }
}

#[test]
fn a_win_that_needs_no_sight_is_certified() {
    // The first table is won only by sight, and at the second only the last guess wins against both secrets.
    let game = Guessing::new(&[&["w..", ".w."], &["w.w", ".ww"]]);
    assert_eq!(game.check(&game.certify(&[]).unwrap(), &[]).outcome(GUESSER), Some(Outcome::Win));

    let stated = Guessing { knows_secret: Some(false), ..game };
    assert_eq!(stated.check(&stated.certify(&[1]).unwrap(), &[1]).outcome(GUESSER), Some(Outcome::Win));
}

#[test]
fn a_win_is_certified_exactly_if_one_guess_beats_every_secret() {
    let mut random = Random::new(1);
    let mut counts = [0; 3];
    for _ in 0..300 {
        let mut table = || (0..3).map(|_| (0..3).map(|_| random.below(5) < 2).collect()).collect();
        let game = Guessing { wins: vec![table(), table(), table()], ..Guessing::pennies() };
        let blind = game.wins.iter().any(|table| (0..3).any(|guess| table.iter().all(|secret| secret[guess])));
        let sighted = game.wins.iter().any(|table| table.iter().all(|secret| secret.contains(&true)));
        counts[usize::from(blind) + usize::from(sighted)] += 1;

        let outcome = game.certify(&[]).map(|certificate| game.check(&certificate, &[]).outcome(GUESSER));
        assert_eq!(game.build(&[]), outcome);
        let expected = match (blind, sighted) {
            (true, _) => Ok(Some(Outcome::Win)),
            (false, true) => Err(CertifyError::HiddenFrom(GUESSER)),
            (false, false) => Ok(Some(Outcome::Loss)),
        };
        assert_eq!(outcome, expected, "{game:?}");
        let saved = game.check(&game.clairvoyant_certificate(&[]), &[]);
        assert!(blind || saved.outcome(GUESSER) != Some(Outcome::Win), "{game:?}");
    }
    assert!(counts.iter().all(|&count| count > 20), "{counts:?}");
}

#[test]
fn hiding_is_noticed_before_it_begins() {
    let hides = |placeholder| {
        hides_information(&Guessing { placeholder, ..Guessing::pennies() }, &Vec::new(), &Budget::unlimited())
    };
    assert_eq!([hides(Some(0)), hides(None)], [Ok(true), Ok(false)]);
}

#[test]
fn the_laws_catch_a_secret_that_is_said_to_be_known() {
    let check = |knows| Laws::of(Guessing { knows_secret: Some(knows), ..Guessing::pennies() }).check(&[0, 0, 0]);
    assert!(check(false).is_ok());
    assert!(check(true).unwrap_err().to_string().contains("its view is the same after 1"));
}

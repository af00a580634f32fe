//! Certificates and tablebases under an allocator that refuses: each call answers or says so, and none aborts.

#[allow(dead_code, reason = "the other program uses the rest")]
#[path = "files/stairs.rs"]
mod stairs;

use std::alloc::System;
use std::fmt::Debug;

use cap::Cap;
use search_core::proof::{
    self, Certificate, CheckError, Claim, Compression, Strategy, StreamReader, StreamStrategy, certify,
};
use search_core::retrograde::{Builder, Content, InMemory, Plain, Reachable, TableError, Tablebase, Tier};
use search_core::solve::Solver;
use search_core::{Budget, Player, Stop};
use stairs::Stairs;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

fn within<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    ALLOCATOR.set_limit(ALLOCATOR.allocated() + bytes).unwrap();
    let result = work();
    ALLOCATOR.set_limit(usize::MAX).unwrap();
    result
}

/// Gives `work` more and more memory until it succeeds, which must be with the answer that plenty gives.
fn retry_with_more_memory<T: PartialEq + Debug, E: Debug>(stride: usize, mut work: impl FnMut() -> Result<T, E>) {
    let expected = work().unwrap();
    for bytes in (0..).step_by(stride) {
        match within(bytes, &mut work) {
            Ok(found) => return assert_eq!((found, bytes > 0), (expected, true)),
            Err(error) => assert!(format!("{error:?}").contains("Memory"), "{error:?}"),
        }
    }
}

/// One test, since the allocator counts for the whole process.
#[test]
fn nothing_aborts_and_a_crafted_certificate_takes_only_its_own_size() {
    // The harness allocates on its own thread just after it starts this one.
    std::thread::sleep(std::time::Duration::from_millis(200));
    let (game, root, budget) = (Stairs::new(), (799, Player::FIRST), Budget::unlimited());
    let mut solver = Solver::new(game.clone(), 1 << 16).unwrap();
    let certificate = certify(&mut solver, &root, 1 << 20, &budget).unwrap().about(Stairs::name(), "799");
    let bytes = certificate.to_bytes().unwrap();
    retry_with_more_memory(64, || {
        certify(&mut solver, &root, 1 << 20, &budget).map(|certificate| certificate.strategies.len())
    });
    retry_with_more_memory(64, || {
        let small = proof::Builder::new(1 << 20).certify(&mut solver, &root, &budget);
        small.map(|certificate| certificate.strategies.len())
    });
    retry_with_more_memory(1, || certificate.to_bytes());
    retry_with_more_memory(1, || Certificate::from_bytes(&bytes));
    retry_with_more_memory(1, || certificate.check(&game, &root, usize::MAX, &budget));
    let stream = certificate.to_stream(&game, &root, 1 << 20, &budget).unwrap();
    retry_with_more_memory(1, || stream.to_bytes(Compression::None));
    let claim = stream.strategies[0].claim();
    let playable = StreamReader::new(stream.to_bytes(Compression::None).unwrap()).unwrap();
    let playable = playable.playable(&game, 1 << 20, &budget).unwrap();
    retry_with_more_memory(8, || {
        let choose = |spot: &_| Ok::<_, CheckError>(playable[0].choose(&game, spot).unwrap());
        StreamStrategy::record(&game, &root, claim, choose, 1 << 20, &budget)
    });
    for bytes in [&stream.to_bytes(Compression::None).unwrap()[..], include_bytes!("files/fixtures/stairs.v2.proof")] {
        retry_with_more_memory(8, || StreamReader::new(bytes.iter().copied())?.check(&game, &root, 1 << 20, &budget));
    }
    retry_with_more_memory(16, || {
        Reachable::new(Stairs(Vec::new()), &root, 1 << 20, &budget).map(|table| table.value(&root))
    });

    // A position without edges is one byte, the least that any can be.
    let mut strategy = Strategy::new(Claim::new(Player::FIRST, 1));
    (0..1_000_000).for_each(|_| strategy.push(&[]).unwrap());
    let crafted = Certificate::new(vec![strategy; 2]).to_bytes().unwrap();
    let read = within(crafted.len() + (16 << 10), || Certificate::from_bytes(&crafted)).unwrap();
    assert_eq!(within(0, || read.check(&game, &root, 1 << 20, &budget)), Err(CheckError::Stopped(Stop::Memory)));

    let game = Stairs(vec![Tier::new("low", 100).with_row_words(1), Tier::new("high", 100).with_row_words(2)]);
    for content in [Content::Outcomes, Content::Distances, Content::Draws] {
        let build = |kernel: Plain<'_, _>| {
            let mut files = InMemory::default();
            Builder::new(&game, &kernel).with_content(content).build(&mut files, &budget).map(|_| files)
        };
        retry_with_more_memory(31, || build(Plain::new(&game)));
        retry_with_more_memory(31, || build(Plain::new(&game).sweeping()));
        let files = build(Plain::new(&game)).unwrap();
        retry_with_more_memory(8, || {
            let mut table = Tablebase::open(&game, &files)?;
            (0..200)
                .step_by(9)
                .try_fold(None, |_, token| Ok::<_, TableError>(table.probe(&(token, Player::FIRST))?.best))
        });
    }
}

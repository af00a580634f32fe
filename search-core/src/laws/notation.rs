//! The laws of `Notation`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::require;
use crate::Notation;
use crate::chance::possible_moves;

/// Reading a list of moves plays them all again, so long lines would take quadratic time.
const LONGEST_LIST_READ: usize = 8;

pub(super) fn reads_back<R: Notation>() -> impl FnMut(&R, &[R::Move], &R::State) -> Result<(), String> {
    let mut began_at_start = false;
    move |rules, line, state| {
        if line.is_empty() {
            began_at_start = *state == rules.start();
        }
        for mv in possible_moves(rules, state) {
            let text = rules.move_text(mv);
            let read = rules.parse_move(state, &text);
            require!(read == Ok(mv), "{mv:?} is written `{text}`, which reads as {read:?}");
        }
        let as_moves = || {
            let texts = line.iter().map(|&mv| rules.move_text(mv));
            (began_at_start && (1..=LONGEST_LIST_READ).contains(&line.len()))
                .then(|| texts.collect::<Vec<_>>().join(" "))
        };
        if let Some(text) = rules.position_text(state).or_else(as_moves) {
            let read =
                rules.parse_position(&text).map_err(|error| format!("the position `{text}` is unreadable: {error}"))?;
            require!(read == *state, "the position `{text}` reads as another");
        }
        require!(!rules.diagram(state).is_empty(), "the diagram is empty");
        Ok(())
    }
}

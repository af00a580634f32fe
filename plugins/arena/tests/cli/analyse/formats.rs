//! Records in a game's own format.

use super::{column, objects};
use crate::command::{Run, arena_with_input};

fn review(game: &str, record: &str) -> Run {
    arena_with_input(&format!("analyse {game} --record - --json --nodes 200 --memory 1MiB"), record.as_bytes())
}

#[cfg(feature = "freckers")]
mod freckers {
    use super::*;

    const LOG: &str = "T0000.004\treferee\tgame_begin\nT0000.005\tRED\tinitialising\nT0000.205\tBLUE\tinitialising\n\
        T0000.403\tRED\tturn_begin\t1\nT0000.417\tRED\tturn_end\t1\tMOVE(0-2, [[↙]])\nT0000.417\treferee\tboard_update\n\
        T0000.441\tBLUE\tturn_begin\t2\nT0000.452\tBLUE\tturn_end\t2\tGROW\nT0000.452\treferee\tboard_update\n";
    const COMMENTARY: &str = "\x1b[37m* referee : \x1b[0mwrapping player 1 [mine:Agent] as RED...\n\
        * referee : let the game begin!\n* referee : RED to play (turn 1) ...\nan agent's own line: RED plays action GROW\n\
        \x1b[37m* referee : \x1b[0mRED plays action MOVE(0-2, [[↙]])\n* referee : BLUE to play (turn 2) ...\n\
        * referee : BLUE plays action GROW\n* referee ! player error: ERROR: exceeded available time\n";

    #[test]
    fn the_referees_log_and_its_commentary_are_read() {
        let on_standard_output: String = LOG.lines().map(|line| format!("* game    : {line}\n")).collect();
        let list = "MOVE(0-2, [[↙]])\nGROW\n";
        for text in [LOG, COMMENTARY, &LOG.replace('\t', "    "), &on_standard_output, list] {
            assert_eq!(column(&objects(&review("freckers", text).success()), "played"), "0-2:1-1 grow", "{text}");
        }
        let page = review("freckers --out -", COMMENTARY).success();
        assert!(page.contains("Red (mine:Agent)") && page.contains("exceeded available time"));
    }

    #[test]
    fn a_move_without_arrows_is_read_from_the_board_that_follows() {
        let empty = ". . . . . . . .\n".repeat(4);
        let board = format!("* R . R R R R *\n. R * * * * * .\n{empty}. * * * * * * .\n* B B B B B B *");
        let lines = format!("RED plays action MOVE(0-2, [[]])\n\n=== game board ===\n\n{board}");
        let text: String = lines.lines().map(|line| format!("* referee :    {line} \n")).collect();
        assert_eq!(column(&objects(&review("freckers", &text).success()), "played"), "0-2:1-1");
        review("freckers", &text.replace(". R *", "R * *")).refusal("line 1: ply 1: the move has no arrows");
    }

    #[test]
    fn a_faulty_log_is_refused_with_its_line_and_ply() {
        let illegal = LOG.replace("GROW", "MOVE(3-3, [[↑]])") + "T0000.6\treferee\tplayer_error\tILLEGAL ACTION\n";
        review("freckers", &illegal).refusal("line 8: ply 2: ");
        review("freckers", &illegal).refusal("--step 1 stops before it");
        assert_eq!(review("freckers --step 1", &illegal).success().lines().count(), 1);
        review("freckers", &LOG.replace('↙', "")).refusal("line 5: ply 1: the referee has left the arrows out");
        review("freckers", &LOG.replace("end\t2", "end\t4")).refusal("the log is at turn 4");
        review("freckers", &LOG.replace("BLUE", "RED")).refusal("it is not Red's turn");
        review("freckers", &LOG.repeat(2)).refusal("line 10: a second game begins");
    }
}

#[cfg(feature = "hex")]
mod hex {
    use super::*;
    use crate::command::arena;

    #[test]
    fn sgf_gives_the_moves_and_comments() {
        let game = "(;GM[11]SZ[3]AB[c1]PL[W];C[Too far]W[a1];B[b2]C[<b>];W[resign])";
        let plies = objects(&review("hex", game).success());
        assert_eq!([column(&plies, "played"), column(&plies, "comment")], ["a1 b2", "Too far <b>"]);
        assert_eq!(column(&plies, "after"), "loss win");
        assert!(review("hex --out -", game).success().contains("White resigned"));
        review("hex", "(;GM[11]SZ[3];B[a1];W[b1];W[c1])").refusal("ply 3: it is Black's turn");
        review("hex", "(;GM[11]SZ[3];B[a1];W[b1];B[a1])").refusal("ply 3");
    }

    #[test]
    fn moves_are_told_apart_in_any_notation() {
        for position in ["a10a1b1", "1.a10,2.a1,3.b1", "https://hexworld.org/board/#10,a10a1b1"] {
            let run = arena(&format!("analyse hex -s 10 --position {position} --json --nodes 2 --memory 1MiB"));
            assert_eq!(column(&objects(&run.success()), "played"), "a10 a1 b1");
        }
    }
}

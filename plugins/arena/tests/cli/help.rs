//! Help, its examples, and shell completions.

use arena::Arena;
use arena::clap::Command;

use crate::command::arena;

/// The command lines in a command's help, up to any redirection.
fn examples(command: &Command) -> Vec<Vec<String>> {
    let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let words = |line| shlex::split(line).unwrap().into_iter().take_while(|word| word != "<" && word != ">").collect();
    help.lines().skip_while(|line| !line.starts_with("Example")).skip(1).map(words).collect()
}

/// Asserts that each verb, and each game under it, has an example of itself that parses.
pub(crate) fn assert_examples_parse(arena: &Arena) {
    let root = arena.command();
    root.clone().debug_assert();
    for verb in root.get_subcommands() {
        let games = verb.get_subcommands().filter(|_| verb.get_subcommand_help_heading() == Some("Games"));
        let games = games.map(|game| (game, vec![verb.get_name(), game.get_name()]));
        for (command, path) in games.chain([(verb, vec![verb.get_name()])]) {
            let examples = examples(command);
            assert!(!examples.is_empty(), "{path:?} has no example");
            for words in examples {
                assert!(words[0] == root.get_name() && words[1..=path.len()] == path, "{words:?}");
                if let Err(error) = root.clone().try_get_matches_from(&words) {
                    panic!("{words:?}: {error}");
                }
            }
        }
    }
}

#[test]
fn every_verb_has_an_example_that_parses() {
    assert_examples_parse(&Arena::bundled());
}

#[test]
fn every_option_is_explained_and_shared_ones_take_the_same_values() {
    let root = Arena::bundled().command();
    for verb in root.get_subcommands() {
        let leaves = verb.get_subcommands().chain([verb]);
        for (game, option) in leaves.flat_map(|game| game.get_arguments().map(move |arg| (game, arg))) {
            let place = format!("{} {} {}", verb.get_name(), game.get_name(), option.get_id());
            assert!(option.get_help().is_some(), "{place}");
            let value = option.get_value_names().filter(|_| option.get_action().takes_values());
            match (option.get_long(), value.map(|names| names[0].as_str())) {
                (Some("json"), value) => assert_eq!(value, None, "{place}"),
                (Some("seed" | "threads"), value) => assert_eq!(value, Some("N"), "{place}"),
                (Some("memory"), value) => assert_eq!(value, Some("SIZE"), "{place}"),
                _ => {}
            }
        }
    }
}

#[test]
fn each_shell_gets_a_script_with_every_verb() {
    let root = Arena::bundled().command();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = arena(&format!("completions {shell}")).success();
        assert!(root.get_subcommands().all(|verb| script.contains(verb.get_name())), "{shell}");
    }
    arena("completions dos").refusal("bash");
    assert_eq!(arena("--version").success(), format!("arena {}\n", env!("CARGO_PKG_VERSION")));
}

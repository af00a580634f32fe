//! The command line as its users meet it. The tests share one program, since each program costs a link.

mod analyse;
#[cfg(feature = "connect")]
mod books;
mod browser;
mod chance;
#[cfg(feature = "connect")]
mod checking;
mod command;
#[cfg(feature = "connect")]
mod connect;
mod files;
#[cfg(feature = "freckers")]
mod freckers;
#[cfg(all(unix, feature = "hex"))]
mod gtp_clocks;
#[cfg(feature = "halite")]
mod halite;
mod help;
#[cfg(feature = "hex")]
mod hex;
mod hidden;
mod json;
mod matches;
#[cfg(feature = "onitama")]
mod onitama;
mod own_game;
mod paranoid;
#[cfg(any(feature = "freckers", feature = "grid"))]
mod path;
mod pictures;
#[cfg(all(unix, feature = "connect"))]
mod programs;
mod records;
mod resuming;
#[cfg(unix)]
mod secrets;
#[cfg(feature = "sliding")]
mod sliding;
#[cfg(target_os = "linux")]
mod stopping;
mod taken_names;
#[cfg(target_os = "linux")]
mod terminal;
#[cfg(feature = "connect")]
mod threads;

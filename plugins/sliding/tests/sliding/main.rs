//! The tests share one program, since each program costs a link.

mod rules;
mod solving;

//! The recent messages of a tier's rows, in a ring buffer, and how many of them each row has heard.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::ops::Range;

use super::allocation::{reserved, zeros};
use super::{Losses, Row, TableError};
use crate::memory::ask_for_huge_pages;

#[derive(Clone, Default)]
struct Message {
    /// The number of messages that were posted before it.
    serial: u64,
    words: Range<usize>,
}

pub(super) struct Mailbox {
    tier: usize,
    is_folded: bool,
    ring: Vec<u32>,
    /// The rows that have a message in the ring, oldest first.
    senders: VecDeque<usize>,
    /// By row; empty for a row that has none.
    messages: Vec<Message>,
    /// By row: the serial number of the first message that it has not heard.
    heard: Vec<u64>,
    posted: u64,
}

impl Mailbox {
    pub(super) fn new(tier: usize, rows: usize, words: usize, is_folded: bool) -> Result<Self, TableError> {
        let (mut ring, mut messages) = (zeros(words as u64)?, reserved(rows as u64)?);
        ask_for_huge_pages(&mut ring);
        messages.resize(rows, Message::default());
        let (senders, heard) = (reserved(rows as u64)?.into(), zeros(rows as u64)?);
        Ok(Self { tier, is_folded, ring, senders, messages, heard, posted: 0 })
    }

    /// The number of messages so far.
    pub(super) fn posted(&self) -> u64 {
        self.posted
    }

    /// The messages that a row has not heard, up to the serial number `end`.
    pub(super) fn unheard(&self, row: usize, end: u64) -> Unheard<'_> {
        Unheard { mailbox: self, serials: self.heard[row]..end }
    }

    pub(super) fn mark_heard(&mut self, row: usize) {
        self.heard[row] = self.posted;
    }

    /// Adds the message of a row that has none here, unless there is no room.
    pub(super) fn post(&mut self, row: usize, words: &[u32]) -> bool {
        let Some(start) = self.room_for(words.len()) else { return false };
        self.ring[start..][..words.len()].copy_from_slice(words);
        self.messages[row] = Message { serial: self.posted, words: start..start + words.len() };
        self.senders.push_back(row);
        self.posted += 1;
        true
    }

    fn room_for(&self, length: usize) -> Option<usize> {
        let oldest = self.senders.front().map_or(self.ring.len(), |&row| self.messages[row].words.start);
        let next = self.senders.back().map_or(0, |&row| self.messages[row].words.end);
        match oldest < next {
            true if next + length <= self.ring.len() => Some(next),
            true => (length <= oldest).then_some(0),
            false => (next + length <= oldest).then_some(next),
        }
    }

    /// The serial number that follows the oldest messages, as many as fill a quarter of the ring.
    pub(super) fn end_of_oldest(&self) -> u64 {
        let mut words = 0;
        let mut messages = self.senders.iter().map(|&row| &self.messages[row]);
        let last = messages.find(|message| {
            words += message.words.len();
            words >= self.ring.len() / 4
        });
        last.map_or(self.posted, |message| message.serial + 1)
    }

    /// Drops the messages before the serial number `end`.
    pub(super) fn drop_before(&mut self, end: u64) {
        while let Some(&row) = self.senders.front().filter(|&&row| self.messages[row].serial < end) {
            self.messages[row] = Message::default();
            self.senders.pop_front();
        }
    }

    /// Drops the message of a row, if it has one, and all before it.
    pub(super) fn drop_through(&mut self, row: usize) {
        if !self.messages[row].words.is_empty() {
            self.drop_before(self.messages[row].serial + 1);
        }
    }
}

pub(super) struct Unheard<'a> {
    mailbox: &'a Mailbox,
    serials: Range<u64>,
}

impl Unheard<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.serials.is_empty()
    }
}

impl Losses for Unheard<'_> {
    fn of(&self, row: Row) -> &[u32] {
        let Mailbox { tier, ring, messages, .. } = self.mailbox;
        match messages.get(row.number) {
            Some(message) if row.tier == *tier && self.serials.contains(&message.serial) => {
                &ring[message.words.clone()]
            }
            _ => &[],
        }
    }

    fn is_folded(&self) -> bool {
        self.mailbox.is_folded
    }
}

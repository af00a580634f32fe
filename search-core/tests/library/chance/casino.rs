//! Random games with chance and cycles, and their values by brute force.

use std::ops::ControlFlow;

use search_core::{ArrayVec, Player, Random, Rules};

#[derive(Clone, Copy, Debug)]
pub(super) struct Door {
    pub(super) to: usize,
    pub(super) weight: u32,
    /// Whether the players change places on the way.
    pub(super) swaps: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Room {
    /// `None` where the game is over.
    pub(super) mover: Option<Player>,
    pub(super) doors: Vec<Door>,
    /// For the first player.
    pub(super) payoff: i32,
}

impl Room {
    /// A room whose doors are given as where they lead, and their weights.
    pub(super) fn of(mover: Player, doors: &[(usize, u32)]) -> Self {
        let doors = doors.iter().map(|&(to, weight)| Door { to, weight, swaps: false }).collect();
        Self { mover: Some(mover), doors, payoff: 0 }
    }

    pub(super) fn ending(payoff: i32) -> Self {
        Self { mover: None, doors: Vec::new(), payoff }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Casino {
    pub(super) rooms: Vec<Room>,
    pub(super) players: u8,
    pub(super) declares_chance: bool,
    pub(super) is_symmetric: bool,
}

/// A room, and whether the players have changed places.
pub(super) type State = (usize, bool);

impl Casino {
    pub(super) fn new(rooms: Vec<Room>) -> Self {
        Self { rooms, players: 2, declares_chance: true, is_symmetric: false }
    }

    /// `size` rooms and three endings. Some outcomes have a weight of 0.
    pub(super) fn random(seed: u64, size: u32) -> Self {
        let mut random = Random::new(seed);
        let (most, players) = (1 + random.below(2) as i32 * 4, if random.below(8) == 0 { 1 } else { 2 });
        let mut room = |_| {
            let movers = [Player::CHANCE, Player::FIRST, Player::SECOND];
            let mover = movers[random.below(u32::from(players) + 1) as usize];
            let count = 1 + random.below(3);
            let door = |place| (random.below(size + 3) as usize, random.below(4) + u32::from(place == 0));
            Room::of(mover, &(0..count).map(door).collect::<Vec<_>>())
        };
        let mut rooms: Vec<_> = (0..size).map(&mut room).collect();
        rooms.extend([most, -most, random.below(3) as i32 - 1].map(Room::ending));
        Self { players, ..Self::new(rooms) }
    }

    /// Every way for `who` to choose one door in each of its rooms. Best play needs no memory, so one is best.
    pub(super) fn strategies(&self, who: Player) -> Vec<Vec<usize>> {
        self.rooms.iter().fold(vec![Vec::new()], |strategies, room| {
            let doors = if room.mover == Some(who) { room.doors.len() } else { 1 };
            let longer = |start: &Vec<usize>, door| start.iter().copied().chain([door]).collect();
            strategies.iter().flat_map(|start| (0..doors).map(move |door| longer(start, door))).collect()
        })
    }

    /// The first player's payoff from each room, against the second's best reply to `strategy`; or the reverse.
    pub(super) fn against_best_reply(&self, who: Player, strategy: &[usize]) -> Vec<f64> {
        let worse = if who == Player::FIRST { f64::min } else { f64::max };
        let replies = self.strategies(who.opponent());
        let both = |reply: &Vec<usize>| strategy.iter().zip(reply).map(|(own, other)| own + other).collect::<Vec<_>>();
        pointwise(replies.iter().map(|reply| self.markov_chain(&both(reply))), worse)
    }

    /// The first player's payoff from each room, with best play.
    pub(super) fn values(&self) -> Vec<f64> {
        let strategies = self.strategies(Player::FIRST);
        pointwise(strategies.iter().map(|strategy| self.against_best_reply(Player::FIRST, strategy)), f64::max)
    }

    /// The first player's payoff from each room if the players take the `chosen` doors, by Gauss-Jordan elimination.
    fn markov_chain(&self, chosen: &[usize]) -> Vec<f64> {
        let size = self.rooms.len();
        let mut rows = vec![vec![0.0; size + 1]; size];
        for (number, (row, room)) in rows.iter_mut().zip(&self.rooms).enumerate() {
            let total: u32 = room.doors.iter().map(|door| door.weight).sum();
            row[number] = 1.0;
            match room.mover {
                None => row[size] = room.payoff.into(),
                Some(Player::CHANCE) => {
                    room.doors.iter().for_each(|door| row[door.to] -= f64::from(door.weight) / f64::from(total));
                }
                Some(_) => row[room.doors[chosen[number]].to] -= 1.0,
            }
        }
        for pivot in 0..size {
            // A room that is sure to lead back to itself is endless play.
            if rows[pivot][pivot] < 1e-9 {
                rows[pivot] = (0..=size).map(|column| f64::from(column == pivot)).collect();
            }
            let scaled: Vec<f64> = rows[pivot].iter().map(|entry| entry / rows[pivot][pivot]).collect();
            for row in &mut rows {
                let factor = row[pivot];
                row.iter_mut().zip(&scaled).for_each(|(entry, above)| *entry -= factor * above);
            }
            rows[pivot] = scaled;
        }
        rows.iter().map(|row| row[size]).collect()
    }

    /// Whether `who` can end the game with `payoff` or more within `plies`, whatever the luck and the others do.
    pub(super) fn can_force(&self, who: Player, payoff: i32, plies: usize) -> bool {
        let mut forced = vec![false; self.rooms.len()];
        for _ in 0..=plies {
            let holds = |(number, room): (usize, &Room)| match room.mover {
                None => self.payoff(&(number, false), who) >= payoff,
                Some(mover) if mover == who => room.doors.iter().any(|door| forced[door.to]),
                Some(Player::CHANCE) => room.doors.iter().all(|door| door.weight == 0 || forced[door.to]),
                Some(_) => room.doors.iter().all(|door| forced[door.to]),
            };
            forced = self.rooms.iter().enumerate().map(holds).collect();
        }
        forced[0]
    }
}

fn pointwise(lists: impl Iterator<Item = Vec<f64>>, pick: fn(f64, f64) -> f64) -> Vec<f64> {
    lists.reduce(|one, other| one.into_iter().zip(other).map(|(one, other)| pick(one, other)).collect()).unwrap()
}

impl Rules for Casino {
    type State = State;
    type Move = usize;
    type List<T> = ArrayVec<T, 3>;

    fn start(&self) -> State {
        (0, false)
    }

    fn turn(&self, &(room, swapped): &State) -> Option<Player> {
        self.rooms[room].mover.map(|mover| if swapped && mover != Player::CHANCE { mover.opponent() } else { mover })
    }

    fn each_move(&self, &(room, _): &State, visit: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
        (0..self.rooms[room].doors.len()).try_for_each(visit)
    }

    fn play(&self, (room, swapped): &mut State, door: usize) {
        let Room { mover, doors, .. } = &self.rooms[*room];
        assert!(*mover != Some(Player::CHANCE) || doors[door].weight > 0, "an impossible outcome was played");
        (*room, *swapped) = (doors[door].to, *swapped != doors[door].swaps);
    }

    fn payoff(&self, &(room, swapped): &State, who: Player) -> i32 {
        assert!(self.rooms[room].mover.is_none() && who.index() < self.players.into());
        if (who == Player::FIRST) == swapped { -self.rooms[room].payoff } else { self.rooms[room].payoff }
    }

    fn players(&self) -> u8 {
        self.players
    }

    fn max_payoff(&self) -> i32 {
        self.rooms.iter().map(|room| room.payoff.abs()).max().unwrap_or(1)
    }

    fn can_repeat(&self) -> bool {
        self.rooms.iter().enumerate().any(|(number, room)| room.doors.iter().any(|door| door.to <= number))
    }

    fn has_chance(&self) -> bool {
        self.declares_chance
    }

    fn chance_weight(&self, &(room, _): &State, door: usize) -> u32 {
        assert_eq!(self.rooms[room].mover, Some(Player::CHANCE));
        self.rooms[room].doors[door].weight
    }

    fn side_to_move(&self, state: &State) -> Player {
        self.turn(state).filter(|&mover| mover != Player::CHANCE).unwrap_or(Player::new(state.1.into()))
    }

    fn canonical(&self, &(room, swapped): &State) -> State {
        (room, swapped && !self.is_symmetric)
    }
}

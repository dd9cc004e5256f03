//! Whose turn it is, and the two ways in which a process waits: at a meeting, and for a message.
//!
//! A process runs until it ends or waits. The ready process with the lowest id goes next, so nothing depends on
//! how the system schedules the threads.

use std::collections::{BTreeSet, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use dialect::verify::VerifiedModule;
use ir::diagnostic::Finding;
use ir::{Name, OpId};
use rustc_hash::FxHashMap;
use spec::rule;

use super::{GridSize, Member, lock};
use crate::Result;

/// How many processes a report of a deadlock spells out.
const MOST_NAMED: usize = 8;

/// What each member of a group brought to a meeting, in the order of the group.
pub(crate) type Offers<T> = Arc<[Vec<T>]>;

/// A queue of messages.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Channel {
    pub(crate) id: i64,
    /// The processes that send and receive; `None` for the queue that the whole grid shares.
    pub(crate) ends: Option<(usize, usize)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Meeting {
    op_name: Name,
    channel: i64,
    group: Vec<usize>,
}

#[derive(PartialEq)]
enum Awaited {
    Meeting(Meeting),
    Message(Channel),
}

pub(crate) struct Turns<T> {
    state: Mutex<State<T>>,
    /// One for each process.
    bells: Vec<Condvar>,
}

struct State<T> {
    running: usize,
    ready: BTreeSet<usize>,
    waiting: FxHashMap<usize, (OpId, Awaited)>,
    /// The offers so far, by process. A member cannot leave early, so each meeting is open at most once.
    meetings: FxHashMap<Meeting, FxHashMap<usize, Vec<T>>>,
    /// The offers of the finished meeting that a process has yet to wake from.
    outcomes: FxHashMap<usize, Offers<T>>,
    messages: FxHashMap<Channel, VecDeque<Vec<T>>>,
    fault: Option<Finding>,
}

impl<T> Turns<T> {
    pub(crate) fn new(processes: usize) -> Self {
        let state = State {
            ready: (1..processes).collect(),
            running: 0,
            waiting: FxHashMap::default(),
            meetings: FxHashMap::default(),
            outcomes: FxHashMap::default(),
            messages: FxHashMap::default(),
            fault: None,
        };
        Turns { state: Mutex::new(state), bells: (0..processes).map(|_| Condvar::new()).collect() }
    }

    /// Ends every process. Only the first fault counts.
    pub(crate) fn fail(&self, fault: Finding) {
        self.abort(&mut lock(&self.state), fault);
    }

    pub(crate) fn fault(&self) -> Option<Finding> {
        lock(&self.state).fault.clone()
    }

    fn abort(&self, state: &mut State<T>, fault: Finding) {
        state.fault.get_or_insert(fault);
        self.bells.iter().for_each(Condvar::notify_one);
    }
}

impl<T> Member<T> {
    /// Waits for the process's first turn.
    pub(crate) fn start(&self) -> Result<()> {
        self.await_turn(lock(&self.grid.turns.state)).map(drop)
    }

    pub(crate) fn finish(&self, module: &VerifiedModule) {
        self.pass_turn(&mut lock(&self.grid.turns.state), module);
    }

    /// Waits until all of `group`, which holds this process, have come to an op like `op` on the same channel.
    pub(crate) fn meet(
        &self,
        module: &VerifiedModule,
        op: OpId,
        channel: i64,
        group: &[usize],
        offer: Vec<T>,
    ) -> Result<Offers<T>> {
        let meeting = Meeting { op_name: module[op].name.clone(), channel, group: group.to_vec() };
        let mut state = lock(&self.grid.turns.state);
        let mut arrived = state.meetings.remove(&meeting).unwrap_or_default();
        arrived.insert(self.id, offer);
        if arrived.len() < group.len() {
            state.meetings.insert(meeting.clone(), arrived);
            let mut state = self.wait(state, module, op, Awaited::Meeting(meeting))?;
            return Ok(state
                .outcomes
                .remove(&self.id)
                .expect("the last to arrive left the outcome"));
        }
        let offers: Offers<T> = group.iter().filter_map(|member| arrived.remove(member)).collect();
        for &other in group.iter().filter(|&&member| member != self.id) {
            state.outcomes.insert(other, offers.clone());
            state.wake(other);
        }
        Ok(offers)
    }

    pub(crate) fn send(&self, channel: Channel, message: Vec<T>) {
        let mut state = lock(&self.grid.turns.state);
        state.messages.entry(channel).or_default().push_back(message);
        let listens =
            |(_, (_, awaited)): &(&usize, &(OpId, Awaited))| *awaited == Awaited::Message(channel);
        let listeners: Vec<usize> =
            state.waiting.iter().filter(listens).map(|(&id, _)| id).collect();
        listeners.into_iter().for_each(|id| state.wake(id));
    }

    pub(crate) fn receive(
        &self,
        module: &VerifiedModule,
        op: OpId,
        channel: Channel,
    ) -> Result<Vec<T>> {
        let mut state = lock(&self.grid.turns.state);
        loop {
            match state.messages.get_mut(&channel).and_then(VecDeque::pop_front) {
                Some(message) => return Ok(message),
                None => state = self.wait(state, module, op, Awaited::Message(channel))?,
            }
        }
    }

    fn wait<'s>(
        &self,
        mut state: MutexGuard<'s, State<T>>,
        module: &VerifiedModule,
        op: OpId,
        awaited: Awaited,
    ) -> Result<MutexGuard<'s, State<T>>> {
        state.waiting.insert(self.id, (op, awaited));
        self.pass_turn(&mut state, module);
        self.await_turn(state)
    }

    fn pass_turn(&self, state: &mut State<T>, module: &VerifiedModule) {
        let turns = &self.grid.turns;
        if let Some(next) = state.ready.pop_first() {
            state.running = next;
            turns.bells[next].notify_one();
        } else if !state.waiting.is_empty() {
            let deadlock = state.deadlock(self.size(), module);
            turns.abort(state, deadlock);
        }
    }

    fn await_turn<'s>(&self, state: MutexGuard<'s, State<T>>) -> Result<MutexGuard<'s, State<T>>> {
        let must_wait = |state: &mut State<T>| state.running != self.id && state.fault.is_none();
        let state = self.grid.turns.bells[self.id].wait_while(state, must_wait);
        let state = state.unwrap_or_else(PoisonError::into_inner);
        state.fault.clone().map_or(Ok(state), Err)
    }
}

impl<T> State<T> {
    fn wake(&mut self, id: usize) {
        self.waiting.remove(&id);
        self.ready.insert(id);
    }

    fn deadlock(&self, size: GridSize, module: &VerifiedModule) -> Finding {
        let mut stuck: Vec<_> =
            self.waiting.iter().map(|(&id, (op, awaited))| (id, *op, awaited)).collect();
        stuck.sort_unstable_by_key(|&(id, ..)| id);
        let peer = |id: usize| match self.waiting.contains_key(&id) {
            true => size.describe(id),
            false => format!("{} (which has ended)", size.describe(id)),
        };
        let describe = |&(id, op, awaited): &(usize, OpId, &Awaited)| {
            let whom = match awaited {
                Awaited::Meeting(meeting) => {
                    let absent =
                        meeting.group.iter().filter(|id| !self.meetings[meeting].contains_key(id));
                    shortened(absent.map(|&id| peer(id)), ", ")
                }
                Awaited::Message(Channel { id, ends: None }) => format!("a `send` on channel {id}"),
                Awaited::Message(Channel { id, ends: Some((source, _)) }) => {
                    format!("a `send` on channel {id} by {}", peer(*source))
                }
            };
            format!("{} waits in `{}` for {whom}", size.describe(id), module[op].name)
        };
        let message = format!("deadlock: {}", shortened(stuck.iter().map(describe), "; "));
        let places = stuck.iter().take(MOST_NAMED);
        let labelled =
            places.fold(Finding::invalid(rule::grid::deadlock, message), |fault, &(id, op, _)| {
                fault.label(module[op].span, format!("{} waits here", size.describe(id)))
            });
        labelled.in_op(module, stuck[0].1)
    }
}

fn shortened(mut items: impl Iterator<Item = String>, separator: &str) -> String {
    let named = items.by_ref().take(MOST_NAMED).collect::<Vec<_>>().join(separator);
    match items.count() {
        0 => named,
        more => format!("{named}{separator}and {more} more"),
    }
}

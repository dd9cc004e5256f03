//! Turns a routine's nodes into what runs: drops the dead, fuses members, and marks where each variable dies.

use smallvec::SmallVec;

use super::fusion::Fusion;
use super::movement::Movement;
use super::operand::{Operand, Var};
use super::plan::{Member, Node, Routine, Work};
use super::runs::Runs;

/// A longer row would not stay in the cache between the steps of a fusion.
const MAX_FUSED_ROW: usize = 1 << 17;
/// Threads share out whole rows, so rows longer than this are fused only if there are several.
const MAX_LONE_ROW: usize = 1 << 14;
const SEVERAL_ROWS: usize = 4;
/// A concatenation is read in place if it has few parts, which take turns of at least this length on average.
const MAX_JOINED_PARTS: usize = 16;
const LEAST_JOINED_TURN: usize = 64;
/// Processors keep up with only so many streams of writes.
const MAX_SIDE_RESULTS: usize = 5;
/// A fusion runs at the place of its last member, so what is computed for it along the way stays alive until then.
/// It takes no more members once that is this many times the size of one, and too much to stay in the cache.
const MAX_WAITING_VALUES: usize = 4;
const CACHED_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Default)]
pub(super) struct VarState {
    pub(super) is_constant: bool,
    /// Zero unless its shape is static.
    pub(super) bytes: usize,
    /// It counts from zero, in this type.
    pub(super) is_iota: Option<scalar::Scalar>,
    /// A product gives it, or ops that could run on a product's output.
    follows_product: bool,
    /// By the user that runs first, and how many nodes from the end that one stands.
    usage: Usage,
    first_user: usize,
    has_later_users: bool,
    /// How many nodes from the end the user that runs last stands, and its group if it is one.
    last_user: (usize, Option<usize>),
    /// Walking backwards: a later node needs it.
    is_live: bool,
    /// How often the node at hand names it.
    mentions: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Usage {
    #[default]
    Unused,
    /// By members of one group, which read it in order, or with each element repeated so often.
    Within {
        group: usize,
        repetition: Option<usize>,
    },
    Shared,
}

/// Members that run as one fusion, at the place of the last.
struct Group {
    /// Last first.
    members: Vec<Node>,
    /// How many nodes from the end the last one stands.
    place: usize,
    /// The results of other members that later nodes use too.
    side_results: Vec<Var>,
    count: usize,
    /// How many rows, and how long, once a reduction or a repetition has settled it.
    rows: Option<(usize, usize)>,
    product: Option<Node>,
    /// The bytes that nodes between its members compute, and that it is the last to use.
    waiting: usize,
}

enum Entry {
    Node(Box<Node>),
    Group(usize),
}

/// Whether a fusion can take whole rows of this shape as its tiles.
pub(super) fn fuses_rows(rows: usize, length: usize) -> bool {
    length <= if rows < SEVERAL_ROWS { MAX_LONE_ROW } else { MAX_FUSED_ROW }
}

/// Variables from `first` on are the routine's own.
pub(super) fn schedule(mut routine: Routine, first: Var, vars: &mut [VarState]) -> Routine {
    let mut scheduler = Scheduler { first, vars, groups: Vec::new(), captures: Vec::new() };
    routine.nodes.iter().for_each(|node| scheduler.trace_products(node));
    routine.results.iter().for_each(|result| scheduler.note(result.var, Usage::Shared, 0, None));
    let entries: Vec<Entry> = std::mem::take(&mut routine.nodes)
        .into_iter()
        .rev()
        .zip(1..)
        .filter_map(|(node, place)| scheduler.place(node, place))
        .collect();

    routine.dying = scheduler.last_uses(&mut routine.results, &[]);
    for entry in entries {
        let mut node = match entry {
            Entry::Node(node) => *node,
            Entry::Group(group) => scheduler.groups[group].fuse(),
        };
        node.dying = scheduler.last_uses(&mut node.operands, &node.captures);
        node.dying.extend(
            node.results.iter().copied().filter(|result| !scheduler.vars[result.0].is_live),
        );
        routine.nodes.push(node);
    }
    routine.nodes.reverse();
    routine.unused = routine
        .arguments
        .iter()
        .copied()
        .filter(|argument| !scheduler.vars[argument.0].is_live)
        .collect();
    routine.captures = scheduler.captures;
    routine.captures.sort_unstable();
    routine.captures.dedup();
    routine
}

struct Scheduler<'a> {
    first: Var,
    vars: &'a mut [VarState],
    groups: Vec<Group>,
    captures: Vec<Var>,
}

impl Scheduler<'_> {
    fn owns(&self, var: Var) -> bool {
        var >= self.first && !self.vars[var.0].is_constant
    }

    fn trace_products(&mut self, node: &Node) {
        let follows = match &node.work {
            Work::Kernel(kernel) => kernel.takes_epilogue(),
            Work::Member(Member::Map(_), _) => node.operands.iter().any(|operand| {
                self.owns(operand.var)
                    && self.vars[operand.var.0].follows_product
                    && operand.window().is_whole()
            }),
            _ => false,
        };
        node.results.iter().for_each(|result| self.vars[result.0].follows_product = follows);
    }

    /// Records a use by what runs `place` nodes from the end, which may be a group.
    fn note(&mut self, var: Var, usage: Usage, place: usize, group: Option<usize>) {
        if !self.owns(var) {
            return self.captures.extend(Some(var).filter(|var| !self.vars[var.0].is_constant));
        }
        let state = &mut self.vars[var.0];
        if state.usage == Usage::Unused || place < state.last_user.0 {
            state.last_user = (place, group);
        }
        state.has_later_users |= state.usage != Usage::Unused && place != state.first_user;
        state.usage = match (state.usage, usage) {
            (Usage::Unused, _) => usage,
            _ if place > state.first_user => usage,
            _ if place < state.first_user => state.usage,
            (Usage::Within { group, repetition: a }, Usage::Within { repetition: b, .. })
                if a.zip(b).is_none_or(|(a, b)| a == b) =>
            {
                Usage::Within { group, repetition: a.or(b) }
            }
            _ => Usage::Shared,
        };
        state.first_user = state.first_user.max(place);
    }

    /// Called on the nodes from last to first, so that every use of a node's results is known.
    fn place(&mut self, mut node: Node, place: usize) -> Option<Entry> {
        if node.work.is_pure()
            && node.results.iter().all(|result| self.vars[result.0].usage == Usage::Unused)
        {
            return None;
        }
        let state = node.results.first().map_or(VarState::default(), |result| self.vars[result.0]);
        if matches!(state.usage, Usage::Within { repetition: None, .. }) && !state.has_later_users {
            read_in_place(&mut node);
        }
        if let Work::Member(member, layout) = &node.work {
            let length =
                if let Member::Reduce { length, .. } = *member { Some(length) } else { None };
            let is_fold = matches!(member, Member::Fold(_));
            let count = if is_fold { node.operands[0].window().count() } else { layout.count() };
            let most_waiting =
                CACHED_BYTES.max(layout.byte_count().saturating_mul(MAX_WAITING_VALUES));
            let is_full = matches!(state.usage, Usage::Within { group, .. } if self.groups[group].waiting > most_waiting);
            let joined = match state.has_later_users {
                _ if is_full || is_fold => None,
                false => self.join(state.usage, count, length),
                true if length.is_none() => self.join_as_side_result(node.results[0]),
                true => None,
            };
            if joined.is_none() || state.has_later_users {
                self.count_as_waiting(&node);
            }
            let group = joined.unwrap_or_else(|| {
                self.groups.push(Group {
                    members: Vec::new(),
                    place,
                    side_results: Vec::new(),
                    count,
                    rows: length.map(|length| (count, length)),
                    product: None,
                    waiting: 0,
                });
                self.groups.len() - 1
            });
            for (position, operand) in node.operands.iter().enumerate() {
                let stays_outside = match *member {
                    Member::Map(_) => false,
                    Member::Reduce { length, .. } => position > 0 || !fuses_rows(count, length),
                    Member::Fold(_) => position > 0,
                    Member::Join { .. } => true,
                };
                self.note(
                    operand.var,
                    if stays_outside { Usage::Shared } else { usage_within(group, operand) },
                    self.groups[group].place,
                    Some(group),
                );
            }
            self.groups[group].members.push(node);
            return joined.is_none().then_some(Entry::Group(group));
        }
        node.operands
            .iter()
            .map(|operand| operand.var)
            .chain(node.captures.iter().copied())
            .for_each(|var| self.note(var, Usage::Shared, place, None));
        match state.usage {
            Usage::Within { group, repetition: None }
                if !state.has_later_users && self.groups[group].can_follow(&node) =>
            {
                self.groups[group].product = Some(node);
                None
            }
            _ => {
                self.count_as_waiting(&node);
                Some(Entry::Node(Box::new(node)))
            }
        }
    }

    fn count_as_waiting(&mut self, node: &Node) {
        for state in node.results.iter().map(|result| self.vars[result.0]) {
            if let (_, Some(group)) = state.last_user {
                self.groups[group].waiting = self.groups[group].waiting.saturating_add(state.bytes);
            }
        }
    }

    /// The group that a member with `count` results can become part of. A reduction gives the `length` of its rows.
    fn join(&mut self, usage: Usage, count: usize, length: Option<usize>) -> Option<usize> {
        let Usage::Within { group: index, repetition } = usage else { return None };
        let group = &mut self.groups[index];
        if let Some(needed) = repetition.or(length) {
            let agrees = length.is_none_or(|length| length == needed)
                && group.rows.is_none_or(|rows| rows == (count, needed));
            // A fold takes a term from each place of each row, and cuts its columns between rows.
            let suits_the_fold = group.fold().is_none_or(|runs| {
                count * needed == group.count && runs.inner.is_multiple_of(needed)
            });
            if !agrees || !suits_the_fold || !fuses_rows(count, needed) || group.product.is_some() {
                return None;
            }
            group.rows = Some((count, needed));
        }
        Some(index)
    }

    /// The group that uses `result` first, if it can also write it out for the later users.
    fn join_as_side_result(&mut self, result: Var) -> Option<usize> {
        let Usage::Within { group: index, repetition: None } = self.vars[result.0].usage else {
            return None;
        };
        let group = &mut self.groups[index];
        // Running on a product's output saves more, and allows one result only.
        let could_follow_product = [result, group.members[0].results[0]]
            .iter()
            .any(|var| self.vars[var.0].follows_product);
        if could_follow_product
            || group.fold().is_some()
            || group.side_results.len() == MAX_SIDE_RESULTS
        {
            return None;
        }
        group.side_results.push(result);
        Some(index)
    }

    /// Marks the operands that may be moved, and returns the variables that no later node needs.
    fn last_uses(&mut self, operands: &mut [Operand], captures: &[Var]) -> SmallVec<[Var; 2]> {
        let used: Vec<Var> = operands
            .iter()
            .map(|operand| operand.var)
            .chain(captures.iter().copied())
            .filter(|&var| self.owns(var))
            .collect();
        used.iter().for_each(|var| self.vars[var.0].mentions += 1);
        for operand in operands {
            let state = self.vars[operand.var.0];
            operand.is_last_use = state.mentions == 1 && !state.is_live;
        }
        let dies = |var: &Var| {
            self.vars[var.0].mentions = 0;
            !std::mem::replace(&mut self.vars[var.0].is_live, true)
        };
        used.into_iter().filter(dies).collect()
    }
}

fn usage_within(group: usize, operand: &Operand) -> Usage {
    match operand.window() {
        window if window.is_whole() => Usage::Within { group, repetition: None },
        window => window
            .repetition()
            .map_or(Usage::Shared, |times| Usage::Within { group, repetition: Some(times) }),
    }
}

/// Makes a concatenation a member, if reading it piece by piece is cheap.
fn read_in_place(node: &mut Node) {
    if let Work::Move(Movement::Concatenate { dimension }, ref layout) = node.work
        && node.operands.len() <= MAX_JOINED_PARTS
        && layout.shape[dimension..].iter().product::<usize>()
            >= node.operands.len() * LEAST_JOINED_TURN
        && !node.operands.iter().any(|operand| operand.window().is_scattered())
    {
        node.work = Work::Member(Member::Join { dimension }, layout.clone());
    }
}

impl Group {
    fn fold(&self) -> Option<&Runs> {
        if let Work::Member(Member::Fold(runs), _) = &self.members[0].work {
            Some(runs)
        } else {
            None
        }
    }

    /// The group can run on the output of this node as its pieces are finished, in place.
    fn can_follow(&self, node: &Node) -> bool {
        let (Work::Kernel(kernel), Work::Member(_, result)) = (&node.work, &self.members[0].work)
        else {
            return false;
        };
        kernel.takes_epilogue()
            && self.side_results.is_empty()
            && self.fold().is_none()
            && (self.rows, self.product.is_some()) == (None, false)
            && kernel.results()[0].scalar.size() == result.scalar.size()
    }

    fn fuse(&mut self) -> Node {
        let mut members = std::mem::take(&mut self.members);
        members.reverse();
        let mut product = self.product.take();
        let mut operands =
            product.as_mut().map_or(Vec::new(), |product| std::mem::take(&mut product.operands));
        let incoming = product.as_ref().map(|product| product.results[0]);
        let fusion = Box::new(Fusion::compile(
            &members,
            &self.side_results,
            self.rows.unwrap_or((self.count, 1)),
            incoming,
            &mut operands,
        ));
        let mut last = members.pop().expect("a group has a member");
        last.results.extend(self.side_results.iter().copied());
        match product {
            Some(Node { id, work: Work::Kernel(kernel), .. }) => {
                Node { id, work: Work::FusedProduct(kernel, fusion), operands, ..last }
            }
            _ => Node { work: Work::Fused(fusion), operands, ..last },
        }
    }
}

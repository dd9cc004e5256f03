//! One piece of text as pest parsed it, in a flat form that is cheap to walk. pest's own types stay in this file.

use std::rc::Rc;

use grammar::{Grammar, Rule};
use pest::{Parser, Token};
use smallvec::SmallVec;

use ir::Span;

/// Offsets count from the start of the piece.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Entry {
    rule: Rule,
    start: u32,
    end: u32,
    /// How many of the entries that follow are inside this one.
    descendants: u32,
}

/// A parse tree in preorder.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tree {
    entries: Rc<[Entry]>,
    /// Where the piece starts in the text.
    origin: usize,
}

/// The first place at which a piece departs from the grammar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Gap {
    /// A `no_*` rule or `too_deep`.
    pub(super) rule: Rule,
    pub(super) at: usize,
}

impl Tree {
    /// Parses `rule` at `origin`. The rule must be one that cannot fail: see `grammar/src/tokens.pest`.
    pub(super) fn parse(rule: Rule, text: &str, origin: usize) -> Result<Tree, Gap> {
        let pairs = Grammar::parse(rule, &text[origin..])
            .map_err(|_| Gap { rule: Rule::no_op, at: origin })?;
        let (mut entries, mut open) =
            (SmallVec::<[Entry; 32]>::new(), SmallVec::<[usize; 16]>::new());
        for token in pairs.tokens() {
            match token {
                Token::Start { rule, pos } => {
                    open.push(entries.len());
                    entries.push(Entry { rule, start: pos.pos() as u32, end: 0, descendants: 0 });
                }
                Token::End { rule, pos } => {
                    let index = open.pop().unwrap_or_default();
                    entries[index].descendants = (entries.len() - index - 1) as u32;
                    entries[index].end = pos.pos() as u32;
                    if entries[index].start == entries[index].end && !may_be_empty(rule) {
                        let gap = Gap { rule, at: origin + pos.pos() };
                        return Err(gap_in_skipped_type(&entries, text, origin).unwrap_or(gap));
                    }
                }
            }
        }
        Ok(Tree { entries: entries[..].into(), origin })
    }

    pub(super) fn root<'t, 's>(&'t self, text: &'s str) -> Node<'t, 's> {
        Node { entries: &self.entries, text, origin: self.origin }
    }

    pub(super) fn placed_at(self, origin: usize) -> Tree {
        Tree { origin, ..self }
    }

    /// The tree for the same text with `extra` bytes put in at `at`, if that lies inside a literal's payload.
    pub(super) fn with_longer_payload(&self, at: usize, extra: usize) -> Option<Tree> {
        let holds = |entry: &Entry| (entry.start as usize) < at && at < entry.end as usize;
        self.entries.iter().find(|entry| entry.rule == Rule::payload && holds(entry))?;
        Some(self.moved(|offset| if offset < at { offset } else { offset + extra }))
    }

    /// The same tree with each offset replaced.
    pub(super) fn moved(&self, to: impl Fn(usize) -> usize) -> Tree {
        let moved = |offset: u32| to(offset as usize) as u32;
        let entries = self.entries.iter().map(|&entry| Entry {
            start: moved(entry.start),
            end: moved(entry.end),
            ..entry
        });
        Tree { entries: entries.collect(), origin: self.origin }
    }
}

/// A tensor type that lacks its `>` is skipped as far as some later one, which derails what follows it.
fn gap_in_skipped_type(entries: &[Entry], text: &str, origin: usize) -> Option<Gap> {
    entries.iter().filter(|entry| entry.rule == Rule::flat_tensor).find_map(|entry| {
        Tree::parse(
            Rule::tensor_type,
            &text[..origin + entry.end as usize],
            origin + entry.start as usize,
        )
        .err()
    })
}

/// Any other rule that matches nothing marks a gap.
fn may_be_empty(rule: Rule) -> bool {
    matches!(
        rule,
        Rule::after_last_region
            | Rule::return_form
            | Rule::yield_form
            | Rule::shape
            | Rule::payload
            | Rule::barrier_form
            | Rule::after_assuming_region
            | Rule::assuming_all_form
            | Rule::statement
            | Rule::end_of_text
            | Rule::resumption
    )
}

/// A match of one rule, with everything inside it.
#[derive(Clone, Copy)]
pub(super) struct Node<'t, 's> {
    entries: &'t [Entry],
    text: &'s str,
    origin: usize,
}

impl<'t, 's> Node<'t, 's> {
    pub(super) fn rule(self) -> Rule {
        self.entries[0].rule
    }

    pub(super) fn start(self) -> usize {
        self.origin + self.entries[0].start as usize
    }

    pub(super) fn end(self) -> usize {
        self.origin + self.entries[0].end as usize
    }

    pub(super) fn span(self) -> Span {
        Span::new(self.start()..self.end())
    }

    pub(super) fn text(self) -> &'s str {
        &self.text[self.start()..self.end()]
    }

    pub(super) fn children(self) -> Children<'t, 's> {
        Children { entries: &self.entries[1..], text: self.text, origin: self.origin }
    }

    /// The child that the grammar guarantees at this position.
    pub(super) fn child(self, position: usize) -> Self {
        self.children().nth(position).expect("the grammar puts a child here")
    }

    pub(super) fn find(self, rule: Rule) -> Option<Self> {
        self.children().find(|child| child.rule() == rule)
    }
}

#[derive(Clone)]
pub(super) struct Children<'t, 's> {
    entries: &'t [Entry],
    text: &'s str,
    origin: usize,
}

impl<'t, 's> Iterator for Children<'t, 's> {
    type Item = Node<'t, 's>;

    fn next(&mut self) -> Option<Self::Item> {
        let (entries, rest) = self.entries.split_at(self.entries.first()?.descendants as usize + 1);
        self.entries = rest;
        Some(Node { entries, text: self.text, origin: self.origin })
    }
}

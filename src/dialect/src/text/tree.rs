//! One piece of text as pest parsed it, in a flat form that is cheap to walk. pest's own types stay in this file.

use grammar::{Grammar, Rule};
use pest::{Parser, Token};

use crate::ir::Span;

#[derive(Clone, Copy)]
struct Entry {
    rule: Rule,
    start: usize,
    end: usize,
    /// How many of the entries that follow are inside this one.
    descendants: usize,
}

/// A parse tree in preorder. Its buffers serve one piece after another.
#[derive(Default)]
pub(super) struct Tree {
    entries: Vec<Entry>,
    open: Vec<usize>,
}

/// The first place at which a piece departs from the grammar.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// A `no_*` rule or `too_deep`.
    pub(super) rule: Rule,
    pub(super) at: usize,
}

impl Tree {
    /// Parses `rule` at `start`. The rule must be one that cannot fail: see `grammar/src/tokens.pest`.
    pub(super) fn parse<'t, 's>(
        &'t mut self,
        rule: Rule,
        text: &'s str,
        start: usize,
    ) -> Result<Node<'t, 's>, Gap> {
        self.entries.clear();
        self.open.clear();
        let pairs = Grammar::parse(rule, &text[start..])
            .map_err(|_| Gap { rule: Rule::no_op, at: start })?;
        for token in pairs.tokens() {
            match token {
                Token::Start { rule, pos } => {
                    self.open.push(self.entries.len());
                    let start = start + pos.pos();
                    self.entries.push(Entry { rule, start, end: start, descendants: 0 });
                }
                Token::End { rule, pos } => {
                    let index = self.open.pop().unwrap_or_default();
                    let descendants = self.entries.len() - index - 1;
                    let entry = &mut self.entries[index];
                    (entry.end, entry.descendants) = (start + pos.pos(), descendants);
                    if entry.start == entry.end && !may_be_empty(rule) {
                        let gap = Gap { rule, at: entry.start };
                        return Err(self.gap_in_skipped_type(text).unwrap_or(gap));
                    }
                }
            }
        }
        Ok(Node { entries: &self.entries, text })
    }

    /// A tensor type that lacks its `>` is skipped as far as some later one, which derails what follows it.
    fn gap_in_skipped_type(&self, text: &str) -> Option<Gap> {
        let mut skipped = self.entries.iter().filter(|entry| entry.rule == Rule::flat_tensor);
        skipped.find_map(|entry| {
            Tree::default().parse(Rule::tensor_type, &text[..entry.end], entry.start).err()
        })
    }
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
}

impl<'t, 's> Node<'t, 's> {
    pub(super) fn rule(self) -> Rule {
        self.entries[0].rule
    }

    pub(super) fn start(self) -> usize {
        self.entries[0].start
    }

    pub(super) fn end(self) -> usize {
        self.entries[0].end
    }

    pub(super) fn span(self) -> Span {
        Span::new(self.start()..self.end())
    }

    pub(super) fn text(self) -> &'s str {
        &self.text[self.start()..self.end()]
    }

    pub(super) fn children(self) -> Children<'t, 's> {
        Children { entries: &self.entries[1..], text: self.text }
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
}

impl<'t, 's> Iterator for Children<'t, 's> {
    type Item = Node<'t, 's>;

    fn next(&mut self) -> Option<Self::Item> {
        let (entries, rest) = self.entries.split_at(self.entries.first()?.descendants + 1);
        self.entries = rest;
        Some(Node { entries, text: self.text })
    }
}

//! Regions and their statements, up to the whole program.

use grammar::Rule;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spec::rule;

use super::lexical::skip_space;
use super::operation::Head;
use super::recovery::token_end;
use super::tree::Node;
use super::values::Scope;
use super::{Parsed, Reader, Reported, Spelt};
use ir::diagnostic::Finding;
use ir::limits::{Limit, MAX_NESTING};
use ir::{Block, BlockId, LocationId, OpId, Operation, Region, RegionId, Span, Value};

const MODULE: &str = "builtin.module";

pub(super) struct OpenRegion<'s> {
    pub(super) scope: Scope,
    /// The dialect of an op in it whose name has no `.`.
    pub(super) default_dialect: &'static str,
    blocks: SmallVec<[BlockId; 2]>,
    labels: FxHashMap<&'s str, Label>,
}

struct Label {
    block: BlockId,
    /// The first mention.
    span: Span,
    is_defined: bool,
}

/// A block's argument, as the text declares it.
#[derive(Clone, Copy)]
pub(super) struct Argument<'s> {
    pub(super) name: &'s str,
    pub(super) span: Span,
    pub(super) ty: Spelt,
    pub(super) location: Option<LocationId>,
}

/// What the op that owns a region says about it.
pub(super) struct Opening<'a, 's> {
    pub(super) brace: Span,
    pub(super) arguments: &'a [Argument<'s>],
    pub(super) default_dialect: &'static str,
    /// No name in it can be defined outside it.
    pub(super) is_isolated: bool,
}

enum Statement<'s> {
    Op(Head<'s>),
    /// A `}`, or `None` for the end of the text.
    End(Option<Span>),
    Done,
}

impl<'s> Reader<'s, '_> {
    /// The one module of the text, or a module around its ops.
    pub(super) fn program(&mut self) -> Parsed<OpId> {
        let opening = Opening {
            brace: Span::UNKNOWN,
            arguments: &[],
            default_dialect: "builtin",
            is_isolated: true,
        };
        let region = self.region(&opening);
        self.resolve_awaited_locations();
        if self.past_limit {
            return Err(Reported);
        }
        let block = self.ensure_block(region);
        Ok(match self.module[block].ops[..] {
            [only] if self.module[only].name == MODULE => only,
            _ => self.module.add_op(Operation {
                name: MODULE.into(),
                regions: [region].into_iter().collect(),
                ..Operation::default()
            }),
        })
    }

    /// The last block of a region that must have one.
    pub(super) fn ensure_block(&mut self, region: RegionId) -> BlockId {
        self.module[region].blocks.last().copied().unwrap_or_else(|| {
            let block = self.module.add_block(Block::default());
            self.module[region].blocks.push(block);
            block
        })
    }

    /// Reads the statements after a `{`, and the `}`. The outermost region has no braces.
    pub(super) fn region(&mut self, opening: &Opening<'_, 's>) -> RegionId {
        if self.regions.len() > MAX_NESTING {
            self.limit(Limit::Nesting, opening.brace);
        }
        let (scope, default_dialect) = (self.values.open(), opening.default_dialect);
        self.regions.push(OpenRegion {
            scope,
            default_dialect,
            blocks: SmallVec::new(),
            labels: FxHashMap::default(),
        });
        let owner = self.op.take();
        if !opening.arguments.is_empty() {
            let entry = self.current_block();
            opening.arguments.iter().for_each(|&argument| self.add_argument(entry, argument));
        }
        self.statements(opening);
        if opening.is_isolated {
            self.report_undefined(scope);
        }
        self.values.close(scope);
        let OpenRegion { blocks, labels, .. } = self.regions.pop().expect("it was pushed above");
        let mut missing: Vec<_> =
            labels.into_iter().filter(|(_, label)| !label.is_defined).collect();
        missing.sort_unstable_by_key(|(_, label)| label.span);
        for (name, label) in missing {
            self.error(
                rule::syntax::block,
                label.span,
                format!("this region has no block `{name}`"),
            );
        }
        self.op = owner;
        self.module.add_region(Region { blocks, span: opening.brace })
    }

    fn statements(&mut self, opening: &Opening<'_, 's>) {
        let is_outermost = self.regions.len() == 1;
        while !self.past_limit {
            let previous_end = self.at;
            self.at = skip_space(self.text, self.at);
            let (start, was_damaged, reported) = (self.at, self.damaged, self.diagnostics.len());
            let op = match self
                .piece(Rule::statement, |reader, node| reader.statement(node, opening))
            {
                Ok(Statement::Op(head)) => self.operation(&head),
                Ok(Statement::Done) => continue,
                Ok(Statement::End(Some(brace))) if is_outermost => {
                    if !self.derailed {
                        self.error(rule::syntax::expected, brace, "this `}` closes nothing");
                    }
                    continue;
                }
                Ok(Statement::End(None)) if !is_outermost => return self.unclosed(opening.brace),
                Ok(Statement::End(_)) => return,
                Err(Reported) => {
                    let first = &self.text[start..token_end(self.text, start)];
                    // Only a lost label harms the op that owns the region.
                    self.damaged = was_damaged || first.starts_with('^');
                    if first.starts_with(['#', '!']) {
                        self.aliases.mark_damaged(first);
                        if is_outermost {
                            continue;
                        }
                    }
                    self.module.add_op(Operation { damaged: true, ..Operation::default() })
                }
            };
            let block = self.current_block();
            let is_debris = self.module[op].name.is_empty()
                && !self.text[start..].starts_with('%')
                && !self.text[previous_end..start].contains('\n');
            // What is no op and shares a line with one is the rest of that op, which went wrong earlier.
            if is_debris
                && let Some(&previous) = self.module[block].ops.last()
                && std::mem::replace(&mut self.module[previous].damaged, true)
                && !self.past_limit
            {
                self.diagnostics.truncate(reported);
            }
            self.module[block].ops.push(op);
        }
    }

    fn unclosed(&mut self, brace: Span) {
        if !self.derailed {
            let diagnostic =
                Finding::invalid(rule::syntax::expected, "the text ends before this `{` is closed");
            self.report(
                diagnostic
                    .at(brace)
                    .help("add the missing `}`, or check whether the file was cut short"),
            );
        }
        (self.damaged, self.derailed) = (true, true);
    }

    fn statement(&mut self, node: Node<'_, 's>, opening: &Opening<'_, 's>) -> Statement<'s> {
        let first = node.child(0);
        match first.rule() {
            Rule::value_name | Rule::word | Rule::quoted => return Statement::Op(self.head(node)),
            Rule::region_end => return Statement::End(Some(first.span())),
            Rule::end_of_text => return Statement::End(None),
            Rule::block_label => self.block_label(first, opening),
            Rule::file_metadata => self.file_metadata(first).unwrap_or(()),
            _ => self.define_alias(first),
        }
        if self.regions.len() > 1 && first.rule() != Rule::block_label && !self.derailed {
            let diagnostic = Finding::invalid(
                rule::syntax::alias,
                "aliases and resources are defined outside all ops",
            );
            self.report(
                diagnostic
                    .at(Span::new(first.start()..token_end(self.text, first.start())))
                    .label(opening.brace, "this region is still open"),
            );
            self.derailed = true;
        }
        Statement::Done
    }

    fn open_region(&mut self) -> &mut OpenRegion<'s> {
        self.regions.last_mut().expect("statements stand in a region")
    }

    fn current_block(&mut self) -> BlockId {
        self.open_region().blocks.last().copied().unwrap_or_else(|| {
            let entry = self.module.add_block(Block::default());
            self.open_region().blocks.push(entry);
            entry
        })
    }

    /// The block of this name in the innermost region, which may be defined further down.
    pub(super) fn labelled_block(&mut self, name: Node<'_, 's>, defines: bool) -> BlockId {
        let labels = &mut self.regions.last_mut().expect("statements stand in a region").labels;
        let new = || Label {
            block: self.module.add_block(Block::default()),
            span: name.span(),
            is_defined: false,
        };
        let label = labels.entry(name.text()).or_insert_with(new);
        if defines && std::mem::replace(&mut label.is_defined, true) {
            self.error(
                rule::syntax::block,
                name.span(),
                format!("`{}` is defined twice", name.text()),
            );
            return self.module.add_block(Block::default());
        }
        label.block
    }

    fn block_label(&mut self, node: Node<'_, 's>, opening: &Opening<'_, 's>) {
        let name = node.child(0);
        let follows_brace = skip_space(self.text, opening.brace.end as usize) == name.start();
        if self.regions.len() == 1 {
            self.error(rule::syntax::block, name.span(), "a block's label stands inside a region");
        } else if follows_brace && !opening.arguments.is_empty() {
            self.error(
                rule::syntax::block,
                name.span(),
                "the op names this block's arguments, so the block has no label",
            );
        }
        let block = self.labelled_block(name, true);
        self.open_region().blocks.push(block);
        for argument in node.children().skip(1) {
            let argument = self.argument(argument);
            self.add_argument(block, argument);
        }
    }

    /// `%name: type`, perhaps with attributes and a location.
    pub(super) fn argument(&mut self, node: Node<'_, 's>) -> Argument<'s> {
        let name = node.child(0);
        let location = node.children().skip(2).find(|part| part.rule() != Rule::dictionary);
        let (ty, location) = (
            self.spelt(node.child(1)),
            location.and_then(|location| self.trailing_location(location)),
        );
        Argument { name: name.text(), span: name.span(), ty, location }
    }

    fn add_argument(
        &mut self,
        block: BlockId,
        Argument { name, span, ty, location }: Argument<'s>,
    ) {
        let value = self.module.add_value(Value { ty: ty.ty, span, type_span: ty.span, location });
        self.module[block].arguments.push(value);
        self.define(name, span, &[value]);
    }
}

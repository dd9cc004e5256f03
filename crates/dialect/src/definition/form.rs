//! How an op is written in text, beside the generic form that every op has.

pub(crate) use grammar::Rule as Syntax;

use super::{AttributeKind, Definition, Field};

/// Any pretty form may have a dictionary of further attributes before its types.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// The op has no pretty form.
    Generic,
    /// `%operands : types`
    Plain(Types),
    /// `%operands, keyword = value, ... : types`, with a keyword for each of these attributes.
    Keywords(&'static [(&'static str, Field)], Types),
    /// `%operands : types -> type`
    Arrow,
    /// A rule of the grammar reads it. The text shows how it goes on after the op's name, for the help of an error.
    Own(Syntax, &'static str),
}

/// How a form gives its types.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Types {
    /// `(operand types) -> result types`
    Functional,
    /// The same, or one type if all are alike.
    Shared,
    /// The result's, for an op without operands.
    Result,
}

impl Form {
    pub(crate) const CAST: Form = Form::Own(Syntax::cast_form, " %x : type to type");
    pub(crate) const CONSTANT: Form = Form::Own(Syntax::constant_form, " dense<...> : type");
    pub(crate) const RETURN: Form = Form::Own(Syntax::return_form, " %values : types");

    pub(crate) const GENERIC_USAGE: &str = "(%operands) {attributes} : (types) -> types";
}

impl Definition {
    /// The rule of the grammar that reads what follows the op's name.
    pub(crate) fn syntax(&self) -> Syntax {
        match self.form {
            Form::Generic => Syntax::generic_form,
            Form::Plain(Types::Functional) => Syntax::functional_form,
            Form::Plain(Types::Result) => Syntax::nullary_form,
            Form::Plain(Types::Shared) => match self.operand_count() {
                Some(1) => Syntax::unary_form,
                Some(2) => Syntax::binary_form,
                Some(3) => Syntax::ternary_form,
                _ => Syntax::variadic_form,
            },
            Form::Keywords(_, Types::Functional) => Syntax::keywords_form,
            Form::Keywords(_, Types::Shared) => Syntax::keywords_shared_form,
            Form::Keywords(_, Types::Result) => Syntax::keywords_result_form,
            Form::Arrow => Syntax::arrow_form,
            Form::Own(syntax, _) => syntax,
        }
    }

    /// `None` if it varies.
    pub(crate) fn operand_count(&self) -> Option<usize> {
        self.operands.iter().all(|slot| !slot.variadic).then_some(self.operands.len())
    }

    /// How the text goes on after the op's name.
    pub(crate) fn usage(&self) -> String {
        let (keywords, types) = match self.form {
            Form::Generic => return Form::GENERIC_USAGE.to_owned(),
            Form::Own(_, usage) => return usage.to_owned(),
            Form::Arrow => (&[][..], "types -> type"),
            Form::Plain(types) => (&[][..], types.usage()),
            Form::Keywords(keywords, types) => (keywords, types.usage()),
        };
        let operands = self.operands.iter().map(|slot| format!(" %{}", slot.name));
        let keywords = keywords.iter().map(|(keyword, field)| match field.kind {
            AttributeKind::IntegerArray(_) => format!(" {keyword} = [...]"),
            AttributeKind::Enum(enumeration) => format!(" {keyword} = {}", enumeration.cases[0]),
            AttributeKind::String => format!(" {keyword} = \"...\""),
            _ => format!(" {keyword} = 0"),
        });
        format!("{} : {types}", operands.chain(keywords).collect::<Vec<_>>().join(","))
    }
}

impl Types {
    fn usage(self) -> &'static str {
        if self == Types::Functional { "(types) -> type" } else { "type" }
    }
}

//! In which forms a plugin gets a program, as far as we know what it reads.

use dialect::ops::NEWEST_RELEASE;
use dialect::{bytecode, print};

use super::job::Job;

/// A plugin that does not compile this does not read text.
pub(super) const PROBE: &str = "func.func public @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = stablehlo.add %x, %x : tensor<2xf32>
  return %y : tensor<2xf32>
}";

/// What we take a plugin to read that does not say.
const ASSUMED_RELEASE: [u64; 3] = [1, 0, 0];

pub(super) struct Formats {
    /// The newest StableHLO that the plugin reads.
    release: [u64; 3],
    pub(super) reads_text: bool,
}

#[derive(Clone, Copy)]
enum Form {
    /// The portable artifact that the program came as.
    Given,
    Text,
    Artifact,
}

impl Formats {
    pub(super) fn new(stated: Option<Vec<i64>>) -> Formats {
        let stated = stated.and_then(|numbers| <[i64; 3]>::try_from(numbers).ok());
        let release = stated.map_or(ASSUMED_RELEASE, |it| it.map(i64::unsigned_abs));
        Formats { release, reads_text: true }
    }

    /// The likeliest first. Text changes from release to release, so an older plugin gets an artifact if it refuses.
    pub(super) fn of<'a>(&'a self, job: &'a Job) -> impl Iterator<Item = Vec<u8>> + 'a {
        let forms: &[Form] = match self.reads_text {
            false => &[Form::Given, Form::Artifact, Form::Text],
            true if self.release[..2] < NEWEST_RELEASE[..] => {
                &[Form::Given, Form::Text, Form::Artifact]
            }
            true => &[Form::Given, Form::Text],
        };
        forms.iter().filter_map(|&form| self.write(form, job))
    }

    fn write(&self, form: Form, Job { module, source, .. }: &Job) -> Option<Vec<u8>> {
        match form {
            Form::Given => {
                let given = source.as_ref()?.bytecode()?;
                (bytecode::release(given)? <= self.release).then(|| given.to_vec())
            }
            Form::Text => Some(match source.as_ref().filter(|it| it.bytecode().is_none()) {
                Some(source) => source.text().into(),
                None => print::module(module, module.root()).into(),
            }),
            Form::Artifact => bytecode::write(module, module.root(), self.release),
        }
    }
}

#[cfg(test)]
mod tests {
    use program::{Program, Source};

    use super::*;

    /// The release of each form, or `None` for text.
    fn forms(file: &[u8], release: [i64; 3], reads_text: bool) -> Vec<Option<[u64; 3]>> {
        let source = Source::from(file);
        let program = Program::parse(source.clone()).unwrap();
        let job = Job::new(&source, &program, program.entry(None).unwrap()).unwrap();
        let formats = Formats { reads_text, ..Formats::new(Some(release.into())) };
        let forms: Vec<Vec<u8>> = formats.of(&job).collect();
        assert!(forms.iter().all(|code| Program::parse(&code[..]).is_ok()));
        forms.iter().map(|code| bytecode::release(code)).collect()
    }

    #[test]
    fn a_plugin_gets_only_what_its_release_reads() {
        let text = PROBE.as_bytes();
        assert_eq!(forms(text, [9, 0, 0], true), [None]);
        assert_eq!(forms(text, [1, 8, 2], true), [None, Some([1, 8, 2])]);
        assert_eq!(forms(text, [9, 0, 0], false), [Some([9, 0, 0]), None]);

        let program = Program::parse(PROBE).unwrap();
        let artifact =
            bytecode::write(program.verified(), program.verified().root(), [1, 9, 0]).unwrap();
        assert_eq!(forms(&artifact, [9, 0, 0], true), [Some([1, 9, 0]), None]);
        assert_eq!(forms(&artifact, [1, 8, 2], true), [None, Some([1, 8, 2])]);
    }
}

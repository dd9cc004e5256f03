//! What a back end is allowed to do differently from us.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use dialect::suggest::did_you_mean;
use interpreter::Result;
use ir::diagnostic::Finding;
use spec::rule;

const NAMES: [&str; 4] = ["ieee", "tf32", "bf16", "narrow-sums"];

/// The default is `ieee`, which every other profile includes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    /// Products of `f32` may round their operands to 10 bits of mantissa, below `HIGHEST` precision.
    pub tf32: bool,
    /// Products of `f32` may round their operands to `bf16`: to one piece at `DEFAULT` precision, and two at `HIGH`.
    pub bf16: bool,
    /// Sums of a narrow float may be kept in that type.
    pub narrow_sums: bool,
    /// By an op's full name.
    functions: BTreeMap<String, Accuracy>,
}

/// How far a function's result may be from the true one: by `ulps`, or by `atol` if that is more.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Accuracy {
    pub ulps: Option<f64>,
    pub atol: f64,
}

impl Profile {
    /// Reads names joined by commas, or the path of a TOML file.
    pub fn parse(text: &str) -> Result<Profile> {
        let (path, mut profile) = (Path::new(text), Profile::default());
        match text.split(',').try_for_each(|name| profile.allow(name.trim())) {
            Err(_) if Profile::file(text).is_some() => Profile::read(path),
            outcome => outcome.map(|()| profile),
        }
    }

    /// The file that `parse` would read.
    pub fn file(text: &str) -> Option<&Path> {
        let is_names = text.split(',').all(|name| NAMES.contains(&name.trim()));
        Some(Path::new(text)).filter(|path| !is_names && (text.ends_with(".toml") || path.exists()))
    }

    fn read(path: &Path) -> Result<Profile> {
        let in_file = |flaw: &dyn fmt::Display| unusable(format!("`{}`: {flaw}", path.display()));
        let bytes = std::fs::read(path).map_err(|error| in_file(&error))?;
        Profile::from_toml(&encoding_rs::UTF_8.decode(&bytes).0)
            .map_err(|flaw| in_file(&flaw.message).maybe_help(flaw.help.clone()))
    }

    pub fn from_toml(text: &str) -> Result<Profile> {
        let table: toml::Table = text.parse().map_err(|error: toml::de::Error| {
            let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
            let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
            unusable(format!("line {line}: {}", error.message()))
        })?;
        let mut profile = Profile::default();
        for (key, value) in &table {
            match (key.as_str(), value) {
                ("extends", toml::Value::String(names)) => {
                    names.split(',').try_for_each(|name| profile.allow(name.trim()))?;
                }
                ("extends", toml::Value::Array(names)) if names.iter().all(toml::Value::is_str) => {
                    names
                        .iter()
                        .filter_map(toml::Value::as_str)
                        .try_for_each(|name| profile.allow(name))?;
                }
                ("functions", toml::Value::Table(functions)) => {
                    functions.iter().try_for_each(|(name, value)| profile.set(name, value))?;
                }
                ("extends", _) => return Err(unusable("`extends` must be a list of names".into())),
                ("functions", _) => return Err(unusable("`functions` must be a table".into())),
                _ => {
                    return Err(unusable(format!("unknown key `{key}`"))
                        .help("a profile has a list `extends` and a table `functions`"));
                }
            }
        }
        Ok(profile)
    }

    fn allow(&mut self, name: &str) -> Result<()> {
        match name {
            "ieee" => {}
            "tf32" => self.tf32 = true,
            "bf16" => self.bf16 = true,
            "narrow-sums" => self.narrow_sums = true,
            _ => {
                let known = format!("give names among {}, or a TOML file", NAMES.join(", "));
                return Err(unusable(format!("there is no profile `{name}`"))
                    .help(did_you_mean("", name, NAMES).unwrap_or(known)));
            }
        }
        Ok(())
    }

    fn set(&mut self, name: &str, value: &toml::Value) -> Result<()> {
        // An unquoted `stablehlo.tanh` is a table inside a table.
        if let ("stablehlo" | "chlo", Some(inner)) = (name, value.as_table()) {
            return inner
                .iter()
                .try_for_each(|(op, value)| self.set(&format!("{name}.{op}"), value));
        }
        let spellings = [name.to_owned(), format!("stablehlo.{name}"), format!("chlo.{name}")];
        let ops: Vec<String> =
            spellings.into_iter().filter(|op| crate::model::is_function(op)).collect();
        if ops.is_empty() {
            return Err(unusable(format!("`{name}` is not an elementwise op that rounds"))
                .help("name it as a program does, such as `exponential` or `chlo.erf`"));
        }
        let number = |value: &toml::Value| {
            let number = value.as_float().or(value.as_integer().map(|whole| whole as f64));
            number.filter(|number| (0.0..f64::INFINITY).contains(number)).ok_or_else(|| {
                unusable(format!("the accuracy of `{name}` must be a finite number from 0 up"))
            })
        };
        let mut accuracy = Accuracy::default();
        match value.as_table() {
            None => accuracy.ulps = Some(number(value)?),
            Some(fields) => {
                for (field, value) in fields {
                    match field.as_str() {
                        "ulps" => accuracy.ulps = Some(number(value)?),
                        "atol" => accuracy.atol = number(value)?,
                        _ => {
                            return Err(unusable(format!(
                                "`{name}` takes `ulps` and `atol`, not `{field}`"
                            )));
                        }
                    }
                }
            }
        }
        self.functions.extend(ops.into_iter().map(|op| (op, accuracy)));
        Ok(())
    }

    /// What the profile states for the op with this full name.
    pub fn accuracy(&self, op: &str) -> Option<Accuracy> {
        self.functions.get(op).copied()
    }

    /// The built-in profiles beyond `ieee`, from the one that allows least.
    pub fn built_in() -> impl Iterator<Item = Profile> {
        let products = [(false, false), (true, false), (false, true)];
        let all = [false, true].into_iter().flat_map(move |narrow_sums| {
            products.map(|(tf32, bf16)| Profile { tf32, bf16, narrow_sums, ..Profile::default() })
        });
        all.skip(1)
    }
}

/// Its names, as `parse` takes them.
impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let allowed = [self.tf32, self.bf16, self.narrow_sums];
        let names: Vec<&str> = NAMES[1..]
            .iter()
            .zip(allowed)
            .filter_map(|(&name, is_on)| is_on.then_some(name))
            .collect();
        f.write_str(&if names.is_empty() { NAMES[0].to_owned() } else { names.join(",") })
    }
}

fn unusable(message: String) -> Finding {
    Finding::bad_data(rule::expect::profile, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_combine_and_print_as_they_are_read() {
        for profile in Profile::built_in() {
            assert_eq!(Profile::parse(&profile.to_string()).unwrap(), profile);
        }
        assert_eq!(
            Profile::parse("ieee, narrow-sums,bf16").unwrap().to_string(),
            "bf16,narrow-sums"
        );
        assert!(Profile::parse("tf23").unwrap_err().message.contains("`tf23`"));
    }

    #[test]
    fn a_file_sets_single_functions() {
        let text =
            "extends = ['tf32']\r\n[functions]\r\ntanh = 40\r\nchlo.erf = { atol = 1e-4 }\r\n";
        let profile = Profile::from_toml(text).unwrap();
        assert!(profile.tf32);
        assert_eq!(
            profile.accuracy("stablehlo.tanh"),
            Some(Accuracy { ulps: Some(40.0), atol: 0.0 })
        );
        assert_eq!(profile.accuracy("chlo.erf"), Some(Accuracy { ulps: None, atol: 1e-4 }));
    }

    #[test]
    fn a_flawed_file_names_its_flaw() {
        for (text, flaw) in [
            ("[functions]\ntanhh = 1", "`tanhh`"),
            ("[functions]\ntanh = -1", "from 0 up"),
            ("[functions]\ntanh = { rtol = 1 }", "`rtol`"),
            ("base = 'tf32'", "`base`"),
            ("extends = 'tf32'\n= 1", "line 2"),
        ] {
            assert!(Profile::from_toml(text).unwrap_err().message.contains(flaw), "{text}");
        }
    }
}

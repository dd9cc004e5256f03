//! The header, sections and tables of a bytecode file. Entries stay encoded.

use super::MAGIC;
use super::cursor::Cursor;
use super::fault::{Fault, Result};
use crate::ops::NEWEST_RELEASE;

/// The container version that brought each feature.
pub(super) mod since {
    pub const DIALECT_VERSIONS: u64 = 1;
    pub const REGION_SECTIONS: u64 = 2;
    pub const USE_LIST_ORDERS: u64 = 3;
    pub const OPTIONAL_ARGUMENT_LOCATIONS: u64 = 4;
    pub const OP_NAME_COUNT: u64 = 4;
    pub const PROPERTIES: u64 = 5;
    pub const NATIVE_SEGMENT_SIZES: u64 = 6;
}

const NEWEST_CONTAINER: u64 = 6;
/// Longer names are taken for damage: each op may copy its name.
const MAX_NAME_LENGTH: usize = 256;

/// What each section holds, by id.
const SECTIONS: [&str; 9] = [
    "strings",
    "dialects",
    "attributes and types",
    "attribute and type sizes",
    "ops",
    "resources",
    "resource sizes",
    "dialect versions",
    "properties",
];

/// An encoded attribute or type.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub dialect: &'a str,
    /// Spelled as MLIR text, because its dialect has no encoding for it.
    pub is_text: bool,
    pub data: Cursor<'a>,
}

pub(super) struct OpName<'a> {
    pub dialect: &'a str,
    pub name: &'a str,
    /// The writer did not know the op, and so stored its properties as one dictionary.
    pub is_unregistered: bool,
}

pub(super) struct Resource<'a> {
    pub key: &'a [u8],
    /// `None` when the file leaves the data out.
    pub blob: Option<&'a [u8]>,
}

#[derive(Default)]
pub(super) struct Container<'a> {
    pub version: u64,
    /// The release of StableHLO that the header names.
    pub release: Option<[u64; 3]>,
    pub strings: Vec<&'a [u8]>,
    dialects: Vec<&'a str>,
    pub op_names: Vec<OpName<'a>>,
    pub attributes: Vec<Entry<'a>>,
    pub types: Vec<Entry<'a>>,
    pub resources: Vec<Resource<'a>>,
    pub properties: Vec<Cursor<'a>>,
}

impl<'a> Container<'a> {
    /// The tables, and the section that holds the ops.
    pub fn read(file: &'a [u8]) -> Result<(Self, Cursor<'a>)> {
        let mut cursor = Cursor::new(file);
        cursor.take(MAGIC.len())?;
        let version = cursor.unsigned()?;
        let release = stablehlo_release(cursor.until_nul()?);
        check_version(version)?;

        let mut sections = [None; SECTIONS.len()];
        while !cursor.is_empty() {
            let (id, content) = cursor.section()?;
            let name = content.look_up(&SECTIONS, id.into(), "kind of section")?;
            if sections[usize::from(id)].replace(content).is_some() {
                return Err(content.damaged(format_args!("a second section of {name} begins")));
            }
        }
        let required = |id: usize| {
            sections[id].ok_or_else(|| {
                Fault::Damaged(format!("the section of {} is missing", SECTIONS[id]))
            })
        };

        let strings = read_strings(required(0)?)?;
        let mut container = Self { version, release, strings, ..Self::default() };
        container.read_dialects(required(1)?)?;
        container.read_entries(required(2)?, required(3)?)?;
        if sections[5].or(sections[6]).is_some() {
            container.read_resources(required(5)?, required(6)?)?;
        }
        if let Some(mut properties) = sections[8].filter(|section| !section.is_empty()) {
            container.properties = properties.list(Cursor::blob)?;
            properties.expect_end("the properties")?;
        }
        Ok((container, required(4)?))
    }

    /// The release, if it is newer than we know. A patch release changes no encoding.
    pub fn newer_release(&self) -> Option<String> {
        let [major, minor, patch] = self.release?;
        ([major, minor] > NEWEST_RELEASE).then(|| format!("{major}.{minor}.{patch}"))
    }

    pub fn string(&self, cursor: &mut Cursor) -> Result<&'a [u8]> {
        cursor.entry(&self.strings, "string").copied()
    }

    /// A name, and the flag that accompanies it from some version on.
    fn flagged_name(&self, cursor: &mut Cursor, since: u64) -> Result<(&'a str, Option<bool>)> {
        let (index, flag) = if self.version >= since {
            cursor.flagged().map(|(index, flag)| (index, Some(flag)))?
        } else {
            (cursor.size()?, None)
        };
        let name = cursor.look_up(&self.strings, index, "string")?;
        let name =
            str::from_utf8(name).ok().filter(|name| (1..=MAX_NAME_LENGTH).contains(&name.len()));
        Ok((name.ok_or_else(|| cursor.damaged("the name of a dialect or op is garbled"))?, flag))
    }

    fn read_dialects(&mut self, mut cursor: Cursor<'a>) -> Result<()> {
        self.dialects = cursor.list(|cursor| {
            let (name, has_version) = self.flagged_name(cursor, since::DIALECT_VERSIONS)?;
            if has_version == Some(true) {
                cursor.section()?;
            }
            Ok(name)
        })?;
        if self.version >= since::OP_NAME_COUNT {
            cursor.count()?;
        }
        while !cursor.is_empty() {
            let dialect = *cursor.entry(&self.dialects, "dialect")?;
            for _ in 0..cursor.count()? {
                let (name, is_registered) = self.flagged_name(&mut cursor, since::PROPERTIES)?;
                self.op_names.push(OpName {
                    dialect,
                    name,
                    is_unregistered: is_registered == Some(false),
                });
            }
        }
        Ok(())
    }

    fn read_entries(&mut self, mut data: Cursor<'a>, mut sizes: Cursor<'a>) -> Result<()> {
        let counts = [sizes.count()?, sizes.count()?];
        for (entries, count) in [&mut self.attributes, &mut self.types].into_iter().zip(counts) {
            while entries.len() < count {
                let dialect = *sizes.entry(&self.dialects, "dialect")?;
                for _ in 0..sizes.count()? {
                    let (size, is_encoded) = sizes.flagged()?;
                    entries.push(Entry { dialect, is_text: !is_encoded, data: data.take(size)? });
                }
            }
        }
        sizes.expect_end("the sizes of the attributes and types")
    }

    fn read_resources(&mut self, mut data: Cursor<'a>, mut sizes: Cursor<'a>) -> Result<()> {
        // Groups that belong to no dialect come first, and nothing in the program refers to them.
        for _ in 0..sizes.count()? {
            self.string(&mut sizes)?;
            sizes.list(|sizes| self.read_resource(&mut data, sizes))?;
        }
        while !sizes.is_empty() {
            sizes.entry(&self.dialects, "dialect")?;
            let group = sizes.list(|sizes| self.read_resource(&mut data, sizes))?;
            self.resources.extend(group);
        }
        Ok(())
    }

    fn read_resource(&self, data: &mut Cursor<'a>, sizes: &mut Cursor<'a>) -> Result<Resource<'a>> {
        const BLOB: u8 = 0;
        let key = self.string(sizes)?;
        let mut content = data.take(sizes.size()?)?;
        if sizes.byte()? != BLOB || content.is_empty() {
            return Ok(Resource { key, blob: None });
        }
        let (alignment, length) = (content.size()?, content.size()?);
        content.align(alignment)?;
        Ok(Resource { key, blob: Some(content.take(length)?.rest()) })
    }
}

/// The lengths come first, last string first. Each string ends in a NUL.
fn read_strings<'a>(mut cursor: Cursor<'a>) -> Result<Vec<&'a [u8]>> {
    let lengths = cursor.list(Cursor::size)?;
    let string = |length| match cursor.take(length)?.rest() {
        [text @ .., _] => Ok(text),
        [] => Err(cursor.damaged("a string has no end")),
    };
    let strings = lengths.into_iter().rev().map(string).collect::<Result<_>>()?;
    cursor.expect_end("the strings")?;
    Ok(strings)
}

fn stablehlo_release(producer: &[u8]) -> Option<[u64; 3]> {
    let text = str::from_utf8(producer.strip_prefix(b"StableHLO_v")?).ok()?;
    text.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn check_version(container: u64) -> Result<()> {
    if container > NEWEST_CONTAINER {
        return Err(Fault::TooNew(format!(
            "this file has MLIR bytecode version {container}, which is newer than {NEWEST_CONTAINER}, \
             the newest that this tool knows"
        )));
    }
    Ok(())
}

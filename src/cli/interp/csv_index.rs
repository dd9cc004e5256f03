//! The `index.csv` that says what each array in a folder is.

use std::path::Path;

use arrays::AtomicFile;
use interpreter::Result;
use program::printable;

pub(super) const INDEX: &str = "index.csv";

pub(super) fn write<Row: IntoIterator<Item = String>>(
    folder: &Path,
    rows: impl IntoIterator<Item = Row>,
) -> Result<()> {
    AtomicFile::write(&folder.join(INDEX), |file| {
        let mut writer = csv::Writer::from_writer(file);
        rows.into_iter().try_for_each(|row| writer.write_record(row))?;
        writer.flush()
    })
}

pub(super) fn read(folder: &Path) -> csv::Result<Vec<csv::StringRecord>> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).from_path(folder.join(INDEX))?.records().collect()
}

/// The user's text, which a spreadsheet must not take for a formula. A leading `'` is always ours.
pub(super) fn text_cell(text: &str) -> String {
    guarded("'", text)
}

/// As [`text_cell`], in a way that still leads to the file.
pub(super) fn path_cell(path: &Path) -> String {
    guarded("./", &path.to_string_lossy())
}

fn guarded(guard: &str, text: &str) -> String {
    let text = printable(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '\'']);
    if is_formula { format!("{guard}{text}") } else { text }
}

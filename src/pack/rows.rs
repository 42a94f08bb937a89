//! Monsters and skills as the rows of a spreadsheet.

use std::path::Path;
use std::sync::Arc;

use super::cell::{self, CellType};
use super::{Data, Key, Node, Section, Spreadsheet, Table, Takes};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Result, Source};
use crate::limits::{Limits, MEGABYTE, exceeded};

/// The sections that a sheet can hold.
pub(super) const SECTIONS: [Section; 2] = [Section::Monsters, Section::Skills];
/// The columns that are always text, and are in no table of keys.
const TEXTS: [&str; 5] = [SECTION, "name", "extends", "description", "type"];
/// The column that lets one sheet hold both sections.
pub(crate) const SECTION: &str = "section";
/// Roughly what an entry takes apart from its values: far more than its row does in the file.
const ROW_BYTES: usize = 2_048;

fn known_keys() -> Vec<&'static str> {
    TEXTS.into_iter().chain(SECTIONS.into_iter().flat_map(Section::keys).map(|key| key.name)).collect()
}

/// What the column `key` holds. In a skill, a monster's key would be some script's param.
pub(crate) fn cell_type(section: Option<Section>, key: &str) -> CellType {
    match section.unwrap_or(Section::Monsters).key(key).map(|key| key.takes) {
        Some(Takes::Several(_)) => CellType::List,
        _ if TEXTS.contains(&key) => CellType::Text,
        _ => CellType::Any,
    }
}

/// The heading that reads back as `key`.
pub(crate) fn heading(key: &str) -> String {
    cell::write_heading(key, &known_keys())
}

/// A document for each row, as TOML would give it. `used` counts the memory of a pack's sheets.
pub(crate) fn read(
    source: &Arc<Source>,
    limits: &Limits,
    used: &mut usize,
) -> Result<Vec<Table>, Diagnostics> {
    let sheet = Spreadsheet::open(source, &known_keys(), &["name"])?;
    let usual = usual_section(source, &sheet);
    let section_of = |row: &Table| match row.get(SECTION) {
        Some(node) => named_section(node),
        None => usual.ok_or_else(|| {
            Diagnostic::new("it is not clear whether this sheet holds monsters or skills")
                .at(&sheet.place)
                .hint("name the file monsters.csv or skills.csv")
        }),
    };
    let (mut documents, mut faults) = (Vec::new(), Diagnostics::default());
    for row in sheet.rows(|key, row| cell_type(section_of(row).ok(), key)) {
        if let Some((row, place)) = faults.keep(row) {
            *used += ROW_BYTES + row.values().map(Node::size).sum::<usize>();
            if *used > limits.memory_megabytes.saturating_mul(MEGABYTE) {
                let fault =
                    exceeded("the pack's sheets hold too much", "memory_megabytes", limits.memory_megabytes);
                return Err(fault.at(&place).into());
            }
            documents
                .extend(faults.keep(section_of(&row).and_then(|section| document(section, row, &place))));
        }
        if faults.len() >= Spreadsheet::MOST_FAULTS {
            break;
        }
    }
    faults.or(documents)
}

/// What the file's name says that it holds, or else its columns.
fn usual_section(source: &Source, sheet: &Spreadsheet) -> Option<Section> {
    let name = Path::new(&source.name).file_stem()?.to_string_lossy().to_lowercase();
    let named: Vec<_> = SECTIONS.into_iter().filter(|section| name.contains(section.noun())).collect();
    let is_shared = |key: &Key| key.yields || SECTIONS.iter().all(|section| section.key(key.name).is_some());
    let fits = |section: &Section| {
        section.keys().iter().any(|key| !is_shared(key) && sheet.has(key.name))
            || (section.has_classes() && sheet.has("type"))
    };
    if let [section] = named[..] { Some(section) } else { SECTIONS.into_iter().find(fits) }
}

fn named_section(node: &Node) -> Result<Section> {
    let name = node.text()?.to_lowercase();
    let found =
        SECTIONS.into_iter().find(|section| name.strip_suffix('s').unwrap_or(&name) == section.noun());
    found.ok_or_else(|| node.expected("`monsters` or `skills`"))
}

fn document(section: Section, mut row: Table, place: &Place) -> Result<Table> {
    row.shift_remove(SECTION);
    let nameless = || Diagnostic::new(format!("this {} has no name", section.noun())).at(place);
    let name = row.shift_remove("name").ok_or_else(nameless)?;
    let entry = (name.text()?.to_owned(), Node::new(Data::Table(row), &name.place));
    Ok(Table::from([(section.to_string(), Node::new(Data::Table(Table::from([entry])), place))]))
}

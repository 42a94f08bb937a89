//! Monsters and skills as the rows of a spreadsheet.

use std::path::Path;
use std::sync::Arc;

use super::cell::{self, Shape};
use super::{Data, Node, Section, Sheet, Table};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Result, Source};
use crate::limits::{Limits, MEGABYTE, exceeded};

/// The sections that a sheet can hold, each with the keys that only it has.
pub(crate) const SECTIONS: [(Section, &[&str]); 2] = [
    (Section::Monsters, &["max_hp", "speed_score", "moves", "effects", "strategy", "image"]),
    (Section::Skills, &["type", "strength", "usage_limit"]),
];
const SHARED_KEYS: [&str; 5] = [SECTION, "name", "extends", "description", "tags"];
/// The column that lets one sheet hold both sections.
pub(crate) const SECTION: &str = "section";
/// Roughly what an entry takes apart from its values: far more than its row does in the file.
const ROW_BYTES: usize = 2_048;

fn known_keys() -> Vec<&'static str> {
    [&SHARED_KEYS, SECTIONS[0].1, SECTIONS[1].1].concat()
}

/// What the column `key` holds. In a skill, a monster's key would be some script's param.
pub(crate) fn shape(section: Option<Section>, key: &str) -> Shape {
    match key {
        SECTION | "name" | "extends" | "description" | "type" => Shape::Text,
        "tags" => Shape::List,
        "moves" | "effects" if section != Some(Section::Skills) => Shape::List,
        _ => Shape::Any,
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
    let sheet = Sheet::open(source, &known_keys(), &["name"])?;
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
    for row in sheet.rows(|key, row| shape(section_of(row).ok(), key)) {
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
        if faults.len() >= Sheet::MOST_FAULTS {
            break;
        }
    }
    faults.or(documents)
}

/// What the file's name says that it holds, or else its columns.
fn usual_section(source: &Source, sheet: &Sheet) -> Option<Section> {
    let name = Path::new(&source.name).file_stem()?.to_string_lossy().to_lowercase();
    let named: Vec<_> = SECTIONS.iter().filter(|(section, _)| name.contains(section.noun())).collect();
    let by_columns = || SECTIONS.iter().find(|(_, keys)| keys.iter().any(|key| sheet.has(key)));
    if let [(section, _)] = named[..] { Some(*section) } else { by_columns().map(|(section, _)| *section) }
}

fn named_section(node: &Node) -> Result<Section> {
    let name = node.text()?.to_lowercase();
    let mut sections = SECTIONS.into_iter().map(|(section, _)| section);
    let found = sections.find(|section| name.strip_suffix('s').unwrap_or(&name) == section.noun());
    found.ok_or_else(|| node.expected("`monsters` or `skills`"))
}

fn document(section: Section, mut row: Table, place: &Place) -> Result<Table> {
    row.shift_remove(SECTION);
    let nameless = || Diagnostic::new(format!("this {} has no name", section.noun())).at(place);
    let name = row.shift_remove("name").ok_or_else(nameless)?;
    let entry = (name.text()?.to_owned(), Node::new(Data::Table(row), &name.place));
    Ok(Table::from([(section.to_string(), Node::new(Data::Table(Table::from([entry])), place))]))
}

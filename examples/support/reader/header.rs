//! The rows of a table that hold no numbers: the columns' names, and their units.

use super::quoted;

/// What a row of units may hold without brackets. Other words could be missing values.
const UNITS: &str = "m km cm mm um µm μm nm å angstrom in inch inches ft feet meter meters metre \
    metres px t mt ut µt μt nt g mg gauss mgauss count counts lsb raw";

/// The columns that hold x, y and z, if the cells name all three.
///
/// The names may differ in case and in a bracketed unit, and share any prefix or suffix, as in
/// `Mag X (uT)`. Bare names come before others, so `x y z nx ny nz` is not ambiguous.
pub fn axes(cells: &[String]) -> Result<Option<[usize; 3]>, String> {
    let names: Vec<_> = cells.iter().map(|cell| name(cell)).collect();
    let named =
        |wanted: String| (0..names.len()).filter(|&k| names[k] == wanted).collect::<Vec<_>>();
    let mut triples = Vec::new();
    for name in &names {
        for (at, _) in name.match_indices('x') {
            let columns =
                ["x", "y", "z"].map(|axis| named([&name[..at], axis, &name[at + 1..]].concat()));
            if columns.iter().all(|found| !found.is_empty()) {
                triples.push(columns);
            }
        }
    }
    if triples.iter().any(|[x, ..]| names[x[0]] == "x") {
        triples.retain(|[x, ..]| names[x[0]] == "x");
    }
    match &triples[..] {
        [] => Ok(None),
        [columns] if columns.iter().all(|found| found.len() == 1) => {
            let columns = columns.each_ref().map(|found| found[0]);
            check_units(&columns.map(|k| unit(&cells[k]))).map(|()| Some(columns))
        }
        _ => Err("more than one set of columns could be x, y and z; keep only one".into()),
    }
}

/// The column that holds the radius, which must have the unit of column `x`.
pub fn radius(cells: &[String], x: usize) -> Result<usize, String> {
    let is_radius = |k: &usize| {
        name(&cells[*k]).split([' ', '_']).any(|word| matches!(word, "r" | "radius" | "radii"))
    };
    match (0..cells.len()).filter(is_radius).collect::<Vec<_>>()[..] {
        [column] => check_units(&[unit(&cells[x]), unit(&cells[column])]).map(|()| column),
        _ => Err("just one column must be named r or radius".into()),
    }
}

/// Whether the cells are names, of any kind. A damaged row of numbers must not pass for them.
pub fn are_names(cells: &[String]) -> bool {
    let is_numeric = |cell: &String| {
        cell.parse::<f64>().is_ok()
            || cell.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_numeric)
    };
    !cells.iter().any(is_numeric) && cells.iter().any(|cell| cell != &cells[0])
}

/// Refuses names that are to be read in the order x, y, z, if one of them says otherwise.
pub fn check_order(cells: &[String]) -> Result<(), String> {
    for (column, cell) in cells.iter().enumerate() {
        let name = name(cell);
        let axis =
            ["x", "y", "z"].iter().position(|&axis| name.split([' ', '_']).any(|w| w == axis));
        if axis.is_some_and(|axis| axis != column) {
            return Err(format!("{} is out of order; name the columns x, y and z", quoted(cell)));
        }
    }
    Ok(())
}

/// Whether each cell is a unit, or the dash that stands for none.
pub fn are_units(cells: &[String]) -> bool {
    cells.iter().all(|cell| is_unit(cell) || cell == "-")
}

pub fn is_unit(cell: &str) -> bool {
    let is_bracketed = name(cell).is_empty() && cell.contains(char::is_alphabetic);
    is_bracketed || UNITS.split(' ').any(|unit| unit == cell.to_lowercase())
}

/// Refuses columns in different units. An empty unit goes with any.
pub fn check_units(units: &[&str]) -> Result<(), String> {
    let mut given = units.iter().filter(|unit| !matches!(**unit, "" | "-"));
    match given.next().and_then(|first| Some((first, given.find(|&other| other != first)?))) {
        Some((a, b)) => {
            Err(format!("the columns have different units, {} and {}", quoted(a), quoted(b)))
        }
        None => Ok(()),
    }
}

/// A column's name in lower case, without its bracketed unit.
fn name(cell: &str) -> String {
    cell[..cell.len() - unit(cell).len()].trim().to_lowercase()
}

fn unit(cell: &str) -> &str {
    cell.find(['(', '[']).map_or("", |at| &cell[at..])
}

//! Reads OBJ files and columns of numbers, for the examples, tests and benchmarks.
//!
//! Whatever is not understood is an error that names the file and the line.

#![allow(dead_code, reason = "each program uses a part")]

use std::path::Path;
use std::process::ExitCode;

/// The OBJ statements that hold no vertex position.
const OTHER_OBJ: &str = "f vt vn vp l p o g s mg mtllib usemtl maplib usemap cstype deg bmat step \
    curv curv2 surf parm trim hole scrv sp end con bevel c_interp d_interp lod shadow_obj \
    trace_obj ctech stech";

/// A text file, with its line ends and encoding made plain.
pub struct File {
    name: String,
    text: String,
}

impl File {
    pub fn open(path: impl AsRef<Path>) -> Result<Self, String> {
        let name = path.as_ref().display().to_string();
        let bytes = std::fs::read(path).map_err(|error| format!("{name}: {error}"))?;
        Ok(Self::new(&name, &bytes))
    }

    /// Bytes that are not text become U+FFFD, which only a comment or a header can hold.
    pub fn new(name: &str, bytes: &[u8]) -> Self {
        let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
            let (pairs, odd) = bytes.as_chunks();
            let units = pairs.iter().copied().map(unit).chain(odd.iter().map(|_| 0xfffd));
            String::from_utf16_lossy(&units.collect::<Vec<_>>())
        };
        let text = match bytes {
            [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
            [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
            [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
        };
        Self { name: name.to_owned(), text: text.replace("\r\n", "\n").replace('\r', "\n") }
    }

    /// The vertices of an OBJ file, or the rows of three-column text.
    pub fn points(&self) -> Result<Vec<[f64; 3]>, String> {
        if !self.lines().any(|(_, line)| line.split_whitespace().next() == Some("v")) {
            return self.rows();
        }
        self.collect("points", |line, points| {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                // A weight or a colour may follow the position.
                ["v", ref fields @ ..] if matches!(fields.len(), 3 | 4 | 6 | 7) => {
                    let numbers = numbers(fields)?;
                    points.push([numbers[0], numbers[1], numbers[2]]);
                }
                ["v", ref fields @ ..] => return Err(miscount(3, fields)),
                [word, ..] if OTHER_OBJ.split(' ').any(|known| known == word) => {}
                _ => return Err(format!("{} is not an OBJ statement", quoted(line))),
            }
            Ok(())
        })
    }

    /// The faces of an OBJ file, with polygons cut into fans.
    pub fn triangles(&self) -> Result<Vec<[[f64; 3]; 3]>, String> {
        let (points, mut seen) = (self.points()?, 0_usize);
        self.collect("faces", |line, triangles| {
            // Vertices count from 1, or backwards from the latest.
            let vertex = |corner: &str, seen: usize| {
                let index = corner.split('/').next().and_then(|n| n.parse::<isize>().ok());
                let index = index.and_then(|n| {
                    if n < 0 { seen.checked_add_signed(n) } else { n.unsigned_abs().checked_sub(1) }
                });
                index
                    .and_then(|i| points.get(i).copied())
                    .ok_or(format!("{} is not a vertex", quoted(corner)))
            };
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["v", ..] => seen += 1,
                ["f", first, ref rest @ ..] if rest.len() >= 2 => {
                    for pair in rest.windows(2) {
                        triangles.push([
                            vertex(first, seen)?,
                            vertex(pair[0], seen)?,
                            vertex(pair[1], seen)?,
                        ]);
                    }
                }
                ["f", ..] => return Err("a face needs three corners".into()),
                _ => {}
            }
            Ok(())
        })
    }

    /// Rows of `N` numbers between spaces, tabs, commas or semicolons, under at most one header.
    pub fn rows<const N: usize>(&self) -> Result<Vec<[f64; N]>, String> {
        let mut first = true;
        self.collect("points", |line, rows| {
            let fields = fields(line);
            if fields.is_empty() || (std::mem::take(&mut first) && is_header(&fields)?) {
                return Ok(());
            }
            rows.push(numbers(&fields)?.try_into().map_err(|_| miscount(N, &fields))?);
            Ok(())
        })
    }

    /// The numbered lines that hold anything, without their comments.
    fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        let lines = self.text.lines().map(|line| uncommented(line).trim());
        (1..)
            .zip(lines)
            .filter(|(_, l)| !(l.is_empty() || l.starts_with("//") || l.starts_with('%')))
    }

    /// Lets `parse` add each line's items, of which there must be some.
    fn collect<Item>(
        &self,
        what: &str,
        mut parse: impl FnMut(&str, &mut Vec<Item>) -> Result<(), String>,
    ) -> Result<Vec<Item>, String> {
        let mut items = Vec::new();
        for (number, line) in self.lines() {
            parse(line, &mut items).map_err(|why| format!("{}:{number}: {why}", self.name))?;
        }
        if items.is_empty() {
            let last = self.text.lines().count().max(1);
            return Err(format!("{}:{last}: the file ends with no {what}", self.name));
        }
        Ok(items)
    }
}

/// The file that a program was given, if any. It takes one at most, and no option.
pub fn sole_argument(usage: &str) -> Result<Option<File>, String> {
    match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [path] if !path.to_string_lossy().starts_with('-') => File::open(path).map(Some),
        _ => Err(format!("usage: {usage}")),
    }
}

/// Prints a program's error, if it had one, and gives its exit code.
pub fn report(outcome: Result<(), Box<dyn std::error::Error>>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

/// The line up to its `#` comment. A spreadsheet's `#N/A` or C's `1.#INF` is a bad number instead.
fn uncommented(line: &str) -> &str {
    let Some((data, rest)) = line.split_once('#') else { return line };
    let word = rest.split([' ', '\t', ',', ';']).next().unwrap_or("");
    let is_error = word == "N/A" || word.ends_with(['!', '?']) && word == word.to_uppercase();
    let stands_apart = data.is_empty() || data.ends_with(char::is_whitespace);
    if stands_apart && !is_error { data } else { line }
}

/// Splits a row at its one kind of separator, and drops quotes and empty cells at the end.
fn fields(line: &str) -> Vec<&str> {
    let cells: Vec<&str> = match [';', ','].into_iter().find(|&mark| line.contains(mark)) {
        Some(mark) => line.split(mark).map(str::trim).collect(),
        None => line.split_whitespace().collect(),
    };
    let used = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    cells.into_iter().take(used).map(|cell| cell.trim_matches('"')).collect()
}

/// Whether the fields are names. A damaged first row must not pass for them, and be lost.
fn is_header(fields: &[&str]) -> Result<bool, String> {
    let numeric = |field: &&str| {
        field.parse::<f64>().is_ok()
            || field.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_numeric)
    };
    if fields.iter().any(numeric) || fields.iter().all(|field| field == &fields[0]) {
        return Ok(false);
    }
    // Units may follow the names, in brackets.
    let names = fields.iter().filter_map(|field| field.split([' ', '(', '[', '_']).next());
    for (column, name) in names.filter(|name| !name.is_empty()).enumerate() {
        if ["x", "y", "z"]
            .iter()
            .position(|axis| name.eq_ignore_ascii_case(axis))
            .is_some_and(|axis| axis != column)
        {
            return Err(format!(
                "{name:?} heads column {}; the columns must be x, y, z",
                column + 1
            ));
        }
    }
    Ok(true)
}

fn numbers(fields: &[&str]) -> Result<Vec<f64>, String> {
    let number = |field: &&str| match field.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        Ok(_) => Err(format!("{} is not finite", quoted(field))),
        Err(_) => Err(format!(
            "{} is not a number; give OBJ, or rows of numbers like 1234.5 with one kind of separator",
            quoted(field)
        )),
    };
    fields.iter().map(number).collect()
}

fn miscount(expected: usize, fields: &[&str]) -> String {
    let advice = if fields.len() > expected { "; remove the other columns" } else { "" };
    format!("expected {expected} numbers, found {}{advice}", fields.len())
}

/// The start of `text`, safe to print.
fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}

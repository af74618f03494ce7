//! Tables of numbers, as people and spreadsheets save them.
//!
//! The table starts at the first line that is a header naming x, y and z, or a row of numbers.
//! That line also shows the separator. Titles may stand above such a header, and units below it.
//! Bare numbers may have one line of other names above them.

use super::{Fault, Line, comment, header, number, quoted, uncommented};

/// The separators, in the order in which they are tried. A space stands for any white space.
const SEPARATORS: &[u8] = b";|, \t";

/// A quote that is still open after this many more lines is a stray one.
const MAX_CELL_LINES: usize = 20;

/// Labels that mark a row as a summary of the others.
const SUMMARIES: [&str; 6] = ["total", "totals", "grand total", "sum", "mean", "average"];

/// How the rows of a table are laid out.
struct Layout<const N: usize> {
    separator: u8,
    /// The column of each number that is wanted.
    columns: [usize; N],
    /// The header's cells, if it names the axes.
    names: Option<Vec<String>>,
}

pub fn rows<const N: usize>(text: &str) -> Result<Vec<[f64; N]>, Fault> {
    let lines = lines(text);
    let (separators, lines) = match lines.first().and_then(|(_, line)| declared_separator(line)) {
        Some(declared) => (declared, &lines[1..]),
        None => (SEPARATORS, &lines[..]),
    };
    let (layout, body) = find_start::<N>(lines, separators)?;

    let (mut rows, mut numbers) = (Vec::new(), Vec::new());
    for &(line, text) in body.iter().filter(|(_, text)| !is_comment(text)) {
        let at_line = |cause| (line, cause);
        let Some(cells) = layout.select(text).map_err(at_line)? else { continue };
        if layout.names.is_some() && rows.is_empty() && header::are_units(&cells) {
            header::check_units(&cells.each_ref().map(String::as_str)).map_err(at_line)?;
            continue;
        }
        let mut row = [0.0; N];
        for (value, cell) in row.iter_mut().zip(cells) {
            *value = number::parse(&cell).map_err(at_line)?;
            numbers.push((line, cell));
        }
        rows.push(row);
    }
    number::check_marks(&numbers, layout.separator == b';').map(|()| rows)
}

/// The lines that hold anything. One whose last cell opens a quote runs on until that closes.
fn lines(text: &str) -> Vec<Line<'_>> {
    let (mut lines, mut number, mut rest) = (Vec::new(), 1, text);
    while !rest.is_empty() {
        let mut ends = rest.match_indices('\n').map(|(at, _)| at).chain([rest.len()]);
        let mut end = ends.next().unwrap_or(rest.len());
        let is_open = |end: usize| rest[..end].matches('"').count() % 2 == 1;
        let opens_a_cell =
            |(before, _): (&str, &str)| before.is_empty() || before.ends_with([',', ';', '\t']);
        if is_open(end)
            && !is_comment(&rest[..end])
            && rest[..end].rsplit_once('"').is_some_and(opens_a_cell)
        {
            end = ends.take(MAX_CELL_LINES).find(|&end| !is_open(end)).unwrap_or(end);
        }
        // A leading tab may follow an empty cell, so it stays.
        let line = rest[..end].trim_end().trim_start_matches(' ');
        if !line.chars().all(|c| c.is_whitespace() || ",;|\"".contains(c)) {
            lines.push((number, line));
        }
        number += 1 + rest[..end].matches('\n').count();
        rest = rest.get(end + 1..).unwrap_or("");
    }
    lines
}

/// The separator that a first line such as `sep=;` gives.
fn declared_separator(line: &str) -> Option<&[u8]> {
    match line.trim_matches('"').strip_prefix("sep=")?.as_bytes() {
        [] => Some(b"\t"),
        [separator, ..] => SEPARATORS.chunks(1).find(|known| known[0] == *separator),
    }
}

/// The table's layout, and the lines after its header.
fn find_start<'a, const N: usize>(
    lines: &'a [Line<'a>],
    separators: &[u8],
) -> Result<(Layout<N>, &'a [Line<'a>]), Fault> {
    let (mut above, mut unfitting_header) = (Vec::new(), None);
    for (at, &(line, text)) in lines.iter().enumerate() {
        // NumPy and CloudCompare write their header as the last comment before the numbers.
        let is_numbers = |text: &str| separators.iter().any(|&s| number_count(text, s).is_some());
        let is_last_comment = || lines.get(at + 1).is_some_and(|(_, next)| is_numbers(next));
        if is_comment(text) && !is_last_comment() {
            continue;
        }
        let names = comment(text.trim_start()).unwrap_or(text);
        // Tabs come before spaces here, since a name may hold a space.
        let in_order = separators
            .iter()
            .filter(|&&s| s != b' ')
            .chain(separators.iter().filter(|&&s| s == b' '));
        for &separator in in_order {
            let layout = Layout::named(names, separator).map_err(|cause| (line, cause))?;
            // A comment or a title may mention the axes too, but only a header fits the rows.
            let mut below = lines[at + 1..].iter().filter(|(_, text)| !is_comment(text)).take(3);
            let Some(layout) = layout else { continue };
            if below.any(|(_, row)| layout.select(row).is_ok())
                && !lines.get(at + 1).is_some_and(|(_, next)| layout.is_other_header(next))
            {
                return Ok((layout, &lines[at + 1..]));
            } else if !is_comment(text) {
                unfitting_header.get_or_insert((layout, &lines[at + 1..]));
            }
        }
        if is_comment(text) {
            continue;
        }
        if let Some(&separator) = separators.iter().find(|&&s| number_count(text, s) == Some(N)) {
            check_names(&above, separator)?;
            return Ok((Layout::bare(separator), &lines[at..]));
        }
        above.push((line, text));
    }
    // There is no table. Reading on from a header, or from what looks like data, will say why.
    if let Some(start) = unfitting_header {
        return Ok(start);
    }
    let first = above.iter().position(|(_, text)| !header::are_names(&cells(text, b' ')));
    let Some(&(line, text)) = above.get(first.unwrap_or(above.len() - above.len().min(1))) else {
        return Ok((Layout::bare(b' '), &[]));
    };
    let separator = separators.iter().find(|&&s| text.contains(char::from(s))).unwrap_or(&b' ');
    Ok((Layout::bare(*separator), &lines[lines.partition_point(|other| other.0 < line)..]))
}

/// Refuses what stands above bare numbers, unless it is one line of names.
fn check_names(above: &[Line<'_>], separator: u8) -> Result<(), Fault> {
    for (count, &(line, text)) in above.iter().enumerate() {
        let names = cells(text, separator);
        if count > 0 || !header::are_names(&names) {
            let cause = "is neither a full row of numbers nor above a header that names x, y and z";
            return Err((line, format!("{} {cause}", quoted(text))));
        }
        header::check_order(&names).map_err(|cause| (line, cause))?;
    }
    Ok(())
}

impl<const N: usize> Layout<N> {
    fn bare(separator: u8) -> Self {
        Self { separator, columns: std::array::from_fn(|k| k), names: None }
    }

    /// The layout under a header that names x, y and z. A fourth number is a radius.
    fn named(text: &str, separator: u8) -> Result<Option<Self>, String> {
        let names = cells(text, separator);
        let Some(axes) = header::axes(&names)? else { return Ok(None) };
        let radius = if N > 3 { header::radius(&names, axes[0])? } else { 0 };
        let columns = std::array::from_fn(|k| axes.get(k).copied().unwrap_or(radius));
        Ok(Some(Self { separator, columns, names: Some(names) }))
    }

    /// Whether the line is a header, and not a repeat of this one.
    fn is_other_header(&self, line: &str) -> bool {
        let other = Self::named(line, self.separator);
        other.is_ok_and(|other| other.is_some_and(|other| other.names != self.names))
    }

    /// The wanted cells of a row, or `None` if the row repeats the header.
    fn select(&self, row: &str) -> Result<Option<[String; N]>, String> {
        let width = self.names.as_ref().map_or(N, Vec::len);
        let needed = self.columns.iter().max().map_or(0, |last| last + 1);
        // Cells at the end may be empty. Between spaces, though, any cell could be the missing one.
        let least = if self.separator == b' ' { width } else { needed };
        let fits = |cells: &Vec<String>| (least..=width).contains(&cells.len());
        let mut found = cells(uncommented(row.trim_start_matches(' ')), self.separator);
        if !fits(&found) {
            found = Some(cells(row, self.separator)).filter(fits).unwrap_or(found);
        }
        if !fits(&found) {
            let is_wide = self.names.is_none() && found.len() > N;
            let advice = match (is_wide, N) {
                (false, _) => "",
                (true, 3) => "; add a header that names x, y and z",
                (true, _) => "; add a header that names x, y, z and r",
            };
            return Err(format!("expected {width} columns, found {}{advice}", found.len()));
        }
        let is_summary =
            |cell: &&String| SUMMARIES.contains(&cell.to_lowercase().trim_end_matches(':'));
        if let Some(label) =
            found.iter().find(is_summary).filter(|_| self.names.as_ref() != Some(&found))
        {
            return Err(format!("{} marks a summary, not a point; remove this row", quoted(label)));
        }
        let is_header = self.names.as_ref() == Some(&found);
        Ok((!is_header).then(|| self.columns.map(|k| std::mem::take(&mut found[k]))))
    }
}

/// How many cells the line has, if all are numbers.
fn number_count(line: &str, separator: u8) -> Option<usize> {
    let cells = cells(uncommented(line.trim_start()), separator);
    cells.iter().all(|cell| number::parse(cell).is_ok()).then_some(cells.len())
}

/// Whether the line is a comment. A row that starts with a spreadsheet's error, such as `#N/A` or
/// `#DIV/0!`, is not: the error is followed by nothing but numbers and other errors.
fn is_comment(line: &str) -> bool {
    let is_error = |word: &str| {
        let name = word.strip_prefix('#').unwrap_or("");
        name.starts_with(|c: char| c.is_uppercase() || c == '#') && name == name.to_uppercase()
    };
    let is_value = |word: &str| is_error(word) || number::parse(word).is_ok();
    let words = line.split([' ', '\t', ',', ';', '|']).filter(|word| !word.is_empty());
    let words: Vec<_> = words.collect();
    let is_damaged_row =
        words.len() >= 3 && is_error(words[0]) && words[1..].iter().take(2).all(|w| is_value(w));
    comment(line.trim_start()).is_some() && !is_damaged_row
}

/// The cells of a line, without quotes, and without the empty cells at its end.
fn cells(line: &str, separator: u8) -> Vec<String> {
    let line = if separator == b' ' { &line.replace(char::is_whitespace, " ") } else { line };
    let mut format = csv::ReaderBuilder::new();
    format.delimiter(separator).has_headers(false).buffer_capacity(line.len() + 1);
    let record = format.from_reader(line.as_bytes()).into_records().flatten().next();
    let mut cells: Vec<String> = Vec::new();
    for cell in record.iter().flatten().map(|cell| cell.trim().trim_matches('"')) {
        match cells.last_mut() {
            // Between spaces no cell is empty, and a bracketed unit belongs to the name before it.
            _ if separator == b' ' && cell.is_empty() => {}
            Some(name)
                if separator == b' ' && cell.starts_with(['(', '[']) && !header::is_unit(name) =>
            {
                *name += cell
            }
            _ => cells.push(cell.to_owned()),
        }
    }
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    cells
}

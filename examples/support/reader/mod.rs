//! Reads OBJ and STL files, and tables of numbers.
//!
//! Whatever is damaged or ambiguous is an error that names the file, the line and the cause.

mod header;
mod number;
mod obj;
mod stl;
mod table;

use std::path::Path;

use spherule::{Float, Triangle, Vec3};

/// The contents of a file, and its name for messages.
pub struct File {
    name: String,
    text: String,
    /// The bytes, if the name ends in `.stl`.
    stl: Option<Vec<u8>>,
}

/// Vertices, and faces that are indices into them.
pub type Indexed<T> = (Vec<[T; 3]>, Vec<[u32; 3]>);

/// A line's number, from 1, and its text without the white space around it.
type Line<'a> = (usize, &'a str);

/// The number of a line, and what is wrong with it.
type Fault = (usize, String);

impl File {
    pub fn open(path: impl AsRef<Path>) -> Result<Self, String> {
        let name = path.as_ref().display().to_string();
        let bytes = std::fs::read(path).map_err(|error| format!("{name}: {error}"))?;
        Ok(Self::new(&name, &bytes))
    }

    /// The bytes are UTF-8, unless a byte-order mark says UTF-16. Any that are not text become
    /// U+FFFD, which no number can hold.
    pub fn new(name: &str, bytes: &[u8]) -> Self {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let stl = name.to_ascii_lowercase().ends_with(".stl").then(|| bytes.to_vec());
        Self { name: printable(name), text: text.replace("\r\n", "\n").replace('\r', "\n"), stl }
    }

    /// The vertices of a mesh, or the x, y and z of each row of a table.
    pub fn points(&self) -> Result<Vec<[f64; 3]>, String> {
        if self.stl.is_some() {
            Ok(self.indexed()?.0)
        } else if obj::has_vertices(&self.text) {
            self.named("points", obj::vertices(&self.text))
        } else {
            self.rows()
        }
    }

    /// The vertices and faces of an OBJ or STL file, as a `Mesh` takes them. Polygons are cut into triangles.
    pub fn indexed<T: Float>(&self) -> Result<Indexed<T>, String> {
        let (points, faces) = if let Some(bytes) = &self.stl {
            stl::read(bytes, &self.text).map_err(|cause| format!("{}: {cause}", self.name))?
        } else {
            let points = self.points()?;
            let faces = self.named("faces", obj::triangles(&self.text, &points))?;
            (points, faces)
        };
        Ok((points.into_iter().map(|point| Vec3::from(point).cast().into()).collect(), faces))
    }

    /// [`indexed`](Self::indexed), as separate triangles.
    pub fn mesh<T: Float>(&self) -> Result<Vec<Triangle<T>>, String> {
        let (points, faces) = self.indexed()?;
        let corners = faces.iter().map(|face| face.map(|index| points[index as usize].into()));
        Ok(corners.map(|[a, b, c]| Triangle::new(a, b, c)).collect())
    }

    /// The rows of a table: x, y and z, and then a radius if `N` is 4.
    pub fn rows<const N: usize>(&self) -> Result<Vec<[f64; N]>, String> {
        self.named("points", table::rows(&self.text))
    }

    /// Puts the file's name in a fault, and makes it one if there are no items.
    fn named<I>(&self, what: &str, items: Result<Vec<I>, Fault>) -> Result<Vec<I>, String> {
        let (line, cause) = match items {
            Ok(items) if !items.is_empty() => return Ok(items),
            Ok(_) => (self.text.lines().count().max(1), format!("the file ends with no {what}")),
            Err(fault) => fault,
        };
        Err(format!("{}:{line}: {cause}", self.name))
    }
}

/// The text of a line that is all comment.
fn comment(line: &str) -> Option<&str> {
    ["#", "//", "%"].iter().find_map(|mark| line.strip_prefix(mark))
}

/// The line up to a `#` that follows white space. One that does not, as in `1.#INF`, is data.
fn uncommented(line: &str) -> &str {
    let mut marks = line.match_indices('#').map(|(at, _)| &line[..at]);
    marks.find(|before| before.ends_with(char::is_whitespace)).map_or(line, str::trim_end)
}

/// A name with each control character replaced, since neither a terminal nor an SVG file takes those as text.
pub fn printable(name: &str) -> String {
    name.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

/// The start of `text`, safe to print.
fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}

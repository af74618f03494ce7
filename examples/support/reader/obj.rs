//! The vertices and faces of a Wavefront OBJ file.

use spherule::Vec3;

use super::{Fault, comment, number, quoted, uncommented};

/// The statements that hold no vertex position.
const OTHERS: &str = "f vt vn vp l p o g s mg mtllib usemtl maplib usemap cstype deg bmat step \
    curv curv2 surf parm trim hole scrv sp end con bevel c_interp d_interp lod shadow_obj \
    trace_obj ctech stech";

pub fn has_vertices(text: &str) -> bool {
    text.lines().any(|line| line.split_whitespace().next() == Some("v"))
}

pub fn vertices(text: &str) -> Result<Vec<[f64; 3]>, Fault> {
    let mut points = Vec::new();
    for_each_statement(text, |keyword, fields| match keyword {
        // A weight or a colour may follow the position.
        "v" if matches!(fields.len(), 3 | 4 | 6 | 7) => {
            let numbers = fields.iter().map(|field| number::plain(field));
            let numbers = numbers.collect::<Result<Vec<_>, _>>()?;
            points.push([numbers[0], numbers[1], numbers[2]]);
            Ok(())
        }
        "v" => Err(format!("expected 3 numbers, found {}", fields.len())),
        _ if OTHERS.split(' ').any(|known| known == keyword) => Ok(()),
        _ => Err(format!("{} is not an OBJ statement", quoted(keyword))),
    })?;
    Ok(points)
}

pub fn triangles(text: &str, points: &[[f64; 3]]) -> Result<Vec<[u32; 3]>, Fault> {
    let (mut triangles, mut seen) = (Vec::new(), 0_usize);
    for_each_statement(text, |keyword, fields| {
        // Vertices count from 1, or backwards from the latest.
        let vertex = |corner: &&str| {
            let index = corner.split('/').next().and_then(|n| n.parse::<isize>().ok());
            let index = index.and_then(|n| {
                if n < 0 { seen.checked_add_signed(n) } else { n.unsigned_abs().checked_sub(1) }
            });
            let index =
                index.filter(|&index| index < points.len()).and_then(|index| index.try_into().ok());
            index.ok_or_else(|| format!("{} is not a vertex", quoted(corner)))
        };
        match keyword {
            "v" => seen += 1,
            "f" if fields.len() >= 3 => {
                let corners = fields.iter().map(vertex).collect::<Result<Vec<u32>, _>>()?;
                let polygon: Vec<_> = corners.iter().map(|&index| points[index as usize]).collect();
                triangles.extend(
                    triangulated(&polygon)?.iter().map(|triangle| triangle.map(|k| corners[k])),
                );
            }
            "f" => return Err("a face needs three corners".into()),
            "surf" => {
                return Err("a free-form surface cannot be read; export it as polygons".into());
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(triangles)
}

/// Cuts a polygon into triangles that are wound as it is: a fan if that does not fold over, and else by ear clipping.
fn triangulated(polygon: &[[f64; 3]]) -> Result<Vec<[usize; 3]>, String> {
    let normal_of = |corners: &[usize; 3]| {
        let [a, b, c] = corners.map(|k| Vec3::from(polygon[k]));
        (b - a).cross(c - a)
    };
    let fan: Vec<_> = (2..polygon.len()).map(|k| [0, k - 1, k]).collect();
    let normal: Vec3<f64> = fan.iter().map(normal_of).sum();
    let mut flat = Vec::new();
    if fan.iter().all(|triangle| normal_of(triangle).dot(normal) >= 0.0)
        || !earcut::utils3d::project3d_to_2d(polygon, polygon.len(), &mut flat)
    {
        return Ok(fan);
    }
    let mut corners = Vec::<usize>::new();
    earcut::Earcut::new().earcut(flat.iter().copied(), &[], &mut corners);
    if earcut::deviation(flat, &[], &corners) > 0.01 {
        return Err("the face's edges cross each other".into());
    }
    let wound = |&[a, b, c]: &[usize; 3]| {
        if normal_of(&[a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    Ok(corners.as_chunks().0.iter().map(wound).collect())
}

/// Shows `read` each statement's keyword and fields. A line that ends in `\` goes on in the next.
fn for_each_statement(
    text: &str,
    mut read: impl FnMut(&str, &[&str]) -> Result<(), String>,
) -> Result<(), Fault> {
    let lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| comment(line).is_none());
    let (mut words, mut unfinished) = (Vec::new(), None);
    for (number, line) in lines {
        let (line, first) = (uncommented(line), unfinished.take().unwrap_or(number));
        if !words.is_empty() && line.split_whitespace().next() == Some("v") {
            return Err((first, "this line ends in \\, but the next starts a vertex".into()));
        }
        words.extend(line.trim_end_matches('\\').split_whitespace());
        if line.ends_with('\\') {
            unfinished = Some(first);
        } else if let [keyword, fields @ ..] = &words[..] {
            read(keyword, fields).map_err(|cause| (first, cause))?;
            words.clear();
        }
    }
    unfinished.map_or(Ok(()), |line| Err((line, "the file ends in a continued line".into())))
}

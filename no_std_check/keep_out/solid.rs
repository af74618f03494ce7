//! Whether a mesh is fit for `Tree::encloses`, which would otherwise let a buried link pass.

use std::collections::HashMap;

use spherule::{Triangle, Vec3};

/// The bits of the coordinates of an edge's start, and of its end.
type Edge = [[u32; 3]; 2];

fn edges_of(face: &Triangle<f32>) -> [Edge; 3] {
    // Adding zero gives -0 the bits of 0.
    let [a, b, c] = [face.a, face.b, face.c].map(|v| v.to_array().map(|x| (x + 0.0).to_bits()));
    [[a, b], [b, c], [c, a]]
}

/// Checks that the mesh is made of closed parts that are all wound the same way.
///
/// A part that is inside out would cancel any other that it overlaps. A sealed cavity looks the same, so it is
/// refused too. A part that passes through itself is not noticed.
pub fn check(mesh: &[Triangle<f32>]) -> Result<(), String> {
    let is_proper = |&k: &usize| edges_of(&mesh[k]).iter().all(|[start, end]| start != end);
    let faces: Vec<usize> = (0..mesh.len()).filter(is_proper).collect();
    let mut face_at = HashMap::new();
    for &k in &faces {
        if let Some(other) = edges_of(&mesh[k]).iter().find_map(|&edge| face_at.insert(edge, k)) {
            return Err(format!("faces {other} and {k} run the same way along one edge"));
        }
    }

    // Walk over each part from its first face, and add up six times its signed volume, and twice its area.
    let (mut is_seen, mut volumes) = (vec![false; mesh.len()], Vec::new());
    for &first in &faces {
        if is_seen[first] {
            continue;
        }
        let (origin, mut waiting) = (mesh[first].a.cast(), vec![first]);
        let (mut volume, mut area) = (0.0_f64, 0.0_f64);
        while let Some(k) = waiting.pop() {
            if std::mem::replace(&mut is_seen[k], true) {
                continue;
            }
            let [a, b, c]: [Vec3<f64>; 3] = [mesh[k].a, mesh[k].b, mesh[k].c].map(Vec3::cast);
            let normal = (b - a).cross(c - a);
            volume += (a - origin).dot(normal);
            area += normal.length();
            for [start, end] in edges_of(&mesh[k]) {
                let next = face_at.get(&[end, start]);
                waiting.push(*next.ok_or_else(|| format!("face {k} is beside a hole"))?);
            }
        }
        // A sheet with two sides has no inside, and so no winding to compare. Volume over area estimates its thickness.
        let (thickness, width) = (volume.abs() / area, area.sqrt());
        if area == 0.0 || thickness <= width * f64::from(f32::EPSILON) {
            return Err(format!("the part with face {first} is flat"));
        }
        volumes.push((first, volume));
    }

    let &(first, volume) = volumes.first().ok_or("it has no faces")?;
    match volumes.iter().find(|(_, other)| volume * other < 0.0) {
        Some((k, _)) => {
            Err(format!("the parts with faces {first} and {k} are wound opposite ways"))
        }
        None => Ok(()),
    }
}

//! Turning each shell outwards, unless it is a cavity.

use alloc::vec;
use alloc::vec::Vec;

use num_traits::Float;

use super::caps::{Caps, Edge};
use super::shells::{Shell, Shells};
use super::{Geometry, Inside, sign_of};
use crate::math::scalar::{convert, int};
use crate::mesh::owned::Packed;
use crate::mesh::storage::Access;
use crate::mesh::winding::AxisRay;
use crate::{Error, Triangle, Vec3};

/// The final weights, or an error if the mesh is mostly a sheet.
pub(super) fn outwards<T: Float>(
    geometry: &Geometry<'_, T>,
    shells: &Shells<T>,
    caps: &Caps,
) -> Result<Inside<T>, Error> {
    let volumes = volumes(geometry, shells, caps);
    let mut is_closed = vec![true; volumes.len()];
    caps.boundary.iter().for_each(|edge| is_closed[edge.shell as usize] = false);

    // Each shell's weights are multiplied by its sign. That is `None` while its outside is not
    // known.
    let (mut signs, mut solid_area, mut sheet_area, mut majority) =
        (Vec::new(), T::zero(), shells.sheet_area, T::zero());
    for ((shell, &volume), &is_closed) in shells.shells.iter().zip(&volumes).zip(&is_closed) {
        // A shell that is no thicker than rounding is a sheet, unless it is open and faces the
        // outside, as one panel of a box does.
        let is_flat = (is_closed || !shell.is_exposed)
            && volume.abs() <= shell.area * (geometry.rounding / geometry.size) / int(2);
        let sign = match (is_flat, is_closed) {
            (true, _) => Some(0),
            (_, true) => Some(sign_of(volume)),
            _ => shell.is_exposed.then_some(1),
        };
        let area = if is_flat { &mut sheet_area } else { &mut solid_area };
        *area = *area + shell.area;
        majority = majority + shell.area * convert(sign.unwrap_or(0) * shell.as_given);
        signs.push(sign);
    }
    if solid_area <= sheet_area {
        return Err(Error::NoInside);
    }

    // A shell that is open and hidden is turned over only if most of the mesh was inside out.
    let settled = signs
        .iter()
        .zip(&shells.shells)
        .map(|(sign, shell)| sign.unwrap_or(shell.as_given * sign_of(majority)));
    let mut signs: Vec<i8> = settled.collect();
    let mut packed =
        Packed::new(caps.triangles.len(), |k| geometry.triangle(caps.triangles[k].corners));
    for shell in cavities(geometry, shells, caps, &packed, &signs, &is_closed) {
        signs[shell] = -signs[shell];
    }

    let sign = |shell: u32| signs[shell as usize];
    packed.weights = caps
        .triangles
        .iter()
        .map(|cap| if cap.is_over_opening { 0 } else { sign(cap.shell) })
        .collect();
    let turned =
        |&Edge { shell, from, to }: &Edge| if sign(shell) > 0 { [from, to] } else { [to, from] };
    Ok(Inside {
        weights: shells.of_face.iter().map(|&(shell, weight)| weight * sign(shell)).collect(),
        caps: packed,
        boundary: caps
            .boundary
            .iter()
            .map(|edge| turned(edge).map(|vertex| geometry.point(vertex)))
            .collect(),
    })
}

/// The signed volume of each shell, with all of its caps.
fn volumes<T: Float>(geometry: &Geometry<'_, T>, shells: &Shells<T>, caps: &Caps) -> Vec<T> {
    let faces = geometry
        .faces
        .iter()
        .zip(&shells.of_face)
        .map(|(&corners, &(shell, weight))| (corners, shell, weight));
    // Each shell is measured from a vertex of its own, so that a small one loses no digits.
    let (mut volumes, mut origins) =
        (vec![T::zero(); shells.shells.len()], vec![None; shells.shells.len()]);
    for (corners, shell, weight) in
        faces.chain(caps.triangles.iter().map(|cap| (cap.corners, cap.shell, 1)))
    {
        let origin = *origins[shell as usize].get_or_insert(corners[0]);
        let cone = geometry.step(origin, corners[0]).dot(geometry.vector_area(corners));
        volumes[shell as usize] = volumes[shell as usize] + cone * convert(weight);
    }
    volumes.into_iter().map(|volume| volume / int(3)).collect()
}

/// The closed shells that were given wholly buried in others that are wound the opposite way.
fn cavities<T: Float>(
    geometry: &Geometry<'_, T>,
    shells: &Shells<T>,
    caps: &Caps,
    packed: &Packed<T>,
    signs: &[i8],
    is_closed: &[bool],
) -> Vec<usize> {
    // 1 if a shell was given facing outwards, and -1 if inwards.
    let windings: Vec<_> =
        signs.iter().zip(&shells.shells).map(|(sign, shell)| sign * shell.as_given).collect();
    if !(windings.contains(&1) && windings.contains(&-1)) {
        return Vec::new();
    }
    let winding_of_others = |own: u32, point: Vec3<T>| {
        // A much smaller shell buries nothing, but may be a stray face that lies in this one's
        // surface.
        let least_area = shells.shells[own as usize].area / int(16);
        let as_given = |shell: u32| {
            let Shell { area, as_given, .. } = shells.shells[shell as usize];
            if shell != own && area > least_area { as_given } else { 0 }
        };
        let ray = AxisRay::out_of(&geometry.surface.bounds, point);
        ray.crossings(&geometry.surface.memory.faces(), &|face| {
            shells.of_face[face].1 * as_given(shells.of_face[face].0)
        }) + ray.crossings(&packed.faces(), &|cap| as_given(caps.triangles[cap].shell))
    };
    // A hundredth of a shell's area may seem exposed, since damage leaves slivers whose side is
    // unclear.
    let allowance = |(shell, &is_closed): (&Shell<T>, &bool)| {
        if is_closed { shell.area / int(100) } else { T::zero() }
    };
    let mut allowances: Vec<_> = shells.shells.iter().zip(is_closed).map(allowance).collect();
    for ((&corners, &(shell, weight)), &area) in
        geometry.faces.iter().zip(&shells.of_face).zip(&geometry.areas)
    {
        let allowance = &mut allowances[shell as usize];
        if weight != 0 && *allowance > T::zero() {
            let Triangle { a, b, c } = geometry.triangle(corners);
            // The points are just short of the vertices, which another shell may share.
            let is_buried = |vertex: Vec3<T>| {
                let point = vertex.lerp((a + b + c) / int::<T>(3), int::<T>(16).recip());
                winding_of_others(shell, point) * i32::from(windings[shell as usize]) < 0
            };
            if ![a, b, c].into_iter().all(is_buried) {
                *allowance = *allowance - area;
            }
        }
    }
    (0..allowances.len()).filter(|&shell| allowances[shell] > T::zero()).collect()
}

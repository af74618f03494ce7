//! A mesh as Rust source for its baked form.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt::Debug;

use num_traits::Float;

use super::Mesh;
use super::owned::{Packed, Store};
use crate::source::{slice, vector};
use crate::tree::{Node, nodes_for};
use crate::{Tree, Triangle};

/// Baking, with the feature `alloc`.
impl<T: Float + Debug> Mesh<T> {
    /// Rust source for this mesh as a [`Baked`](super::Baked): one constant expression, with every
    /// digit that its numbers need.
    #[doc(alias = "bake")]
    #[must_use]
    pub fn to_rust(&self) -> String {
        let Store { faces, caps, boundary } = &self.memory.store;
        let edges =
            boundary.iter().map(|&[from, to]| format!("[{}, {}]", vector(from), vector(to)));
        let (faces, caps, boundary) = (baked_faces(faces), baked_faces(caps), slice(edges));
        format!(
            "spherule::mesh::Baked {{\nfaces: {faces},\ncaps: {caps},\nboundary: {boundary},\n}}\n"
        )
    }
}

fn baked_faces<T: Float + Debug>(packed: &Packed<T>) -> String {
    let triangles = packed.triangles();
    // These are the spare nodes with which a tree is at its fastest.
    let mut room = alloc::vec![Node::default(); nodes_for(triangles.len()) * 5 / 4 + 64];
    // A mesh's triangles are finite and few enough, so the build cannot fail.
    let nodes = Tree::in_place(&triangles, &mut room).map_or(&[][..], |tree| tree.nodes());
    let triangle = |&Triangle { a, b, c }: &Triangle<T>| {
        format!("spherule::Triangle::new({}, {}, {})", vector(a), vector(b), vector(c))
    };
    format!(
        "spherule::mesh::BakedFaces {{\ntriangles: {},\nnodes: {},\nweights: &{:?},\n}}",
        slice(triangles.iter().map(triangle)),
        slice(nodes.iter().map(Node::to_string)),
        packed.weights
    )
}

//! The workload's checks of G7 and G8 pass on the host. Every other target must then give the same hash.

use no_std_check::{Input, ORDINARY, Scalar, World, keeps_guarantees};

fn check<T: Scalar>(round: u32) {
    let world = &mut World::<T>::new(round);
    let input = Input::new(round, world);
    assert_eq!(keeps_guarantees(&input, input.trees.baked.unwrap()), [true; 3], "round {round}");
    assert!(input.trees.mesh.unwrap().contains_point([T::zero(); 3].into()));
}

#[test]
fn a_baked_mesh_keeps_its_guarantees() {
    (0..ORDINARY).for_each(check::<f32>);
    (0..ORDINARY).for_each(check::<f64>);
}

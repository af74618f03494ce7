//! Real meshes against independent answers. `SPHERULE_DATA` names their folder.

use spherule::{Error, Mesh, Sphere};

use crate::common::*;

/// The meshes that are closed, at unit size.
fn closed_meshes() -> [Vec<spherule::Triangle<f64>>; 3] {
    ["spot.obj", "meshes/cow.obj", "meshes/homer.obj"]
        .map(|name| level::unit_sized::<f64>(&data(name).mesh().unwrap()))
}

#[test]
#[ignore = "needs SPHERULE_DATA"]
fn a_thousand_placed_meshes_answer_as_their_triangles_do() {
    nesting::assert_placed_copies_agree::<f32>(&closed_meshes()[..2], 1000, 1);
    nesting::assert_placed_copies_agree::<f64>(&closed_meshes(), 100, 2);
}

#[test]
#[ignore = "needs SPHERULE_DATA"]
fn closed_meshes_enclose_what_they_wind_around() {
    for mesh in closed_meshes() {
        solids::assert_inside_is_by_winding::<f32>(&mesh, 1500);
        solids::assert_inside_is_by_winding::<f64>(&mesh, 1500);
    }
}

#[test]
#[ignore = "needs SPHERULE_DATA"]
fn a_robot_is_covered_tightly() {
    let names = ["finger", "hand", "link0", "link1", "link3", "link5", "link6", "link7"];
    for (count, limit) in [(8, 0.195), (32, 0.10)] {
        let mut product = 1.0;
        for name in names {
            let file = data(&format!("robot/{name}.obj"));
            let mesh = file.mesh::<f32>().unwrap();
            let cover = Sphere::cover(&mesh, count).unwrap();
            assert!(cover.is_closed && covering::holds(&cover.spheres, &mesh), "{name}");
            let (sampled, margin) =
                (covering::sampled_margin(&cover.spheres, &mesh, true), cover.margin.wide());
            assert!(0.9 * margin < sampled && sampled <= margin, "{name}: {sampled} of {margin}");
            covering::assert_fills(&cover.spheres, &mesh);
            product *= margin / Sphere::minimum_enclosing(&file.points().unwrap()).unwrap().radius;
        }
        assert!(product.powf(1.0 / 8.0) <= limit);
    }
}

/// Each row of a table has a point, whether it is inside, and its signed distance.
fn assert_solids_are_right<T: Real>() {
    let tables = std::fs::read_dir(data_path("solids")).unwrap().map(|entry| entry.unwrap().path());
    let tables: Vec<_> = tables.filter(|path| path.extension().unwrap() == "tsv").collect();
    assert_eq!(tables.len(), 10);
    for table in tables {
        let (vertices, faces) =
            reader::File::open(table.with_extension("obj")).unwrap().indexed::<T>().unwrap();
        let mesh = Mesh::solid(&vertices, &faces).unwrap();
        let size = magnitude(Sphere::from_points(&vertices).to_aabb().max);
        let text = std::fs::read_to_string(&table).unwrap();
        let rows = text
            .lines()
            .filter_map(|line| line.split('\t').map(|cell| cell.parse().ok()).collect());
        let rows: Vec<Vec<f64>> = rows.collect();
        assert_eq!(rows.len(), 300);
        for row in rows {
            let point = v(row[0], row[1], row[2]);
            assert_eq!(mesh.contains_point(point), row[3] == 1.0, "{table:?}: {row:?}");
            assert_near(mesh.signed_distance(point), row[4], 2e-6 * size);
        }
    }
}

#[test]
#[ignore = "needs SPHERULE_DATA"]
fn damaged_solids_know_their_insides() {
    assert_solids_are_right::<f32>();
    assert_solids_are_right::<f64>();
}

#[test]
#[ignore = "needs SPHERULE_DATA"]
fn a_terrain_is_not_a_solid() {
    let (vertices, faces) = data("levels/undulating.obj").indexed::<f32>().unwrap();
    assert_eq!(Mesh::solid(&vertices, &faces).unwrap_err(), Error::NoInside);
}

#[test]
#[ignore = "needs SPHERULE_DATA"]
fn a_pinhole_costs_a_cover_nothing() {
    let mesh = data("solids/pinhole-box.obj").mesh::<f32>().unwrap();
    let cover = Sphere::cover(&mesh, 32).unwrap();
    assert!(cover.is_closed && cover.margin < 5.6, "{}", cover.margin);
    covering::assert_fills(&cover.spheres, &mesh);
}

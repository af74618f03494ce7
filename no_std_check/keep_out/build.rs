//! The work that is done once, on the host: it covers each link with spheres, and bakes the fixture.

#[allow(dead_code, reason = "only meshes are read")]
#[path = "../../examples/support/reader/mod.rs"]
mod reader;

use std::env::var;
use std::error::Error;
use std::fs::write;
use std::path::Path;

use spherule::{Mesh, Sphere, Triangle, Vec3};

/// Each link's OBJ or STL file, from the base to the tool, and how many spheres it gets. A link is in its own frame.
const LINKS: [(&str, usize); 7] = [
    ("meshes/base.obj", 4),
    ("meshes/upper_arm.obj", 12),
    ("meshes/forearm.obj", 12),
    ("meshes/wrist.obj", 6),
    ("meshes/wrist.obj", 6),
    ("meshes/wrist.obj", 6),
    ("meshes/tool.obj", 10),
];

/// The fixture's file, in the cell's frame.
const FIXTURE: &str = "meshes/fixture.obj";

type Faces = Vec<[u32; 3]>;

/// The files' unit of length, in metres. CAD programs mostly write millimetres, for which this is 0.001.
const UNIT: f32 = 1.0;

fn read(path: &str) -> Result<(Vec<Vec3<f32>>, Faces), String> {
    println!("cargo::rerun-if-changed={path}");
    let (vertices, faces) = reader::File::open(path)?.indexed::<f32>()?;
    Ok((vertices.into_iter().map(|vertex| Vec3::from(vertex) * UNIT).collect(), faces))
}

fn main() -> Result<(), Box<dyn Error>> {
    let out = Path::new(&var("OUT_DIR")?).to_owned();
    let mut links = Vec::new();
    for (path, count) in LINKS {
        let (vertices, faces) = read(path)?;
        let corners = faces.iter().map(|face| face.map(|index| vertices[index as usize]));
        let triangles: Vec<_> = corners.map(|[a, b, c]| Triangle::new(a, b, c)).collect();
        let cover = Sphere::cover(&triangles, count).map_err(|error| format!("{path}: {error}"))?;
        if !cover.is_closed {
            return Err(format!("{path} has no inside, so spheres would not fill it").into());
        }
        eprintln!("{path}: its spheres stick out by {}", cover.margin); // `cargo build -vv` shows this.
        links.push(cover.to_rust());
    }
    write(out.join("links.rs"), ["&[", &links.join(","), "]"].concat())?;

    let (vertices, faces) = read(FIXTURE)?;
    let fixture =
        Mesh::<f32>::solid(&vertices, &faces).map_err(|error| format!("{FIXTURE}: {error}"))?;
    write(out.join("fixture.rs"), fixture.to_rust())?;

    println!("cargo::rustc-link-search={}", var("CARGO_MANIFEST_DIR")?);
    println!("cargo::rustc-link-arg=-Tlink.x\ncargo::rerun-if-changed=memory.x");
    Ok(())
}

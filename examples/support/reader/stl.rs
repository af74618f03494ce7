//! The triangles of an STL file, in text or binary form.

use super::Indexed;

/// Reads the file, which has these `bytes`, and this `text` if they are taken as text.
pub fn read(bytes: &[u8], text: &str) -> Result<Indexed<f64>, String> {
    // The library does not check the count of faces, and so would take a file that was cut short.
    let (bytes, stated) = if text.contains("endfacet") {
        (text.as_bytes(), text.matches("endfacet").count())
    } else {
        let count =
            bytes.get(80..).and_then(<[u8]>::first_chunk).ok_or("the file is too short for STL")?;
        (bytes, u32::from_le_bytes(*count) as usize)
    };
    let scene = mesh_loader::stl::from_slice(bytes).map_err(|error| error.to_string())?;
    let mesh = mesh_loader::Mesh::merge(scene.meshes);
    if mesh.faces.len() != stated || stated == 0 {
        Err(format!("the file states {stated} faces, and has {}", mesh.faces.len()))
    } else if let Some(vertex) =
        mesh.vertices.iter().position(|vertex| !vertex.iter().all(|x| x.is_finite()))
    {
        Err(format!("face {} has a vertex that is not finite", vertex / 3 + 1))
    } else {
        Ok((mesh.vertices.iter().map(|vertex| vertex.map(f64::from)).collect(), mesh.faces))
    }
}

//! The triangles of an STL file, in text or binary form. The format has single precision.

use super::Indexed;

/// Reads the file, which has these `bytes`, and this `text` if they are taken as text.
pub fn read(bytes: &[u8], text: &str) -> Result<Indexed<f64>, String> {
    // The library needs lower-case ASCII and a space after `solid`, and takes any header that starts with `solid` for text. It does not check
    // the count of faces, and so would take a file that was cut short.
    let text = text.to_ascii_lowercase().replace(|c: char| !c.is_ascii(), "_");
    let text = text.replace("solid\n", "solid \n") + " \n";
    let (bytes, stated) = if text.contains("endfacet") {
        (text.as_bytes().to_vec(), text.matches("endfacet").count())
    } else {
        let (count, faces) = bytes
            .get(80..)
            .and_then(<[u8]>::split_first_chunk)
            .ok_or("the file is too short for STL")?;
        let whole_faces = faces.as_chunks::<50>().0.as_flattened();
        ([&[0; 80], &count[..], whole_faces].concat(), u32::from_le_bytes(*count) as usize)
    };
    let scene = mesh_loader::stl::from_slice(&bytes).map_err(|error| error.to_string())?;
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

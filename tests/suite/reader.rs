//! The examples' file reader takes text as people save it, and names the line of anything else.

use crate::common::reader::File;

#[test]
fn saved_forms_give_the_same_points() {
    let plain = "1 2.5 3\n-4 5 6e1\n";
    let utf16: Vec<u8> =
        "\u{feff}".encode_utf16().chain(plain.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let forms = [
        plain,
        "\u{feff}x,y,z\r\n1,2.5,3\r\n\r\n,,\r\n-4, 5, 6e1",
        "# scan\nX (m);Y (m);Z (m)\n1;2.5;3;\n// second\n-4;5;+60 # last\n",
        "\"east\"\t\"north\"\t\"up\"\r\"1\"\t2.5\t3\r  -4\t5\t60\r",
        "z,y,x\n3,2.5,1\n60,5,-4\n",
        "Scan 7 of x, y and z\nid,Z (m),note,X (m),Y (m)\n1,3,\"a, #2\",1,2.5\n2,60,,-4,5\n",
        "Survey, 2020\n\nt\tMag X\tMag Y\tMag Z\ns\tuT\tuT\tuT\n0\t1\t2,5\t3\n\t-4\t5\t60\n",
        "X (m) Y (m) Z (m) nx ny nz\n1 2.5 3 0 0 1\n-4 5 60 0 0 1\n",
        "x y z\n[mm] [mm] [mm]\n1 2.5 3\nx y z\n-4 5 60\n",
        "note,x,y,z\n\"two\nlines\",1,2.5,3\n5\" pipe,-4,5,60\n",
        "# y x z\n2.5 1 3\n5 -4 60\n",
        "sep=;\n1;2,5;3\n\u{2212}4;5;60\n",
        "1\t2,500\t3\n-4\t5,0\t60\n",
        "#!/usr/bin/env plot\n#WOW!\n1 2.5 3 #WOW!\n#!\n#7 8 9\n-4 5 60\n",
        "#WOW! C:\\\nv 1 \\\n2.5 \\\r\n 3\nv -4 5 60\n",
        "mtllib a.mtl\no thing\nv 1 2.5 3 0.1 0.2 0.3\nvn 0 0 1\nv\t-4 5 60 1\nf 1 2 2\n",
    ];
    for bytes in forms.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        assert_eq!(
            File::new("f", bytes).points(),
            Ok(vec![[1.0, 2.5, 3.0], [-4.0, 5.0, 60.0]]),
            "{}",
            bytes.escape_ascii()
        );
    }
}

#[test]
fn anything_else_names_its_line() {
    for (text, line) in [
        ("", 1),
        ("x y z\n", 1),
        ("1 2\n", 1),
        ("1 2 3\n1 2 3 4\n", 2),
        ("1,5;2,5;3,5\n1.5;2;3\n", 2),
        ("1\t2\t3\n1,234\t2\t3\n", 2),
        ("1,5 2,5\n", 1),
        ("1,,3\n", 1),
        ("1O 2O 3O\n1 2 3\n", 1),
        ("NA NA NA\n1 2 3\n", 1),
        ("y,x,height\n1,2,3\n", 1),
        ("ax,ay,az,mx,my,mz\n1,2,3,4,5,6\n", 1),
        ("x (m),y (m),z (mm)\n1,2,3\n", 1),
        ("x,y,z\nNA,NA,NA\n1,2,3\n", 2),
        ("x,y,z\n1,2,3\nm,m,m\n", 3),
        ("id x y z\n1 2 3 4\n2 3 4\n", 3),
        ("x,y,z\n1,2,3\n1,5,2,5,3,5\n", 3),
        ("id,x,y,z\n1,1,2,3\nTotal,1,2,3\n", 3),
        ("1;2;3\n#WERT!;2;3\n", 2),
        ("v 1 2 3\ng a\\\nv 4 5 6\n", 2),
        ("v 1 2 3\nv 1 \\\n", 2),
        ("1 2 3\nx y z\n", 2),
        ("1 2 3\n\n1 nan 3\n", 3),
        ("1 2 1e999\n", 1),
        ("1,2,3\n#DIV/0!,2,3\n", 2),
        ("1 2 3\n#N/A 2 3\n", 2),
        ("1 2 1.#INF\n", 1),
        ("v 1 2 3\nv 1 2\n", 2),
        ("v 1 2 3\n4 5 6\n", 2),
    ] {
        let message = File::new("f", text.as_bytes()).points().unwrap_err();
        assert!(message.starts_with(&format!("f:{line}: ")), "{text:?} gave {message}");
    }
}

#[test]
fn faces_become_triangles() {
    let read = |faces: &str| {
        let file =
            File::new("f", format!("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n{faces}").as_bytes());
        file.indexed::<f64>().map(|(_, faces)| faces)
    };
    assert_eq!(read("f 1/1 2//1 -2 -1"), Ok(vec![[0, 1, 2], [0, 2, 3]]));
    for faces in
        ["f 1 2", "f 0 1 2", "f 1 2 5", "f 1 2 -5", "f 1 2 x", "surf 0 1 0 1 1 2 3 4\nf 1 2 3"]
    {
        assert!(read(faces).unwrap_err().starts_with("f:5: "), "{faces}");
    }
}

#[test]
fn a_concave_face_keeps_its_area_and_its_winding() {
    let mut outline = [[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]];
    for turn in 0..16 {
        if turn == 8 {
            outline.reverse();
        }
        outline.rotate_left(1);
        let vertices = outline.map(|[x, y]| format!("v {x} 5 {y}\n")).concat();
        let faces = File::new("f", format!("{vertices}f 1 2 3 4 5 6 7 8").as_bytes())
            .mesh::<f64>()
            .unwrap();
        let areas = faces
            .iter()
            .map(|t| (t.b - t.a).cross(t.c - t.a).y * if turn < 8 { -0.5 } else { 0.5 });
        assert!(areas.clone().all(|area| area >= 0.0));
        assert_eq!(areas.sum::<f64>(), 7.0);
    }
}

#[test]
fn stl_is_read_whole_or_refused() {
    let facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2.5 0\nendloop\nendfacet\n";
    let text = format!("solid a\n{facet}endsolid a\nsolid b\n{facet}endsolid b\n");
    // CAD programs start a binary file with the word that marks a text one.
    let mut binary = format!("{:80}", "solid part").into_bytes();
    binary.extend(2_u32.to_le_bytes());
    for _ in 0..2 {
        binary.extend(
            [0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 5, 0]
                .into_iter()
                .flat_map(|n: u8| (f32::from(n) / 2.0).to_le_bytes()),
        );
        binary.extend([0, 0]);
    }
    let read = |bytes: &[u8]| File::new("link.STL", bytes).mesh::<f32>();
    let face =
        spherule::Triangle::new([0.0; 3].into(), [1.0, 0.0, 0.0].into(), [0.0, 2.5, 0.0].into());
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let (shouted, named) = (text.to_uppercase(), text.replace("solid a", "solid Träger"));
    let nameless = format!("solid\n{facet}{facet}endsolid");
    let padded = [b"solid part\n", &binary[11..], b"\0\0"].concat();
    let texts = [&text, &windows, &shouted, &named, &nameless].map(String::as_bytes);
    for bytes in texts.into_iter().chain([&binary[..], &padded]) {
        assert_eq!(read(bytes), Ok(vec![face; 2]));
    }
    for bytes in [&text.as_bytes()[..text.len() - 30], &binary[..134], &binary[..150], b""] {
        assert!(read(bytes).unwrap_err().starts_with("link.STL: "));
    }
}

#[test]
fn a_name_loses_its_control_characters() {
    assert_eq!(crate::common::reader::printable("a\u{1}\u{1b}<b>"), "a\u{fffd}\u{fffd}<b>");
}

#[test]
fn a_radius_is_found_by_its_name() {
    let read = |text: &str| File::new("atoms", text.as_bytes()).rows::<4>();
    for text in ["1 2 3 4", ",x,y,z,r\n0,1,2,3,4", "element Radius x y z\nC 4 1 2 3"] {
        assert_eq!(read(text), Ok(vec![[1.0, 2.0, 3.0, 4.0]]));
    }
    for header in ["x,y,z,diameter", ",x,y,z", "id,x,y,z", "x (nm),y (nm),z (nm),r (angstrom)"] {
        let error = read(&format!("{header}\n1,2,3,4")).unwrap_err();
        assert!(error.starts_with("atoms:1: "), "{error}");
    }
}

//! Embree 3's single rays, through its C interface. It is loaded at run time, where it is installed.

use std::ffi::{c_char, c_void};
use std::ptr::null;

use libloading::Library;
use spherule::{Ray, Triangle};

type Handle = *mut c_void;

/// `RTCIntersectContext`, for a library that is built with one level of instances, as Debian's is.
#[repr(C)]
struct Context {
    flags: u32,
    filter: *const c_void,
    instance: u32,
}

/// `RTCRayHit`.
#[derive(Default)]
#[repr(C, align(16))]
struct RayHit {
    origin: [f32; 3],
    near: f32,
    direction: [f32; 3],
    time: f32,
    far: f32,
    mask: u32,
    id_and_flags: [u32; 2],
    normal_and_place: [f32; 5],
    primitive: u32,
    geometry: u32,
    instance: u32,
}

/// A scene of triangles, at Embree's default quality. It lives until the program ends.
pub struct Embree {
    scene: Handle,
    intersect: unsafe extern "C" fn(Handle, *mut Context, *mut RayHit),
    occluded: unsafe extern "C" fn(Handle, *mut Context, *mut RayHit),
}

impl Embree {
    /// The scene, or `None` if the library is not installed.
    pub fn new(faces: &[Triangle<f32>]) -> Option<Self> {
        const TRIANGLES: u32 = 0;
        const INDEX_BUFFER: u32 = 0;
        const VERTEX_BUFFER: u32 = 1;
        const UINT3: u32 = 0x5003;
        const FLOAT3: u32 = 0x9003;

        // SAFETY: the signatures are those of `embree3/rtcore.h`, and each buffer is written only up to
        // the length that was asked for. A `Triangle<f32>` is three vertices of three floats.
        unsafe {
            let library = Box::leak(Box::new(Library::new("libembree3.so.3").ok()?));
            macro_rules! call {
                ($name:literal ($($argument:expr => $Type:ty),*) $(-> $Result:ty)?) => {
                    library.get::<unsafe extern "C" fn($($Type),*) $(-> $Result)?>($name).ok()?($($argument),*)
                };
            }
            let device = call!(b"rtcNewDevice"(c"threads=1".as_ptr() => *const c_char) -> Handle);
            let scene = call!(b"rtcNewScene"(device => Handle) -> Handle);
            let mesh = call!(b"rtcNewGeometry"(device => Handle, TRIANGLES => u32) -> Handle);
            let buffer = |kind: u32, format: u32, count: usize| {
                Some(call!(b"rtcSetNewGeometryBuffer"(
                    mesh => Handle, kind => u32, 0 => u32, format => u32, 12 => usize, count => usize
                ) -> Handle))
            };
            let vertices = buffer(VERTEX_BUFFER, FLOAT3, 3 * faces.len())?;
            vertices.cast::<Triangle<f32>>().copy_from(faces.as_ptr(), faces.len());
            let indices = buffer(INDEX_BUFFER, UINT3, faces.len())?.cast::<u32>();
            (0..3 * faces.len()).for_each(|k| indices.add(k).write(k as u32));
            call!(b"rtcCommitGeometry"(mesh => Handle));
            call!(b"rtcAttachGeometry"(scene => Handle, mesh => Handle) -> u32);
            call!(b"rtcCommitScene"(scene => Handle));
            let (intersect, occluded) =
                (*library.get(b"rtcIntersect1").ok()?, *library.get(b"rtcOccluded1").ok()?);
            Some(Self { scene, intersect, occluded })
        }
    }

    /// Whether anything is hit by `far`.
    pub fn is_occluded(&self, ray: &Ray<f32>, far: f32) -> bool {
        let mut context = Context { flags: 0, filter: null(), instance: u32::MAX };
        let (origin, direction) = (ray.origin.into(), ray.direction.into());
        let mut ray = RayHit { origin, direction, far, mask: u32::MAX, ..RayHit::default() };
        // SAFETY: the scene is committed, and an `RTCRayHit` starts with the `RTCRay` that this takes.
        unsafe { (self.occluded)(self.scene, &mut context, &mut ray) };
        ray.far < 0.0
    }

    /// The time of the first hit.
    pub fn cast_ray(&self, ray: &Ray<f32>) -> Option<f32> {
        let mut context = Context { flags: 0, filter: null(), instance: u32::MAX };
        let mut hit = RayHit {
            origin: ray.origin.into(),
            direction: ray.direction.into(),
            far: f32::INFINITY,
            mask: u32::MAX,
            geometry: u32::MAX,
            ..RayHit::default()
        };
        // SAFETY: the scene is committed, and the two structs are laid out as the header says.
        unsafe { (self.intersect)(self.scene, &mut context, &mut hit) };
        (hit.geometry != u32::MAX).then_some(hit.far)
    }
}

//! Where a group or a node stands.

use std::array;

use serde::{Deserialize, Serialize};

/// A rotation, as `[x, y, z, w]`.
type Quaternion = [f32; 4];

/// Where a group or a node stands, on Unity's axes: X right, Y up, Z forward.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    /// X, Y and Z in world space.
    pub position: [f32; 3],
    /// Degrees about X, Y and Z in world space. Z is applied first, then X, then Y.
    #[doc(alias = "eulerAngles")]
    pub rotation: [f32; 3],
    /// Along X, Y and Z, relative to the parent.
    #[doc(alias = "localScale")]
    pub scale: [f32; 3],
}

impl Default for Transform {
    fn default() -> Self {
        Self {
            position: [0.0; 3],
            rotation: [0.0; 3],
            scale: [1.0; 3],
        }
    }
}

impl Transform {
    /// The rotation in world space as a quaternion, `[x, y, z, w]`.
    pub fn quaternion(&self) -> [f32; 4] {
        let [about_x, about_y, about_z] =
            array::from_fn(|axis| turn_about(axis, self.rotation[axis]));
        multiply(multiply(about_y, about_x), about_z)
    }

    /// The position and quaternion that put this in its place as a child of `parent`.
    ///
    /// For engines in which a child's transform is relative. `scale` is relative already.
    ///
    /// ```
    /// use sortie_bundle::scene::Transform;
    ///
    /// let parent = Transform { position: [10.0, 0.0, 0.0], ..Transform::default() };
    /// let child = Transform { position: [12.0, 0.0, 0.0], ..Transform::default() };
    /// assert_eq!(child.relative_to(&parent).0, [2.0, 0.0, 0.0]);
    /// ```
    #[doc(alias = "localPosition", alias = "localRotation")]
    pub fn relative_to(&self, parent: &Self) -> ([f32; 3], [f32; 4]) {
        let undo_parent = inverse(parent.quaternion());
        let world_offset = array::from_fn(|axis| self.position[axis] - parent.position[axis]);
        let offset = rotate(world_offset, undo_parent);
        let position = array::from_fn(|axis| {
            let scale = parent.scale[axis];
            // A parent with no size on this axis flattens it: every value gives the same place.
            if scale == 0.0 {
                0.0
            } else {
                offset[axis] / scale
            }
        });
        let rotation = multiply(undo_parent, self.quaternion());
        (position, rotation)
    }
}

/// The rotation by `degrees` about one axis: 0 for X, 1 for Y or 2 for Z.
fn turn_about(axis: usize, degrees: f32) -> Quaternion {
    let half_angle = degrees.to_radians() / 2.0;
    let (sin, cos) = half_angle.sin_cos();
    let mut turn = [0.0, 0.0, 0.0, cos];
    turn[axis] = sin;
    turn
}

fn inverse([x, y, z, w]: Quaternion) -> Quaternion {
    [-x, -y, -z, w]
}

fn rotate([x, y, z]: [f32; 3], rotation: Quaternion) -> [f32; 3] {
    let point = [x, y, z, 0.0];
    let [rotated @ .., _] = multiply(multiply(rotation, point), inverse(rotation));
    rotated
}

/// The rotation that does the second one, and then the first.
fn multiply([ax, ay, az, aw]: Quaternion, [bx, by, bz, bw]: Quaternion) -> Quaternion {
    [
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    ]
}

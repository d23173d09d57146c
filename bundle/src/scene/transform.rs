//! Where a group or a node stands.

use std::array;

use serde::{Deserialize, Serialize};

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
        let [x, y, z] = array::from_fn(|axis| {
            let mut turn = [0.0; 4];
            (turn[axis], turn[3]) = (self.rotation[axis].to_radians() / 2.0).sin_cos();
            turn
        });
        multiply(multiply(y, x), z)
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
        let turn @ [x, y, z, w] = parent.quaternion();
        let back = [-x, -y, -z, w];
        let [x, y, z] = array::from_fn(|axis| self.position[axis] - parent.position[axis]);
        let offset = multiply(multiply(back, [x, y, z, 0.0]), turn);
        let position = array::from_fn(|axis| match parent.scale[axis] {
            // The parent flattens this axis: every value gives the same place.
            0.0 => 0.0,
            scale => offset[axis] / scale,
        });
        (position, multiply(back, self.quaternion()))
    }
}

fn multiply([ax, ay, az, aw]: [f32; 4], [bx, by, bz, bw]: [f32; 4]) -> [f32; 4] {
    [
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    ]
}

//! The problems that the judge knows. Each is one [`Descriptor`], and nothing outside this folder
//! asks which problem it has.

mod custom;
mod descriptor;
mod knights;
pub(crate) mod trees;

pub use descriptor::Descriptor;
pub(crate) use descriptor::Rules;

use crate::run::Problem;

impl Problem {
    /// Whether the setting with this key applies to it.
    pub fn heeds(self, key: &str) -> bool {
        let owns = |problem: Self| problem.descriptor().own_keys.split(' ').any(|it| it == key);
        owns(self) || ![Self::Knights, Self::Trees, Self::Custom].into_iter().any(owns)
    }

    /// All that the judge knows of it.
    pub fn descriptor(self) -> &'static Descriptor {
        match self {
            Self::Knights => &knights::DESCRIPTOR,
            Self::Trees => &trees::DESCRIPTOR,
            Self::Custom => &custom::DESCRIPTOR,
        }
    }
}

//! A neural network with a policy head and a value head.
//!
//! Its design and its weights are plain data, which every build can read and describe. Running it
//! takes burn, and so the `policy` feature.

mod backend;
mod design;
#[cfg(feature = "policy")]
mod encoding;
#[cfg(feature = "policy")]
mod layers;
#[cfg(feature = "policy")]
mod network;
#[cfg(feature = "policy")]
mod outputs;
#[cfg(feature = "policy")]
mod play;
#[cfg(feature = "policy")]
mod sparse;
mod weights;

pub use backend::{Backend, DeviceError};
pub use design::{Design, Head};
#[cfg(feature = "policy")]
pub use layers::{numbers, tensor};
#[cfg(feature = "policy")]
pub use network::{Network, Question};
#[cfg(feature = "policy")]
pub use outputs::{Opinion, Outputs};
#[cfg(feature = "policy")]
pub(crate) use play::agent;
pub use weights::Weights;

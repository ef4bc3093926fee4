//! A neural network with a policy head and a value head.
//!
//! Its design and its weights are plain data, which every build can read and describe. Running it
//! takes burn, and so the `policy` feature.

mod design;
#[cfg(feature = "policy")]
mod encoding;
#[cfg(feature = "policy")]
mod network;
#[cfg(feature = "policy")]
mod play;
mod weights;

pub use design::{Design, Head};
#[cfg(feature = "policy")]
pub use network::{Network, Opinion, Outputs, numbers, tensor};
#[cfg(feature = "policy")]
pub(crate) use play::agent;
pub use weights::Weights;

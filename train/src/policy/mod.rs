//! Trains a neural policy, by distillation or by PPO.
//!
//! Every build checks these configs, and only one with the `policy` feature runs them.

mod config;
#[cfg(feature = "policy")]
mod distill;
#[cfg(feature = "policy")]
mod games;
#[cfg(feature = "policy")]
mod optimiser;
#[cfg(feature = "policy")]
mod ppo;
#[cfg(feature = "policy")]
mod trainer;

pub use config::Checked;
#[cfg(feature = "policy")]
pub use trainer::Trainer;

#[cfg(all(test, feature = "policy"))]
mod tests;

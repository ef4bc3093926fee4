//! Trains a neural policy, by distillation or by PPO.
//!
//! Every build checks these configs, and only one with the `policy` feature runs them.

#[cfg(feature = "policy")]
mod distill;
#[cfg(feature = "policy")]
mod games;
#[cfg(feature = "policy")]
mod optimiser;
#[cfg(feature = "policy")]
mod ppo;
mod settings;
#[cfg(feature = "policy")]
mod trainer;

pub use settings::{
    AgentSection, Algorithm, Backend, Distill, LearningSection, PolicySettings, Ppo,
};
#[cfg(feature = "policy")]
pub use trainer::PolicyTrainer;

#[cfg(all(test, feature = "policy"))]
mod tests;

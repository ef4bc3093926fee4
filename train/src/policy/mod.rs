//! Trains a neural policy, by distillation, TD learning or PPO.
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
#[cfg(feature = "policy")]
mod rollout;
mod settings;
#[cfg(feature = "policy")]
mod td;
#[cfg(feature = "policy")]
mod trainer;

pub use g2048_agents::policy::Backend;
pub use settings::{AgentSection, Algorithm, Distill, LearningSection, PolicySettings, Ppo, Td};
#[cfg(feature = "policy")]
pub use trainer::PolicyTrainer;

#[cfg(all(test, feature = "policy"))]
mod tests;

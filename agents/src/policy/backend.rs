//! The processors that a network can run on.

#[cfg(feature = "policy")]
use burn::tensor::Device;
use serde::{Deserialize, Serialize};

use crate::MissingFeature;

/// Where the network is computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Backend {
    /// On every core.
    #[default]
    Cpu,
    /// On a GPU, with the feature `wgpu`.
    Wgpu,
    /// On a GPU, with the feature `cuda`.
    Cuda,
}

/// A back end that cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DeviceError {
    /// The build leaves it out.
    #[error(transparent)]
    NotBuilt(#[from] MissingFeature),
    /// The machine has no such device.
    #[error("no device was found that has {needs}; install its driver, or use the device `cpu`")]
    NotFound {
        /// What the back end runs on.
        needs: &'static str,
    },
}

#[cfg(feature = "policy")]
impl Backend {
    /// Its device; of several GPUs, the one that burn prefers.
    pub fn open(self) -> Result<Device, DeviceError> {
        match self {
            Backend::Cpu => Ok(Device::flex()),
            #[cfg(feature = "wgpu")]
            Backend::Wgpu => {
                found(burn::tensor::DeviceType::Wgpu, "Vulkan, Metal, DirectX or OpenGL")
                    .map(|()| Device::wgpu(Default::default()))
            }
            #[cfg(feature = "cuda")]
            Backend::Cuda => {
                found(burn::tensor::DeviceType::Cuda, "CUDA").map(|()| Device::cuda(0))
            }
            #[allow(unreachable_patterns, reason = "a build may have every back end")]
            other => {
                let feature = if other == Backend::Wgpu { "wgpu" } else { "cuda" };
                Err(MissingFeature { what: "this device", feature }.into())
            }
        }
    }

    /// What its device calls itself, if that is a GPU or stands in for one.
    pub fn gpu_name(self) -> Option<String> {
        #[cfg(any(feature = "wgpu", feature = "cuda"))]
        return Some(self.open().ok()?.identity()?.name);
        #[cfg(not(any(feature = "wgpu", feature = "cuda")))]
        None
    }
}

/// burn would panic at the first use of a device that is not there.
#[cfg(any(feature = "wgpu", feature = "cuda"))]
fn found(kind: burn::tensor::DeviceType, needs: &'static str) -> Result<(), DeviceError> {
    let is_there = !Device::enumerate(kind).into_vec().is_empty();
    is_there.then_some(()).ok_or(DeviceError::NotFound { needs })
}

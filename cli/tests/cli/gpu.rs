//! Policies on each GPU back end of the build, beside the CPU. `scripts/test-gpu` runs these for `wgpu`.

use crate::policy::{DISTILL, PPO, TD, sandbox};
use crate::support::{Sandbox, number};

/// Each back end, and what it needs.
const GPUS: &[(&str, &str)] = &[
    #[cfg(feature = "wgpu")]
    ("wgpu", "Vulkan"),
    #[cfg(feature = "cuda")]
    ("cuda", "CUDA"),
];

/// The values of the three legal moves of a board.
fn values(sandbox: &Sandbox, agent: &str) -> [f64; 3] {
    let hint = sandbox.run(&format!("hint '2 0 2/4 16 8' --agent {agent} --json")).json();
    ["up", "right", "left"].map(|direction| number(&hint["moves"][direction]["value"]))
}

/// The weights in a model, which follow its header.
fn weights(sandbox: &Sandbox, run: &str) -> Vec<f32> {
    let bytes = sandbox.bytes(&format!("{run}/model.safetensors"));
    let (length, rest) = bytes.split_first_chunk().unwrap();
    let numbers = rest[u64::from_le_bytes(*length) as usize..].as_chunks().0;
    numbers.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
}

fn distance(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(one, other)| (one - other).powi(2)).sum::<f32>().sqrt()
}

#[test]
fn play_agrees_with_the_cpu() {
    let sandbox = sandbox();
    let games = |device: &str| {
        sandbox.run(&format!("eval stored:device={device},name=a --games 1-60 --csv a.csv")).ok();
        sandbox.text("a.csv")
    };
    for (device, _) in GPUS {
        for depth in [1, 2] {
            let on = |device| values(&sandbox, &format!("stored:depth={depth},device={device}"));
            let (cpu, gpu) = (on("cpu"), on(device));
            let is_close = cpu.iter().zip(gpu).all(|(cpu, gpu)| (cpu - gpu).abs() < 0.01);
            assert!(is_close, "{device}: {cpu:?} {gpu:?}");
        }
        assert_eq!(games("cpu"), games(device), "{device}");
    }
}

#[test]
fn training_agrees_with_the_cpu() {
    let shaped = format!("{DISTILL} --set agent.convolutions=[4] --set agent.head=moves");
    for method in [DISTILL, TD, PPO, &shaped] {
        let sandbox = sandbox();
        let trained = |run: &str, setting: &str| {
            let flags = format!("{method} --set run.moves=512 --set {setting}");
            sandbox.run(&format!("train policy.toml --out {run} {flags}")).ok();
            weights(&sandbox, run)
        };
        let start = trained("start", "learning.alpha=0");
        let cpu = trained("cpu", "learning.device=cpu");
        for (device, _) in GPUS {
            let gpu = trained(device, &format!("learning.device={device}"));
            let (moved, apart) = (distance(&start, &cpu), distance(&cpu, &gpu));
            println!("{device} {method}: the weights moved by {moved}, and lie {apart} apart");
            assert!(apart < 0.02 * moved, "{device} {method}");
        }
    }
}

#[test]
fn a_run_resumes_on_the_other_device() {
    for &(gpu, _) in GPUS {
        let sandbox = sandbox();
        for (device, moves) in [(gpu, 2560), ("cpu", 3072)] {
            let flags = format!("--set learning.device={device} --set run.moves={moves}");
            let resumed = sandbox.run(&format!("train stored --resume {flags} --json"));
            assert_eq!(resumed.json()["moves"], moves);
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_missing_device_is_named_before_anything_is_written() {
    let sandbox = sandbox();
    let no_drivers = "env VK_DRIVER_FILES=none VK_ICD_FILENAMES=none \
        __EGL_VENDOR_LIBRARY_FILENAMES=none CUDA_VISIBLE_DEVICES=-1";
    for (device, needs) in GPUS {
        for line in ["train policy.toml --set learning.device=", "eval stored:device="] {
            let mut run = sandbox.start_under(no_drivers, &format!("{line}{device}"));
            run.finish().refused(&["no device was found", needs]);
        }
    }
    assert!(!sandbox.has("runs"));
}

//! Parts of the program that a build may leave out.

/// Something that this build cannot do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{what} needs a build with the `{feature}` feature; in the g2048 checkout, run: \
     cargo install --locked --path cli --features {feature}"
)]
pub struct MissingFeature {
    /// What was asked for.
    pub what: &'static str,
    /// The feature of the `g2048` package that adds it.
    pub feature: &'static str,
}

impl MissingFeature {
    /// Playing or training a neural policy.
    pub const POLICY: MissingFeature = MissingFeature { what: "a neural policy", feature: "full" };
}

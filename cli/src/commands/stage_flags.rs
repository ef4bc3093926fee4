//! The flags that say how games are measured by stage.

#[derive(clap::Args)]
pub struct StageFlags {
    /// The tile sums at which stages start, such as 8192,15872 [default: four stages a doubling]
    #[arg(long, value_name = "SUMS", value_delimiter = ',')]
    pub stages: Option<Vec<u64>>,
    /// Measure risk and regret against these endgame tables: built, builtin, off or a path [default: an agent's own]
    #[arg(long, value_name = "TABLES")]
    pub tables: Option<String>,
}

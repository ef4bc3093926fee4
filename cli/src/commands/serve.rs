//! `g2048 serve`.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;
use std::path::PathBuf;

use g2048_server::{Port, Server, Settings};
use ipnet::IpNet;
use serde_json::json;

use super::site::{Site, SiteFlags};
use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;
use crate::output::{note, say, say_json};

/// Serve the play page, with the daily ranking and statistics
#[derive(clap::Args)]
pub struct Arguments {
    /// The SQLite file for the ranking and the statistics, made if it is missing [default: memory]
    #[arg(long, value_name = "FILE")]
    database: Option<PathBuf>,
    /// The address to listen on; 0.0.0.0 or :: for all of this machine's
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = host)]
    host: IpAddr,
    /// The port; 0 for any free one
    #[arg(long, value_name = "N", default_value_t = 2048)]
    port: u16,
    /// A proxy whose X-Forwarded-For is believed, or a range such as 10.0.0.0/8; repeatable
    #[arg(long, value_name = "ADDRESS", value_delimiter = ',', value_parser = proxies)]
    trusted_proxy: Vec<IpNet>,
    /// Requests to /api a minute from one address; 0 for no limits by address
    #[arg(long, value_name = "N", default_value_t = Settings::RATE_LIMIT)]
    rate_limit: u32,
    #[command(flatten)]
    site: SiteFlags,
}

fn host(text: &str) -> Result<IpAddr, &'static str> {
    match text.trim().trim_matches(['[', ']']) {
        "localhost" => Ok(Ipv4Addr::LOCALHOST.into()),
        text => text.parse().map_err(|_| "expected an IP address, such as 127.0.0.1 or ::1"),
    }
}

fn proxies(text: &str) -> Result<IpNet, &'static str> {
    let range = text.trim().parse().or_else(|_| host(text).map(IpNet::from));
    range.map_err(|_| "expected an IP address, or a range such as 10.0.0.0/8")
}

/// Where a browser on this machine finds the page.
fn url(mut address: SocketAddr) -> String {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    format!("http://{address}/")
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let interrupt = Interrupt::catch()?;
    let address = SocketAddr::new(arguments.host, arguments.port);
    let port = Port::bind(address).map_err(|error| {
        Failure::input(format!("{address}: {error}; choose another --port or --host"))
    })?;
    let files = Site::gather(&arguments.site, true)?.files;
    let is_kept = arguments.database.is_some();
    let settings = Settings {
        database: arguments.database,
        trusted_proxies: arguments.trusted_proxy,
        rate_limit: NonZeroU32::new(arguments.rate_limit),
        ..Settings::default()
    };
    let server = Server::new(files, settings).map_err(Failure::input)?;
    if !is_kept {
        note("note: without --database, the ranking and the statistics end with this server");
    }
    let url = url(port.address().map_err(Failure::job)?);
    if json {
        say_json(&json!({"url": url}))?;
    } else {
        say(format!("Play at {url} (Ctrl-C stops the server)"))?;
    }
    server.run(port, || interrupt.is_set());
    Err(Failure::Interrupted)
}

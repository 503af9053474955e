//! A second listener, for clients that are outside this machine or container.

use std::str::FromStr;

use crate::error::Error;

#[derive(Clone, Debug)]
pub struct OutsideListener {
    /// Bound on every interface.
    pub port: u16,
    /// Where clients reach that port. After their first request, they connect only to what the broker advertises.
    pub advertised: Address,
}

/// `HOST:PORT`, with nothing in it that a properties file would read as something else.
#[derive(Clone, Debug)]
pub struct Address(String);

impl Address {
    pub fn loopback(port: u16) -> Self {
        Self(format!("127.0.0.1:{port}"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (host, port) = text.rsplit_once(':').ok_or(Error::NotAnAddress)?;
        let port = port.parse::<std::num::NonZeroU16>().map_err(|_| Error::NotAnAddress)?;
        let is_name = host.chars().all(|letter| letter.is_ascii_alphanumeric() || "-._".contains(letter));
        if host.is_empty() || !is_name {
            return Err(Error::NotAnAddress);
        }
        Ok(Self(format!("{host}:{port}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_one_host_and_one_port() {
        for good in ["localhost:32768", "172.17.0.1:9092", "my_stack-1:9092"] {
            assert_eq!(good.parse::<Address>().unwrap().as_str(), good);
        }
        for bad in ["", "9092", ":9092", "a:", "a:0", "a:65536", "PLAINTEXT://a:1", "a:1,b:2", "a\nlog.dirs=b:1"] {
            assert!(bad.parse::<Address>().is_err(), "{bad}");
        }
    }
}

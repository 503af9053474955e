use std::io;
use std::path::{Path, PathBuf};

/// Why a server could not be started or controlled. The messages are read by people, and carry their causes.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "cannot find {missing}. `./dev up` and `./dev test` install what is missing, with apt or Homebrew. \
         A Docker engine would do instead, but {docker}"
    )]
    MissingPrograms { missing: String, docker: String },

    #[error("no Docker engine answers ({0}). Start Docker or set DOCKER_HOST, or run without containers")]
    NoDockerEngine(String),

    #[error("{} holds the data of local servers, which containers cannot use. Choose another data folder", .0.display())]
    FolderNotForContainers(PathBuf),

    #[error("another ordersaga is already running on {}. Stop it, or choose another data folder", .0.display())]
    FolderInUse(PathBuf),

    #[error(
        "port {port}, wanted for {name}, cannot be used: {cause}. Stop what listens there (`lsof -i :{port}` \
         names it), or choose another port with {flag}"
    )]
    PortBusy { name: String, port: u16, flag: String, cause: io::Error },

    #[error("PostgreSQL refuses to run as root, and there is no user `postgres` or `nobody`. Run as an ordinary user")]
    NoUnprivilegedUser,

    #[error("Kafka's jars could not be downloaded. Check that Maven can reach its repository, then try again. {0}")]
    Download(Box<Error>),

    #[error("{name} stopped ({status}). The end of {log}:\n{tail}")]
    Exited { name: String, status: String, log: String, tail: String },

    #[error("{name} did not answer within {seconds} s. The end of {log}:\n{tail}")]
    NoResponse { name: String, seconds: u64, log: String, tail: String },

    #[error("a standby needs the PostgreSQL server to be installed, and not in a container")]
    StandbyInContainer,

    #[error("--expose needs PostgreSQL and Kafka to run as local processes, and not in containers")]
    OutsideListenerInContainer,

    #[error("expected a host name or an IPv4 address with a port, such as localhost:9092")]
    NotAnAddress,

    #[error("{0} is not running")]
    NotRunning(&'static str),

    #[error("cannot create the database {name}: {cause}")]
    CreateDatabase { name: String, cause: sqlx::Error },

    #[error("Docker cannot {action}: {cause}")]
    Docker { action: String, cause: String },

    #[error("cannot {action}: {cause}")]
    Io { action: String, cause: io::Error },
}

/// Adds what was being attempted to an [`io::Error`], which on its own names no file or program.
pub(crate) trait IoContext<T> {
    fn doing(self, action: &str) -> Result<T, Error>;
    fn at(self, verb: &str, path: &Path) -> Result<T, Error>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn doing(self, action: &str) -> Result<T, Error> {
        self.map_err(|cause| Error::Io { action: action.to_owned(), cause })
    }

    fn at(self, verb: &str, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| Error::Io { action: format!("{verb} {}", path.display()), cause })
    }
}

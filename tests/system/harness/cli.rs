//! The operator's commands, pointed at a world.

use serde_json::Value;
use tokio::{process::Command, time::timeout};

use super::{SECRET, TIMEOUT, World, executable};

pub struct Printed {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl World {
    /// `line` is split at spaces.
    pub async fn run(&self, line: &str) -> Printed {
        self.run_command(Command::new(executable()).args(line.split_whitespace()).env_clear()).await
    }

    /// With `ordersaga` on the PATH. It stops at the first command that fails.
    pub async fn run_script(&self, script: &str) -> Printed {
        let path = format!("{}:{}", executable().parent().unwrap().display(), std::env::var("PATH").unwrap());
        self.run_command(Command::new("sh").args(["-euc", script]).env_clear().env("PATH", path)).await
    }

    async fn run_command(&self, command: &mut Command) -> Printed {
        command.current_dir(&self.folder).kill_on_drop(true).envs([
            ("ORDER_URL", self.order.url.clone()),
            ("INVENTORY_URL", self.inventory.url.clone()),
            ("ORDER_DATABASE_URL", self.database_url("order")),
            ("INVENTORY_DATABASE_URL", self.database_url("inventory")),
            ("JWT_SECRET", SECRET.to_owned()),
        ]);
        let output = timeout(10 * TIMEOUT, command.output()).await.expect("the command ends").unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Printed { code: output.status.code().unwrap(), out, err }
    }
}

impl Printed {
    #[track_caller]
    pub fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

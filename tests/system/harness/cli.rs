//! The operator's commands, pointed at a world.

use serde_json::Value;
use tokio::process::Command;

use super::{SECRET, World};

pub struct Printed {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl World {
    /// `line` is split at spaces.
    pub async fn run(&self, line: &str) -> Printed {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ordersaga"));
        command.args(line.split_whitespace()).current_dir(&self.folder).kill_on_drop(true).env_clear().envs([
            ("ORDER_URL", self.order.url.clone()),
            ("INVENTORY_URL", self.inventory.url.clone()),
            ("ORDER_DATABASE_URL", self.database_url("order")),
            ("INVENTORY_DATABASE_URL", self.database_url("inventory")),
            ("JWT_SECRET", SECRET.to_owned()),
        ]);
        let output = command.output().await.unwrap();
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

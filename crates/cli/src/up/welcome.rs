//! What `up` prints once everything answers.

use local_stack::DataFolder;
use secrecy::SecretString;

use super::{Args, local_url};
use crate::samples::{self, TOKEN_LIFETIME, Tour};

pub(super) fn text(args: &Args, folder: &DataFolder, brokers: &str, secret: &SecretString) -> anyhow::Result<String> {
    let tour = Tour {
        order: local_url(args.order_port),
        inventory: local_url(args.inventory_port),
        buyer_token: platform::auth::sign(secret, "alice", &[], TOKEN_LIFETIME)?,
        admin_token: platform::auth::sign(secret, "owner", &["admin"], TOKEN_LIFETIME)?,
    };
    let Tour { order, inventory, .. } = &tour;
    let tour = tour.text();
    let sandbox = local_url(args.sandbox_port);
    let postgres_port = args.postgres_port;
    let data = folder.path().display();
    let logs = folder.logs();
    let logs = logs.display();
    let options = samples::ids();
    let has_own_secret = !args.exposure.expose;
    let data_flag =
        if has_own_secret && args.data_dir.is_some() { format!(" --data-dir '{data}'") } else { String::new() };
    let caution = if has_own_secret && std::env::var_os("JWT_SECRET").is_some() {
        "JWT_SECRET is set, but this stack has a secret of its own. Unset it before `ordersaga token`.\n"
    } else {
        ""
    };
    Ok(format!(
        r#"
ordersaga is up.

  Order service      {order}  (API: /docs)
  Inventory service  {inventory}  (API: /docs)
  Payment sandbox    {sandbox}  (pay with "pm_card_visa")
  Kafka              {brokers}
  PostgreSQL         127.0.0.1:{postgres_port}
  Data               {data}
  Logs               {logs}
  Sample options     {options}

{tour}
These tokens last a day. `ordersaga token{data_flag} --customer ID [--scope admin]` prints others.
{caution}Ctrl-C stops everything and keeps the data.
"#
    ))
}

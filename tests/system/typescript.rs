//! The TypeScript client, installed and used as docs/backend.md says. Its scenes are in `clients/typescript/test/`.

use std::{fs, path::Path};

use tokio::{process::Command, time::timeout};

use crate::{
    guides::blocks,
    harness::{Load, TIMEOUT, World, python::ROOT, token},
};

async fn require_node() {
    let output = Command::new("node").arg("--version").output().await.expect("Node is installed");
    let version = String::from_utf8(output.stdout).unwrap();
    let major: u32 = version.trim_start_matches('v').split('.').next().unwrap().parse().unwrap();
    assert!(major >= 20, "the client needs Node 20 or later, and this is {version}");
}

/// What the script has printed. It keeps the environment, which may tell npm where its registry is.
async fn run(script: &str, folder: &Path, settings: &[(&str, String)]) -> String {
    require_node().await;
    let mut shell = Command::new("sh");
    shell.args(["-euc", script]).current_dir(folder).envs(settings.iter().cloned()).kill_on_drop(true);
    let output = timeout(3 * TIMEOUT, shell.output()).await.expect("the script ends").unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{script}\n{out}{err}");
    out
}

#[tokio::test]
#[ignore = "runs in ./dev test --long"]
async fn the_client_passes_its_own_checks() {
    run("npm install && npm run check", &Path::new(ROOT).join("clients/typescript"), &[]).await;
}

#[tokio::test]
#[ignore = "runs in ./dev test --long"]
async fn the_packed_client_orders_and_pays_once_whatever_is_lost() {
    let settings = [("WEBHOOK_ALLOW_PRIVATE", "true"), ("PAYMENT_TIMEOUT", "3s"), ("PAYMENT_RECOVERY_AFTER", "1s")];
    let (world, provider) = World::with_payments_for(Load::Heavy, &settings).await;
    world.run("samples").await.expect(0);
    let settings = [
        ("CHECKOUT", ROOT.to_owned()),
        ("ORDER_URL", world.order.url.clone()),
        ("INVENTORY_URL", world.inventory.url.clone()),
        ("TOKEN", token("shop", &["backend"])),
        ("ADMIN_TOKEN", token("owner", &["admin"])),
    ];

    let page = fs::read_to_string(format!("{ROOT}/docs/backend.md")).unwrap();
    let (_, section) = page.split_once("\n## Order, pay and cancel").unwrap();
    let project = tempfile::tempdir().unwrap();
    fs::write(project.path().join("package.json"), r#"{"type": "module"}"#).unwrap();
    fs::write(project.path().join("first-order.mts"), blocks(section, "ts")).unwrap();
    let printed = run(&blocks(section, "sh"), project.path(), &settings).await;
    assert!(printed.ends_with("\nAPPROVED PAID CANCELED\n"), "{printed}");

    let scenes = r#"
        cp "$CHECKOUT"/clients/typescript/test/*.js .
        npm install typescript@5 @types/node@20
        npx --no -- tsc --noEmit --strict --checkJs --target es2023 --module nodenext first-order.mts types.js
        node --test services.test.js"#;
    println!("{}", run(scenes, project.path(), &settings).await);

    world.quiet().await;
    for order in world.all("/v1/orders?").await {
        let has_paid = !order["payment"]["succeededAt"].is_null();
        let (charges, refunds) = provider.money(&order).await;
        assert_eq!(charges.len(), usize::from(has_paid), "{order}");
        assert_eq!(refunds.len(), usize::from(has_paid && order["status"] == "CANCELED"), "{order}");
    }
    world.run(&provider.audit()).await.expect(0);
    world.finish().await;
}

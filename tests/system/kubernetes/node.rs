//! Does a node's work with plain processes: the real binary, with the arguments, variables and files of a pod.
//!
//! Only addresses and folders are replaced, by ones of this machine.

use std::{collections::BTreeMap, fs, process::Command};

use base64::prelude::{BASE64_STANDARD, Engine};
use local_stack::Child;
use serde_json::Value;

use super::{cluster::Cluster, list, text};
use crate::harness::{Replica, World, until};

pub struct Node<'a> {
    pub cluster: &'a Cluster,
    pub world: &'a World,
}

impl Node<'_> {
    /// Runs the pod's init container to its end. An error is what it printed.
    pub async fn initialise(&self, pod: &Value) -> Result<(), String> {
        let process = self.spawn(pod, &pod["spec"]["initContainers"][0]).await;
        if process.wait().await.success() { Ok(()) } else { Err(process.log_tail()) }
    }

    /// Returns once all the pod's probes pass. It answers at the address of the world's own replica.
    pub async fn start(&self, pod: &Value) -> Child {
        self.initialise(pod).await.unwrap();
        let container = &pod["spec"]["containers"][0];
        let process = self.spawn(pod, container).await;
        for probe in ["startupProbe", "livenessProbe", "readinessProbe"] {
            let request = &container[probe]["httpGet"];
            assert_eq!(request["port"], container["ports"][0]["name"]);
            until(probe, async || {
                process.ensure_running().unwrap_or_else(|error| panic!("{error}"));
                let answer = self.replica_of(container).get(text(&request["path"])).attempt().await;
                answer.is_some_and(|answer| answer.status == 200)
            })
            .await;
        }
        process
    }

    fn replica_of(&self, container: &Value) -> &Replica {
        if container["name"] == "order" { &self.world.order } else { &self.world.inventory }
    }

    async fn spawn(&self, pod: &Value, container: &Value) -> Child {
        let name = format!("{}-{}", text(&pod["metadata"]["name"]), text(&container["name"]));
        let root = self.world.folder.join(&name).display().to_string();
        for mount in list(&container["volumeMounts"]) {
            let volume = list(&pod["spec"]["volumes"]).find(|volume| volume["name"] == mount["name"]).unwrap();
            let folder = format!("{root}{}", text(&mount["mountPath"]));
            fs::create_dir_all(&folder).unwrap();
            for (key, value) in self.secret(&volume["secret"]["secretName"]).await {
                fs::write(format!("{folder}/{key}"), value).unwrap();
            }
        }

        let mut command = Command::new(env!("CARGO_BIN_EXE_ordersaga"));
        assert!(container["command"].is_null(), "the image's entry point is the binary");
        command.args(list(&container["args"]).map(text)).env_clear();
        for variable in list(&container["env"]) {
            let reference = &variable["valueFrom"]["secretKeyRef"];
            let value = match variable["value"].as_str() {
                Some(value) => value.to_owned(),
                None => self.secret(&reference["name"]).await[text(&reference["key"])].clone(),
            };
            let local = match text(&variable["name"]) {
                "LISTEN_ADDR" => {
                    assert_eq!(value, format!("0.0.0.0:{}", container["ports"][0]["containerPort"]));
                    self.replica_of(container).url.replace("http://", "")
                }
                "INVENTORY_URL" => {
                    let (host, port) = value.strip_prefix("http://").unwrap().split_once(':').unwrap();
                    assert_eq!(
                        self.cluster.get(&format!("service {host}")).await["spec"]["ports"][0]["port"].to_string(),
                        port
                    );
                    self.world.inventory.url.clone()
                }
                _ => value.replace("/etc/ordersaga/", &format!("{root}/etc/ordersaga/")),
            };
            command.env(text(&variable["name"]), local);
        }
        Child::spawn(&name, command, &self.world.folder.join(format!("{name}.log"))).unwrap()
    }

    async fn secret(&self, name: &Value) -> BTreeMap<String, String> {
        let secret = self.cluster.get(&format!("secret {}", text(name))).await;
        let decode = |value| String::from_utf8(BASE64_STANDARD.decode(text(value)).unwrap()).unwrap();
        secret["data"].as_object().unwrap().iter().map(|(key, value)| (key.clone(), decode(value))).collect()
    }
}

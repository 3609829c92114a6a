//! The connection to NATS. It is made again whenever it is lost.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Duration;

use async_nats::connection::State;
use async_nats::{
    Client, ConnectError, ConnectErrorKind, ConnectOptions, Event, ServerAddr, jetstream,
};
use judge_model::error::{Error, FileContext, Result};
use judge_model::event::Events;
use percent_encoding::percent_decode_str;
use serde::Serialize;
use tokio::sync::{Mutex, mpsc};

use crate::protocol::to_json;

/// A link that is cut gives no error, so only a few unanswered pings show it.
const PING_INTERVAL: Duration = Duration::from_secs(2);
const RECONNECT_PAUSE: Duration = Duration::from_millis(500);
const TIME_FOR_LAST_WORDS: Duration = Duration::from_secs(1);
const EVENTS_HELD: usize = 16;

pub struct NatsOptions {
    /// One address, or those of a cluster with commas between them. It may hold a user and a password, or a token.
    pub url: String,
    /// In place of one in `url`.
    pub password: Option<String>,
    /// Without it, the machine's own authorities are trusted.
    pub authority: Option<PathBuf>,
    pub certificate_and_key: Option<(PathBuf, PathBuf)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum IfUnreachable {
    Fail,
    KeepTrying,
}

pub struct Link {
    pub(crate) client: Client,
    pub(crate) jetstream: jetstream::Context,
    /// Without the credentials.
    pub address: String,
    pub(crate) events: Events,
    changes: Mutex<mpsc::Receiver<Event>>,
}

impl Link {
    /// Credentials that are refused are an error in either case.
    pub async fn open(
        options: &NatsOptions,
        if_unreachable: IfUnreachable,
        events: Events,
    ) -> Result<Self> {
        let servers = options.servers()?;
        let address = format!("{}:{}", servers[0].host(), servers[0].port());
        let (sender, changes) = mpsc::channel(EVENTS_HELD);
        let settings = || options.for_client(&servers[0], sender.clone());
        let client = match settings()?.connect(&servers).await {
            Ok(client) => client,
            Err(error) if may_pass(&error) && if_unreachable == IfUnreachable::KeepTrying => {
                events.warning(format!(
                    "cannot reach NATS at {address} ({error}); trying again until it answers"
                ));
                let connecting = settings()?.retry_on_initial_connect().connect(&servers);
                connecting
                    .await
                    .map_err(|error| cannot_connect(&address, &error))?
            }
            Err(error) => return Err(cannot_connect(&address, &error)),
        };
        Ok(Self {
            jetstream: jetstream::new(client.clone()),
            client,
            address,
            events,
            changes: Mutex::new(changes),
        })
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// It grows with each new connection, after which NATS may have forgotten everything.
    pub(crate) fn connection_number(&self) -> u64 {
        self.client.statistics().connects.load(Ordering::Relaxed)
    }

    /// For what is said again soon, or can be done without. It is not kept for a later connection.
    pub(crate) async fn tell(&self, subject: String, message: &impl Serialize) {
        if self.is_connected() {
            let _ = self.client.publish(subject, to_json(message).into()).await;
        }
    }

    /// What was said last would otherwise be lost when the process ends.
    pub(crate) async fn flush(&self) {
        // Without a connection there is nobody to hear it.
        let _ = tokio::time::timeout(TIME_FOR_LAST_WORDS, self.client.flush()).await;
    }

    /// Warns of what goes wrong. NATS reports a missing permission here, and not to the call that lacked it.
    pub(crate) async fn watch(&self) {
        let address = &self.address;
        let mut changes = self.changes.lock().await;
        let mut warned_of: Vec<String> = Vec::new();
        while let Some(event) = changes.recv().await {
            let warning = match event {
                Event::Connected if !warned_of.is_empty() => {
                    warned_of.clear();
                    self.events.note(format!("connected to NATS at {address}"));
                    continue;
                }
                Event::Disconnected => format!(
                    "the connection to NATS at {address} is lost; trying again until it answers"
                ),
                Event::ServerError(_) | Event::ClientError(_) => {
                    format!("NATS at {address}: {event}")
                }
                _ => continue,
            };
            if !warned_of.contains(&warning) && warned_of.len() < EVENTS_HELD {
                self.events.warning(&warning);
                warned_of.push(warning);
            }
        }
    }
}

impl NatsOptions {
    pub fn at(url: &str) -> Self {
        Self {
            url: url.to_owned(),
            password: None,
            authority: None,
            certificate_and_key: None,
        }
    }

    /// There is at least one. An error does not repeat the address, which may hold a password.
    fn servers(&self) -> Result<Vec<ServerAddr>> {
        let parse = |url: &str| match url.trim().parse::<ServerAddr>() {
            Ok(server)
                if !server.host().is_empty() && matches!(server.scheme(), "nats" | "tls") =>
            {
                Ok(server)
            }
            _ => Err(Error::input("--nats is no address of a NATS server")
                .help("give one such as nats://127.0.0.1:4222, or tls://worker@nats.example.edu")),
        };
        self.url.split(',').map(parse).collect()
    }

    fn for_client(
        &self,
        server: &ServerAddr,
        changes: mpsc::Sender<Event>,
    ) -> Result<ConnectOptions> {
        let report = move |event| {
            // Only warnings are lost if nobody listens.
            let _ = changes.try_send(event);
            std::future::ready(())
        };
        let options = ConnectOptions::new()
            .name("judge")
            .ping_interval(PING_INTERVAL)
            .reconnect_delay_callback(|tries| {
                if tries > 1 {
                    RECONNECT_PAUSE
                } else {
                    Duration::ZERO
                }
            })
            .event_callback(report);
        self.with_certificates(self.with_login(options, server))
    }

    /// Each user has inboxes of their own, so that none can be allowed to read another's replies.
    fn with_login(&self, options: ConnectOptions, server: &ServerAddr) -> ConnectOptions {
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let password = server.password().map(decoded).or(self.password.clone());
        match (server.username().map(decoded), password) {
            (Some(user), Some(password)) => {
                let word = user.replace(
                    |letter: char| !letter.is_ascii_alphanumeric() && letter != '-',
                    "_",
                );
                options
                    .custom_inbox_prefix(format!("judge.inbox.{word}"))
                    .user_and_password(user, password)
            }
            (Some(token), None) | (None, Some(token)) => options.token(token),
            (None, None) => options,
        }
    }

    fn with_certificates(&self, mut options: ConnectOptions) -> Result<ConnectOptions> {
        for file in self.files() {
            std::fs::File::open(&file).reading(&file)?;
        }
        if let Some(authority) = &self.authority {
            options = options
                .add_root_certificates(authority.clone())
                .require_tls(true);
        }
        if let Some((certificate, key)) = &self.certificate_and_key {
            options = options
                .add_client_certificate(certificate.clone(), key.clone())
                .require_tls(true);
        }
        Ok(options)
    }

    /// No program may see them.
    pub fn files(&self) -> Vec<PathBuf> {
        let own = self
            .certificate_and_key
            .iter()
            .flat_map(|(certificate, key)| [certificate, key]);
        self.authority.iter().chain(own).cloned().collect()
    }
}

fn may_pass(error: &ConnectError) -> bool {
    // A handshake of TLS that fails is an error of input and output too.
    let cause =
        std::error::Error::source(error).and_then(|cause| cause.downcast_ref::<std::io::Error>());
    let is_refused_by_tls =
        cause.is_some_and(|cause| cause.kind() == std::io::ErrorKind::InvalidData);
    !is_refused_by_tls
        && matches!(
            error.kind(),
            ConnectErrorKind::Io | ConnectErrorKind::Dns | ConnectErrorKind::TimedOut
        )
}

fn cannot_connect(address: &str, error: &ConnectError) -> Error {
    let message = format!("cannot connect to NATS at {address}: {error}");
    match error.kind() {
        _ if may_pass(error) => Error::judge(message).help("check the address, or start NATS with `nats-server -js`"),
        ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
            Error::input(message).help("give the user in --nats, as in nats://worker@HOST, and the password in $JUDGE_NATS_PASSWORD")
        }
        _ => Error::input(message).help("check that NATS has TLS, and check --nats-ca, --nats-cert and --nats-key"),
    }
}

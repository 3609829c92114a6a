//! The other end of the API, for `judge submit`.

use std::io;
use std::time::Duration;

use axum::http::{HeaderValue, Method, Request, StatusCode, Uri, header};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Bytes;
use hyper_util::rt::TokioIo;
use judge_model::error::{Error, Result};
use judge_model::problem::OwnInput;
use judge_model::submission::SourceFile;
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;

use crate::accounts::random_text;
use crate::tls;
use crate::web::paths::encode;

/// A request whose answer is lost is sent again. An upload's key keeps it from counting twice.
const TRIES: u32 = 5;
const PAUSE_BETWEEN_TRIES: Duration = Duration::from_secs(1);
const TIME_FOR_A_REQUEST: Duration = Duration::from_secs(300);
const LARGEST_ANSWER: usize = 64 << 20;
const KEY_LETTERS: usize = 32;

pub struct Client {
    server: Uri,
    authorization: HeaderValue,
}

pub enum Purpose<'a> {
    HandIn { assignment: Option<&'a str> },
    TrySamples,
    TryInput(OwnInput),
}

struct Outgoing {
    method: Method,
    path: String,
    /// It is both the boundary of the body's parts and the upload's key.
    key: Option<String>,
    body: Bytes,
}

impl Client {
    pub fn new(server: &str, token: &str) -> Result<Self> {
        let uri: Option<Uri> = server.trim().parse().ok();
        let Some(server) = uri.filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")))
        else {
            return Err(Error::input(format!("`{server}` is no server's address"))
                .help("give one such as https://judge.example.edu"));
        };
        let authorization = format!("Bearer {}", token.trim()).parse().map_err(|_| {
            Error::input("$JUDGE_TOKEN is no token").help("copy it again from your account's page")
        })?;
        Ok(Self {
            server,
            authorization,
        })
    }

    /// Returns the submission's id.
    pub async fn send(
        &self,
        problem: &str,
        file: &SourceFile,
        purpose: Purpose<'_>,
    ) -> Result<i64> {
        let key = random_text(KEY_LETTERS)?;
        let file_name = file.path.replace(['"', '\\', '\r', '\n'], "_");
        let mut body = part(
            &key,
            &format!("name=\"file\"; filename=\"{file_name}\""),
            &file.bytes,
        );
        let route = match &purpose {
            Purpose::HandIn {
                assignment: Some(id),
            } => format!("submissions?assignment={}", encode(id)),
            Purpose::HandIn { assignment: None } => "submissions".to_owned(),
            Purpose::TrySamples | Purpose::TryInput(_) => "trials".to_owned(),
        };
        if let Purpose::TryInput(input) = &purpose {
            let arguments = shlex::try_join(input.arguments.iter().map(String::as_str))
                .map_err(Error::judge)?;
            body.extend(part(&key, "name=\"input\"", input.stdin.as_bytes()));
            body.extend(part(&key, "name=\"arguments\"", arguments.as_bytes()));
        }
        body.extend(format!("--{key}--\r\n").bytes());
        let request = Outgoing {
            method: Method::POST,
            path: format!("/api/v1/problems/{}/{route}", encode(problem)),
            key: Some(key),
            body: body.into(),
        };
        self.ask(&request).await?["id"]
            .as_i64()
            .ok_or_else(|| self.not_a_judge())
    }

    pub async fn submission(&self, id: i64) -> Result<Value> {
        let request = Outgoing {
            method: Method::GET,
            path: format!("/api/v1/submissions/{id}"),
            key: None,
            body: Bytes::new(),
        };
        self.ask(&request).await
    }

    async fn ask(&self, request: &Outgoing) -> Result<Value> {
        let (status, body) = self.exchange_patiently(request).await?;
        let Ok(answer) = serde_json::from_slice::<Value>(&body) else {
            return Err(self
                .not_a_judge()
                .help(format!("it answered {status}; check its address")));
        };
        let message = answer["message"].as_str().unwrap_or_default();
        match status {
            _ if status.is_success() => Ok(answer),
            StatusCode::UNAUTHORIZED => Err(Error::input("the server does not know this token")
                .help("make one on your account's page, and put it in $JUDGE_TOKEN")),
            StatusCode::NOT_FOUND => Err(Error::input(
                "the server has no such problem or assignment open",
            )
            .help("a problem's id is in the address of its page")),
            _ if status.is_client_error() => Err(Error::input(message)),
            _ => Err(Error::judge(message)),
        }
    }

    async fn exchange_patiently(&self, request: &Outgoing) -> Result<(StatusCode, Bytes)> {
        let mut tries_left = TRIES;
        loop {
            let timed = tokio::time::timeout(TIME_FOR_A_REQUEST, self.exchange(request)).await;
            tries_left -= 1;
            match timed.unwrap_or_else(|elapsed| Err(elapsed.into())) {
                Ok(answer) => return Ok(answer),
                // A certificate that is refused stays so.
                Err(error) if tries_left == 0 || error.kind() == io::ErrorKind::InvalidData => {
                    return Err(
                        Error::judge(format!("cannot reach {}: {error}", self.server))
                            .help("check its address, and try again"),
                    );
                }
                Err(_) => tokio::time::sleep(PAUSE_BETWEEN_TRIES).await,
            }
        }
    }

    async fn exchange(&self, request: &Outgoing) -> io::Result<(StatusCode, Bytes)> {
        let host = self
            .server
            .host()
            .unwrap_or_default()
            .trim_matches(['[', ']']);
        let is_secure = self.server.scheme_str() == Some("https");
        let port = self
            .server
            .port_u16()
            .unwrap_or(if is_secure { 443 } else { 80 });
        let stream = TcpStream::connect((host, port)).await?;
        if !is_secure {
            return self.exchange_over(stream, request).await;
        }
        let name = host.to_owned().try_into().map_err(io::Error::other)?;
        self.exchange_over(
            tls::connector()
                .map_err(io::Error::other)?
                .connect(name, stream)
                .await?,
            request,
        )
        .await
    }

    async fn exchange_over(
        &self,
        stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
        outgoing: &Outgoing,
    ) -> io::Result<(StatusCode, Bytes)> {
        let mut request = Request::builder()
            .method(&outgoing.method)
            .uri(&outgoing.path)
            .header(
                header::HOST,
                self.server
                    .authority()
                    .map_or("", |authority| authority.as_str()),
            )
            .header(header::AUTHORIZATION, &self.authorization);
        if let Some(key) = &outgoing.key {
            request = request.header("idempotency-key", key).header(
                header::CONTENT_TYPE,
                format!("multipart/form-data; boundary={key}"),
            );
        }
        let request = request
            .body(Full::new(outgoing.body.clone()))
            .map_err(io::Error::other)?;
        let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(stream))
            .await
            .map_err(io::Error::other)?;
        tokio::spawn(connection);
        let response = sender
            .send_request(request)
            .await
            .map_err(io::Error::other)?;
        let status = response.status();
        let body = Limited::new(response.into_body(), LARGEST_ANSWER)
            .collect()
            .await
            .map_err(io::Error::other)?;
        Ok((status, body.to_bytes()))
    }

    fn not_a_judge(&self) -> Error {
        Error::judge(format!("{} does not answer as a judge does", self.server))
            .help("check its address")
    }
}

fn part(boundary: &str, disposition: &str, bytes: &[u8]) -> Vec<u8> {
    let head = format!("--{boundary}\r\nContent-Disposition: form-data; {disposition}\r\n\r\n");
    [head.as_bytes(), bytes, b"\r\n"].concat()
}

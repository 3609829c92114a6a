//! Accepts connections, and ends those that are too many or too slow.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use judge_model::error::Error;
use judge_report::progress::print_error;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;

use super::capacity::Admission;
use super::dispatch;
use crate::site::Site;

/// For a TLS handshake, for a request's headers, and between two requests.
const HEADER_TIME: Duration = Duration::from_secs(10);
const LARGEST_HEAD: usize = 32 << 10;
/// A client that reads nothing for this long is dropped.
const UNREAD_MILLISECONDS: u32 = 60_000;
const LINGER_TIME: Duration = Duration::from_secs(5);
const LINGER_TIME_WHEN_FULL: Duration = Duration::from_secs(1);
/// Such as when no more files can be opened.
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

/// Who is at the other end of a request's connection.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

struct Connection {
    router: Router,
    peer: Peer,
    admission: Admission,
}

pub async fn accept_forever(listener: std::net::TcpListener, site: Arc<Site>) {
    let listener = match TcpListener::from_std(listener) {
        Ok(listener) => listener,
        Err(error) => return print_error(&Error::judge(error)),
    };
    let router = dispatch::router(&site);
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => drop(tokio::spawn(serve(
                stream,
                peer,
                site.clone(),
                router.clone(),
            ))),
            Err(_) => tokio::time::sleep(PAUSE_AFTER_FAILED_ACCEPT).await,
        }
    }
}

async fn serve(stream: TcpStream, peer: SocketAddr, site: Arc<Site>, router: Router) {
    let (most, tls) = {
        let course = site.course();
        (course.settings.max_connections, course.tls.clone())
    };
    let (admission, _counted) = site.capacity.connect(most);
    if admission == Admission::Dropped {
        return;
    }
    // Neither matters to a connection that has ended already.
    let _ = stream.set_nodelay(true);
    let _ = rustix::net::sockopt::set_tcp_user_timeout(&stream, UNREAD_MILLISECONDS);
    let connection = Connection {
        router,
        peer: Peer(peer.ip().to_canonical()),
        admission,
    };
    let Some(tls) = tls else {
        return connection.speak_http(stream).await;
    };
    if let Ok(Ok(stream)) = timeout(HEADER_TIME, tls.accept(stream)).await {
        connection.speak_http(stream).await;
    }
}

impl Connection {
    async fn speak_http(self, mut stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static) {
        if self.admission == Admission::Refused {
            let refusal = raw_refusal(
                "503 Service Unavailable",
                "The server has too many connections. Try again in a few seconds.",
            );
            return close_after(&mut stream, &refusal, LINGER_TIME_WHEN_FULL).await;
        }
        let router = TowerToHyperService::new(self.router);
        let service = service_fn(move |mut request: hyper::Request<Incoming>| {
            request.extensions_mut().insert(self.peer);
            router.call(request)
        });
        let mut http = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIME)
            .max_buf_size(LARGEST_HEAD)
            .serve_connection(TokioIo::new(stream), service);
        let has_timed_out = (&mut http).await.is_err_and(|error| error.is_timeout());
        let parts = http.into_parts();
        let mut last_words = String::new();
        if has_timed_out && !parts.read_buf.is_empty() {
            last_words = raw_refusal("408 Request Timeout", "The request came too slowly.");
        }
        close_after(&mut parts.io.into_inner(), &last_words, LINGER_TIME).await;
    }
}

/// For where there is no request to answer.
fn raw_refusal(status: &str, message: &str) -> String {
    let body = serde_json::json!({ "message": message }).to_string();
    format!(
        "HTTP/1.1 {status}\r\ncontent-type: application/json\r\ncontent-length: {}\r\nretry-after: 5\r\nconnection: close\r\n\r\n{body}",
        body.len()
    )
}

/// Closing with unread bytes would reset the connection, and a client that is still sending would never see our refusal.
async fn close_after(
    stream: &mut (impl AsyncRead + AsyncWrite + Unpin),
    last_words: &str,
    linger: Duration,
) {
    let closing = async {
        stream.write_all(last_words.as_bytes()).await?;
        let _ = stream.shutdown().await;
        tokio::io::copy(stream, &mut tokio::io::sink()).await
    };
    // There is nobody to tell of a failure.
    let _ = timeout(linger, closing).await;
}

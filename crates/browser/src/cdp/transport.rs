//! Carries protocol messages: over a pipe to a browser of our own, or a WebSocket to another.

use std::error::Error;

use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::net::unix::pipe;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};
use url::{Position, Url};

type Failure = Box<dyn Error + Send + Sync>;

pub(crate) enum Transport {
    /// Each message ends with a zero byte.
    Pipe(pipe::Sender, pipe::Receiver),
    Socket(Box<WebSocketStream<MaybeTlsStream<TcpStream>>>),
}

impl Transport {
    /// `address` is a browser's `ws://` URL, or the `http://` one of its debugging port.
    pub async fn connect(address: &str) -> Result<Self, Failure> {
        let url = Url::parse(address)?;
        let socket_url = match url.scheme() {
            "ws" => url.into(),
            "http" => discover(&url).await?,
            _ => return Err("the address must start with http:// or ws://".into()),
        };
        let config = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        let (socket, _) = connect_async_with_config(socket_url, Some(config), true).await?;
        Ok(Self::Socket(Box::new(socket)))
    }

    /// Ends when either direction does. Writing never holds up reading.
    pub(super) async fn run(
        self,
        mut outgoing: UnboundedReceiver<String>,
        mut receive: impl FnMut(&str) + Send,
    ) {
        match self {
            Self::Pipe(mut writer, reader) => {
                let write = async {
                    while let Some(text) = outgoing.recv().await
                        && writer.write_all((text + "\0").as_bytes()).await.is_ok()
                    {
                    }
                };
                let read = async {
                    let mut messages = BufReader::with_capacity(1 << 16, reader).split(0);
                    while let Ok(Some(bytes)) = messages.next_segment().await {
                        receive(&String::from_utf8_lossy(&bytes));
                    }
                };
                tokio::select! { () = write => {}, () = read => {} }
            }
            Self::Socket(socket) => {
                let (mut writer, mut reader) = socket.split();
                let write = async {
                    while let Some(text) = outgoing.recv().await
                        && writer.send(Message::text(text)).await.is_ok()
                    {}
                };
                let read = async {
                    while let Some(Ok(message)) = reader.next().await {
                        if let Message::Text(text) = message {
                            receive(&text);
                        }
                    }
                };
                tokio::select! { () = write => {}, () = read => {} }
            }
        }
    }
}

/// Asks a debugging port for its WebSocket URL. One fixed request doesn't merit an HTTP client.
async fn discover(url: &Url) -> Result<String, Failure> {
    #[derive(Deserialize)]
    struct Version {
        #[serde(rename = "webSocketDebuggerUrl")]
        socket_url: String,
    }
    let host = &url[Position::BeforeHost..Position::AfterHost];
    let authority = format!("{host}:{}", url.port().unwrap_or(80));
    let mut stream = TcpStream::connect(&authority).await?;
    let request = format!("GET /json/version HTTP/1.1\r\nHost: {authority}\r\n\r\n");
    stream.write_all(request.as_bytes()).await?;
    // The browser keeps the connection open, so the answer ends where its one flat object does.
    let mut answer = Vec::new();
    BufReader::new(stream.take(1 << 16)).read_until(b'}', &mut answer).await?;
    let answer = String::from_utf8_lossy(&answer);
    let body = answer.split_once("\r\n\r\n").map_or("", |(_, body)| body);
    let version: Version =
        serde_json::from_str(body).map_err(|_| "what answers there is not a debugging port")?;
    Ok(version.socket_url)
}

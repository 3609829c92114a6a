//! Just enough of an HTTP client. It speaks HTTP/1.0, where an answer ends with its connection.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::Value;

use crate::support::{assert_contains, assert_lacks};

const BOUNDARY: &str = "boundary-of-the-tests";
/// It only ends a failing test.
const LONGEST_SILENCE: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Request {
    address: String,
    first_line: String,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
}

pub struct Answer {
    pub status: u16,
    /// The names are in lower case.
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn new(address: &str, method: &str, path: &str) -> Self {
        Self {
            address: address.to_owned(),
            first_line: format!("{method} {path} HTTP/1.0"),
            headers: vec![("Host".to_owned(), address.to_owned())],
            body: Vec::new(),
        }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn form(mut self, fields: &[(&str, &str)]) -> Self {
        self.body = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(fields)
            .finish()
            .into_bytes();
        self.header("Content-Type", "application/x-www-form-urlencoded")
    }

    pub fn multipart(self, fields: &[(&str, &str)], files: &[(&str, &[u8])]) -> Self {
        let parts: Vec<_> = files
            .iter()
            .map(|&(name, bytes)| ("file", name, bytes))
            .collect();
        self.multipart_with_named_parts(fields, &parts)
    }

    /// Each file has its part's name, its own name and its bytes.
    pub fn multipart_with_named_parts(
        mut self,
        fields: &[(&str, &str)],
        files: &[(&str, &str, &[u8])],
    ) -> Self {
        let mut add_part = |disposition: String, bytes: &[u8]| {
            self.body.extend(
                format!("--{BOUNDARY}\r\nContent-Disposition: form-data; {disposition}\r\n\r\n")
                    .bytes(),
            );
            self.body.extend([bytes, b"\r\n"].concat());
        };
        for (name, value) in fields {
            add_part(format!("name=\"{name}\""), value.as_bytes());
        }
        for (part, name, bytes) in files {
            add_part(format!("name=\"{part}\"; filename=\"{name}\""), bytes);
        }
        self.body.extend(format!("--{BOUNDARY}--\r\n").bytes());
        self.header(
            "Content-Type",
            &format!("multipart/form-data; boundary={BOUNDARY}"),
        )
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut head = format!(
            "{}\r\nContent-Length: {}\r\n",
            self.first_line,
            self.body.len()
        );
        for (name, value) in &self.headers {
            head += &format!("{name}: {value}\r\n");
        }
        [head.as_bytes(), b"\r\n", &self.body].concat()
    }

    #[track_caller]
    pub fn send(&self) -> Answer {
        self.try_to_send().unwrap()
    }

    /// Of a stream of events, only the first is read.
    pub fn try_to_send(&self) -> io::Result<Answer> {
        let mut stream = TcpStream::connect(&self.address)?;
        stream.write_all(&self.to_bytes())?;
        Answer::read(&stream)
    }
}

impl Answer {
    pub fn read(stream: &TcpStream) -> io::Result<Self> {
        stream.set_read_timeout(Some(LONGEST_SILENCE))?;
        let mut reader = BufReader::new(stream);
        let mut lines = reader.by_ref().lines();
        let first_line = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??;
        let mut answer = Self {
            status: first_line.split(' ').nth(1).unwrap().parse().unwrap(),
            headers: Vec::new(),
            body: Vec::new(),
        };
        while let Some((name, value)) = lines
            .next()
            .ok_or(io::ErrorKind::UnexpectedEof)??
            .split_once(": ")
        {
            answer.headers.push((name.to_lowercase(), value.to_owned()));
        }
        if answer.header("content-type") == "text/event-stream" {
            reader.read_until(b'\n', &mut answer.body)?;
        } else {
            reader.read_to_end(&mut answer.body)?;
        }
        Ok(answer)
    }

    /// Empty if it is absent.
    pub fn header(&self, name: &str) -> &str {
        self.headers
            .iter()
            .find(|(own, _)| own == name)
            .map_or("", |(_, value)| value)
    }

    pub fn cookie(&self) -> &str {
        self.header("set-cookie").split(';').next().unwrap()
    }

    /// The last that it sets.
    pub fn last_cookie(&self) -> &str {
        let (_, cookie) = self
            .headers
            .iter()
            .rfind(|(name, _)| name == "set-cookie")
            .unwrap();
        cookie.split(';').next().unwrap()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body)
            .unwrap_or_else(|error| panic!("{error}: {}", self.text()))
    }

    /// What stands between the first `start` and the next `end`.
    #[track_caller]
    pub fn between(&self, start: &str, end: &str) -> String {
        let text = self.text();
        assert_contains(&text, start);
        text.split_once(start)
            .unwrap()
            .1
            .split(end)
            .next()
            .unwrap()
            .to_owned()
    }

    #[track_caller]
    pub fn field(&self, name: &str) -> String {
        self.between(&format!("name=\"{name}\" value=\""), "\"")
    }

    #[track_caller]
    pub fn is(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert_contains(&self.text(), text);
        self
    }

    #[track_caller]
    pub fn does_not_say(self, text: &str) -> Self {
        assert_lacks(&self.text(), text);
        self
    }
}

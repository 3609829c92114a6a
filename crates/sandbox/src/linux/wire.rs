//! Sends and receives messages, with descriptors attached, on a Unix stream socket.
//!
//! Each message travels as a frame: its length as a little-endian `u32`, and then its body.

use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

const HEADER_BYTES: usize = size_of::<u32>();
/// Room for two descriptors: standard input and standard output.
const CONTROL_BYTES: usize = rustix::cmsg_space!(ScmRights(2));

/// A message and the descriptors that came with it.
pub struct ReceivedMessage<T> {
    pub message: T,
    pub descriptors: Vec<OwnedFd>,
}

pub fn encode_frame(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let blank_header = vec![0; HEADER_BYTES];
    let mut frame = postcard::to_extend(message, blank_header).map_err(io::Error::other)?;
    let body_length = u32::try_from(frame.len() - HEADER_BYTES).map_err(io::Error::other)?;
    frame[..HEADER_BYTES].copy_from_slice(&body_length.to_le_bytes());
    Ok(frame)
}

pub fn decode_body<T: DeserializeOwned>(body: &[u8]) -> io::Result<T> {
    postcard::from_bytes(body).map_err(io::Error::other)
}

/// Sends as many bytes as the socket takes at once, and returns how many that was.
pub fn send_some(
    socket: impl AsFd,
    bytes: &[u8],
    descriptors: &[BorrowedFd<'_>],
) -> io::Result<usize> {
    let mut space = [MaybeUninit::uninit(); CONTROL_BYTES];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let slices = [IoSlice::new(bytes)];
    Ok(sendmsg(socket, &slices, &mut control, SendFlags::NOSIGNAL)?)
}

/// Sends a whole message without descriptors, and blocks until that is done.
pub fn send(socket: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    let frame = encode_frame(message)?;
    let mut sent = 0;
    while sent < frame.len() {
        sent += send_some(socket, &frame[sent..], &[])?;
    }
    Ok(())
}

/// Blocks until a whole message has arrived.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<ReceivedMessage<T>> {
    let mut header = [0; HEADER_BYTES];
    let descriptors = receive_header(socket, &mut header)?;
    let mut body = vec![0; u32::from_le_bytes(header) as usize];
    socket.read_exact(&mut body)?;
    Ok(ReceivedMessage {
        message: decode_body(&body)?,
        descriptors,
    })
}

/// Fills `header`, and returns the descriptors that arrive with a frame's first byte.
fn receive_header(mut socket: &UnixStream, header: &mut [u8]) -> io::Result<Vec<OwnedFd>> {
    let mut space = [MaybeUninit::uninit(); CONTROL_BYTES];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let mut slices = [IoSliceMut::new(header)];
    let received = recvmsg(socket, &mut slices, &mut control, RecvFlags::CMSG_CLOEXEC)?;

    let mut descriptors = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(attached) = message {
            descriptors.extend(attached);
        }
    }
    socket.read_exact(&mut header[received.bytes..])?;
    Ok(descriptors)
}

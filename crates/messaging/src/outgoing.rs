//! A message as the outbox stores it.

use contracts::{EventId, Message};

use crate::{Error, Trace};

/// Leaves room for key and headers under librdkafka's limit of 1,000,000 bytes.
pub const MAX_MESSAGE_BYTES: usize = 900_000;

/// A message's event id, and the length and padding of each of its five texts.
const FRAMING_BYTES: usize = 16 + 5 * 7;

/// Enough for the event of a small order, so that its buffer need not grow.
const USUAL_PAYLOAD_BYTES: usize = 640;

pub struct Outgoing {
    pub topic: &'static str,
    pub key: String,
    pub event_id: EventId,
    pub event_type: &'static str,
    pub payload: Vec<u8>,
    pub traceparent: String,
}

impl Outgoing {
    pub fn of<M: Message>(message: &M, trace: Trace) -> Result<Self, Error> {
        let key = message.key();
        let mut payload = Vec::with_capacity(USUAL_PAYLOAD_BYTES);
        serde_json::to_writer(&mut payload, message)?;
        let bytes = key.len() + payload.len();
        if bytes > MAX_MESSAGE_BYTES {
            return Err(Error::Oversize { bytes });
        }
        let (event_id, event_type) = (message.event_id(), message.event_type());
        Ok(Self { topic: M::TOPIC.name, key, event_id, event_type, payload, traceparent: trace.to_string() })
    }

    pub fn bytes(&self) -> usize {
        let texts = [self.topic, &self.key, self.event_type, &self.traceparent];
        texts.iter().map(|text| text.len()).sum::<usize>() + self.payload.len() + FRAMING_BYTES
    }
}

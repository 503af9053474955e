//! A broker tells its clients where to connect, near the start of an answer. They must come through the proxy again, since
//! a client that has once learnt the real address is never cut off.

pub struct BrokerAnswers {
    real: Vec<u8>,
    shown: Vec<u8>,
    unfinished: Vec<u8>,
}

impl BrokerAnswers {
    pub fn between(broker: u16, proxy: u16) -> Self {
        let [real, shown] = [broker, proxy].map(address);
        Self { real, shown, unfinished: Vec::new() }
    }

    /// Returns the answers that `read` completes. One read may hold several, or a part of one.
    pub fn pass(&mut self, read: &[u8]) -> Vec<u8> {
        self.unfinished.extend_from_slice(read);
        let mut passed = 0;
        while let Some((length, rest)) = self.unfinished[passed..].split_first_chunk_mut::<4>()
            && let Some(answer) = rest.get_mut(..u32::from_be_bytes(*length) as usize)
        {
            if let Some(place) = answer.windows(self.real.len()).take(128).position(|bytes| bytes == self.real) {
                answer[place..place + self.real.len()].copy_from_slice(&self.shown);
            }
            passed += length.len() + answer.len();
        }
        let rest = self.unfinished.split_off(passed);
        std::mem::replace(&mut self.unfinished, rest)
    }
}

fn address(port: u16) -> Vec<u8> {
    [&b"127.0.0.1"[..], &u32::from(port).to_be_bytes()].concat()
}

#[test]
fn no_answer_names_the_broker_however_the_reads_fall() {
    let three_answers = |port| {
        let body = [vec![0; 20], address(port), vec![0; 200]].concat();
        [&(body.len() as u32).to_be_bytes()[..], &body].concat().repeat(3)
    };
    for read_length in [1, 30, 300, 1000] {
        let mut answers = BrokerAnswers::between(9092, 19092);
        let passed = Vec::from_iter(three_answers(9092).chunks(read_length).flat_map(|read| answers.pass(read)));
        assert_eq!(passed, three_answers(19092), "in reads of {read_length}");
    }
}

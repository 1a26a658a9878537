//! The questions and answers of one stateless call, and the `requestState` that carries them to its next round.
//!
//! The state holds nothing but the client's own earlier answers, which it could as well send again as new ones. So it
//! needs no secret, and any replica can read it. Its checksum refuses a state that was altered, or is another item's.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Map, Value, json};

const FORMAT: &str = "1";

#[derive(Default)]
pub(crate) struct Rounds {
    /// What the client has answered, in this round or before.
    offered: Map<String, Value>,
    /// Those of its answers that the function has asked for.
    used: Map<String, Value>,
    questions: Map<String, Value>,
    lacked: Option<&'static str>,
    /// Whether the function is a plain `fn`, which cannot be dropped while it waits.
    pub(crate) holds_thread: bool,
}

impl Rounds {
    /// Reads the JSON of `inputResponses` and the text of `requestState`, as sent for the item called `name`.
    pub(crate) fn resume(name: &str, responses: Option<&str>, state: Option<&str>) -> Result<Self, &'static str> {
        let mut offered = match responses {
            Some(json) => serde_json::from_str::<Map<_, _>>(json)
                .ok()
                .filter(|responses| responses.values().all(Value::is_object))
                .ok_or("`inputResponses` must be an object of results")?,
            None => Map::new(),
        };
        if let Some(state) = state {
            offered.extend(unpack(name, state).ok_or("`requestState` was altered, or belongs to another request")?);
        }
        Ok(Self { offered, ..Self::default() })
    }

    /// The answer under `key`; or, if there is none yet, `question` joins those for the next round.
    pub(crate) fn answer_or_ask(&mut self, key: &str, question: Value) -> Option<Value> {
        // A function that asks in a loop means a new question each time.
        let mut unique = key.to_owned();
        for repeat in 2.. {
            if !self.used.contains_key(&unique) && !self.questions.contains_key(&unique) {
                break;
            }
            unique = format!("{key}-{repeat}");
        }
        let answer = self.offered.remove(&unique);
        match &answer {
            Some(answer) => self.used.insert(unique, answer.clone()),
            None => self.questions.insert(unique, question),
        };
        answer
    }

    pub(super) fn has_questions(&self) -> bool {
        !self.questions.is_empty()
    }

    pub(crate) fn lacked(&mut self, capability: &'static str) {
        self.lacked = Some(capability);
    }

    /// The capability that the function needed in vain, as a client would declare it.
    pub(crate) fn missing_capability(&self) -> Option<Value> {
        self.lacked.map(|path| path.rsplit('.').fold(json!({}), |inner, name| json!({ name: inner })))
    }

    /// The `input_required` result, if there are questions to ask.
    pub(crate) fn next_round(&self, name: &str) -> Option<Value> {
        self.has_questions().then(|| {
            let state = pack(name, &URL_SAFE_NO_PAD.encode(json!(self.used).to_string()));
            json!({ "resultType": "input_required", "inputRequests": self.questions, "requestState": state })
        })
    }
}

fn pack(name: &str, answers: &str) -> String {
    // FNV-1a, since std's hasher may differ between two builds that serve side by side.
    let bytes = name.bytes().chain([0]).chain(answers.bytes());
    let checksum =
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{FORMAT}.{checksum:016x}.{answers}")
}

fn unpack(name: &str, state: &str) -> Option<Map<String, Value>> {
    let (_, answers) = state.rsplit_once('.').filter(|(_, answers)| pack(name, answers) == state)?;
    serde_json::from_slice(&URL_SAFE_NO_PAD.decode(answers).ok()?).ok()
}

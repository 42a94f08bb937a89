//! JSON-RPC 2.0: requests, notifications, batches and errors. It knows nothing of battles.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Diagnostics, did_you_mean};
use crate::report::check::DiagnosticJson;
use crate::report::compact_json;

/// The first four are the specification's.
#[derive(Clone, Copy)]
pub(super) enum Code {
    NotJson = -32700,
    BadRequest = -32600,
    UnknownMethod = -32601,
    BadParams = -32602,
    ScriptFault = -32000,
    HistoryMisfit = -32001,
    TooManyBattles = -32002,
}

#[derive(Clone)]
pub(super) struct Error(pub Code, pub Diagnostic);

impl From<Diagnostic> for Error {
    fn from(fault: Diagnostic) -> Self {
        Error(Code::ScriptFault, fault)
    }
}

impl From<Diagnostics> for Error {
    fn from(faults: Diagnostics) -> Self {
        Diagnostic::from(faults).into()
    }
}

pub(super) fn bad_params(fault: Diagnostic) -> Error {
    Error(Code::BadParams, fault)
}

/// A result, as JSON.
pub(super) type Reply = Result<String, Error>;

/// A request's params, of which each is taken once.
pub(super) struct Params(Vec<(String, Value)>);

impl Params {
    /// `names` are in the order that a list gives them in.
    pub fn read(given: Value, names: &[&str]) -> Result<Self, Error> {
        let params = match given {
            Value::Array(list) if list.len() > names.len() => {
                let fault = format!("this method takes {} params at most, not {}", names.len(), list.len());
                return Err(bad_params(Diagnostic::new(fault)));
            }
            Value::Array(list) => names.iter().map(|&name| name.to_owned()).zip(list).collect(),
            Value::Object(params) => params.into_iter().collect(),
            _ => Vec::new(),
        };
        if let Some(name) = params.iter().map(|(name, _)| name).find(|name| !names.contains(&name.as_str())) {
            let fault = Diagnostic::new(format!("this method takes no param `{name:.100}`"));
            return Err(bad_params(fault.maybe_hint(did_you_mean(name, names))));
        }
        Ok(Self(params))
    }

    fn take(&mut self, name: &str) -> Option<Value> {
        self.0.iter().position(|(key, _)| key == name).map(|index| self.0.swap_remove(index).1)
    }

    /// Null counts as left out. `what` says what it must be.
    pub fn optional<T: DeserializeOwned>(&mut self, name: &str, what: &str) -> Result<Option<T>, Error> {
        let value = self.take(name).unwrap_or_default();
        serde_json::from_value(value)
            .map_err(|_| bad_params(Diagnostic::new(format!("`{name}` must be {what}"))))
    }

    pub fn needed<T: DeserializeOwned>(&mut self, name: &str, what: &str) -> Result<T, Error> {
        self.optional(name, what)?
            .ok_or_else(|| bad_params(Diagnostic::new(format!("`{name}` is missing: give {what}"))))
    }
}

/// Carries out the requests in `line` with `call`, and gives `write` the line that answers them, if
/// any does. A batch is written piece by piece, since its results could outgrow the memory.
pub(super) fn answer(line: &[u8], mut call: impl FnMut(&str, Value) -> Reply, write: &mut impl FnMut(&str)) {
    match serde_json::from_slice(line) {
        Ok(Value::Array(batch)) if !batch.is_empty() => {
            let mut is_first = true;
            for (id, reply) in batch.into_iter().filter_map(|request| respond(request, &mut call)) {
                write(if std::mem::take(&mut is_first) { "[" } else { "," });
                write_response(&id, reply, "}", write);
            }
            if !is_first {
                write("]\n");
            }
        }
        Ok(request) => {
            if let Some((id, reply)) = respond(request, &mut call) {
                write_response(&id, reply, "}\n", write);
            }
        }
        Err(error) => {
            refuse(Error(Code::NotJson, Diagnostic::new(format!("this line is not JSON: {error}"))), write)
        }
    }
}

/// Answers a line whose id is not known.
pub(super) fn refuse(error: Error, write: &mut impl FnMut(&str)) {
    write_response(&Value::Null, Err(error), "}\n", write);
}

/// A notification, which has no id, gets no response even if it fails.
fn respond(request: Value, call: &mut impl FnMut(&str, Value) -> Reply) -> Option<(Value, Reply)> {
    let invalid = |id: Option<Value>, cause: &str| {
        Some((id.unwrap_or_default(), Err(Error(Code::BadRequest, Diagnostic::new(cause)))))
    };
    let Value::Object(request) = request else {
        return invalid(None, "a request is an object, and a batch is a list of one or more");
    };
    let mut request = Params(request.into_iter().collect());
    let [id, version, method, params] = ["id", "jsonrpc", "method", "params"].map(|key| request.take(key));
    if matches!(id, Some(Value::Bool(_) | Value::Array(_) | Value::Object(_))) {
        return invalid(None, "`id` must be a number, a string or null");
    }
    if version.is_none_or(|version| version != "2.0") {
        return invalid(id, "`jsonrpc` must be \"2.0\"");
    }
    let Some(Value::String(method)) = method else { return invalid(id, "`method` must be a string") };
    if !matches!(params, None | Some(Value::Array(_) | Value::Object(_))) {
        return invalid(id, "`params` must be an object or a list");
    }
    let reply = call(&method, params.unwrap_or_default());
    Some((id?, reply))
}

fn write_response(id: &Value, reply: Reply, end: &str, write: &mut impl FnMut(&str)) {
    let (key, value) = match reply {
        Ok(result) => (r#","result":"#, result),
        Err(Error(code, fault)) => {
            let error = json!({ "code": code as i32, "message": fault.message(), "data": DiagnosticJson::from(&fault) });
            (r#","error":"#, compact_json(&error))
        }
    };
    [r#"{"jsonrpc":"2.0","id":"#, &compact_json(id), key, &value, end].into_iter().for_each(write);
}

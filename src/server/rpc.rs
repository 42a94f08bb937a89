//! JSON-RPC 2.0: requests, notifications, batches and errors. It knows nothing of battles.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::diagnostic::{Diagnostic, Diagnostics, did_you_mean};
use crate::report::check::Finding;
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
pub(super) struct Params(Map<String, Value>);

impl Params {
    /// `names` are in the order that a list gives them in.
    pub fn read(given: Value, names: &[&str]) -> Result<Self, Error> {
        let params = match given {
            Value::Array(list) if list.len() > names.len() => {
                let fault = format!("this method takes {} params at most, not {}", names.len(), list.len());
                return Err(bad_params(Diagnostic::new(fault)));
            }
            Value::Array(list) => names.iter().map(|&name| name.to_owned()).zip(list).collect(),
            Value::Object(params) => params,
            _ => Map::new(),
        };
        if let Some(name) = params.keys().find(|name| !names.contains(&name.as_str())) {
            let fault = Diagnostic::new(format!("this method takes no param `{name:.100}`"));
            return Err(bad_params(fault.maybe_hint(did_you_mean(name, names))));
        }
        Ok(Self(params))
    }

    /// Null counts as left out. `what` says what it must be.
    pub fn optional<T: DeserializeOwned>(&mut self, name: &str, what: &str) -> Result<Option<T>, Error> {
        let value = self.0.swap_remove(name).unwrap_or_default();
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
            for response in batch.into_iter().filter_map(|request| respond(request, &mut call)) {
                write(if std::mem::take(&mut is_first) { "[" } else { "," });
                write(&response);
            }
            if !is_first {
                write("]\n");
            }
        }
        Ok(request) => respond(request, &mut call).into_iter().for_each(|response| write(&(response + "\n"))),
        Err(error) => {
            refuse(Error(Code::NotJson, Diagnostic::new(format!("this line is not JSON: {error}"))), write)
        }
    }
}

/// Answers a line whose id is not known.
pub(super) fn refuse(error: Error, write: &mut impl FnMut(&str)) {
    write(&(response(&Value::Null, Err(error)) + "\n"));
}

/// A notification, which has no id, gets no response even if it fails.
fn respond(request: Value, call: &mut impl FnMut(&str, Value) -> Reply) -> Option<String> {
    let invalid = |id: Option<Value>, cause: &str| {
        Some(response(&id.unwrap_or_default(), Err(Error(Code::BadRequest, Diagnostic::new(cause)))))
    };
    let Value::Object(mut request) = request else {
        return invalid(None, "a request is an object, and a batch is a list of one or more");
    };
    let [id, version, method, params] =
        ["id", "jsonrpc", "method", "params"].map(|key| request.swap_remove(key));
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
    Some(response(&id?, reply))
}

fn response(id: &Value, reply: Reply) -> String {
    let (key, value) = match reply {
        Ok(result) => ("result", result),
        Err(Error(code, fault)) => {
            let error =
                json!({ "code": code as i32, "message": fault.message(), "data": Finding::from(&fault) });
            ("error", compact_json(&error))
        }
    };
    format!(r#"{{"jsonrpc":"2.0","id":{},"{key}":{value}}}"#, compact_json(id))
}

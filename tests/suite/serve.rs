//! `codemon serve`

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::{Ran, Scratch, command};

pub struct Client {
    server: Child,
    output: BufReader<ChildStdout>,
    scratch: Scratch,
}

impl Client {
    pub fn new(scratch: Scratch, options: &str) -> Self {
        let mut serve = command(scratch.path(""));
        serve.arg("serve").args(options.split_whitespace()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = serve.stderr(File::create(scratch.path("stderr")).unwrap()).spawn().unwrap();
        Self { output: BufReader::new(server.stdout.take().unwrap()), server, scratch }
    }

    /// All that the server answers to these lines: what comes before its answer to one more.
    pub fn exchange(&mut self, lines: &[u8]) -> Vec<Value> {
        let input = self.server.stdin.as_mut().unwrap();
        input.write_all(&[lines, b"\n{\"id\":\"end\"}\n"].concat()).unwrap();
        let lines =
            (&mut self.output).lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        let mut has_ended = false;
        let responses = lines.take_while(|response| {
            has_ended = response["id"] == "end";
            !has_ended
        });
        let responses = responses.collect();
        assert!(has_ended, "{}", self.scratch.read("stderr"));
        responses
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        self.exchange(request.to_string().as_bytes()).remove(0)
    }

    #[track_caller]
    fn result(&mut self, method: &str, params: Value) -> Value {
        let response = self.call(method, params);
        response.get("result").unwrap_or_else(|| panic!("{response}")).clone()
    }

    #[track_caller]
    pub fn start(&mut self, params: Value) -> Value {
        self.result("start", params)
    }

    #[track_caller]
    fn choose(&mut self, view: &Value, choice: usize) -> Value {
        self.result("choose", json!({ "battle": view["battle"], "choice": choice }))
    }

    #[track_caller]
    fn fails(&mut self, method: &str, params: Value, code: i32, part: &str) {
        let error = self.call(method, params)["error"].take();
        assert!(error["code"] == code && error.to_string().contains(part), "{error}");
    }
}

impl Drop for Client {
    /// It ends when its input closes.
    fn drop(&mut self) {
        let status = self.server.wait().unwrap();
        assert!(status.success() || std::thread::panicking());
    }
}

fn client() -> Client {
    Client::new(Scratch::new(), "")
}

/// All the views of a battle, and the choices that led through them.
fn play_out(client: &mut Client, params: Value) -> (Vec<Value>, Vec<usize>) {
    let (mut views, mut made) = (vec![client.start(params)], Vec::new());
    while let Some(choices) = views[made.len()]["decision"]["choices"].as_array() {
        made.push(made.len() * 7 / 2 % choices.len());
        views.push(client.choose(&views[made.len() - 1], made[made.len() - 1]));
    }
    (views, made)
}

fn events(views: &[Value]) -> Vec<Value> {
    views.iter().flat_map(|view| view["events"].as_array().unwrap().clone()).collect()
}

const MATCH_UPS: [[&str; 3]; 4] = [
    ["Go", "SQL", "classic"],
    ["Systems", "Enterprise", "elemental"],
    ["Toolchain", "Codebase", "classic"],
    ["Frontenders", "Backenders", "rounds"],
];

#[test]
fn a_battle_has_the_events_of_the_command_on_the_same_seed_and_choices() {
    let mut client = client();
    for [one, two, rules] in MATCH_UPS {
        let params = |players| json!({ "one": one, "two": two, "rules": rules, "strategy": "random", "seed": 5, "players": players });
        let line = format!("battle {one} {two} --rules {rules} --strategy random --seed 5");
        let (report, unplayed) =
            (Scratch::new().run(&format!("{line} --format json")).json(), client.start(params(json!([]))));
        assert_eq!((&unplayed["events"], &unplayed["winner"]), (&report["events"], &report["winner"]));

        let (views, made) = play_out(&mut client, params(json!([1])));
        let scratch = Scratch::new()
            .with("typed", made.iter().map(|index| format!("{}\n", index + 1)).collect::<String>());
        let typed = File::open(scratch.path("typed")).unwrap();
        let transcript =
            Ran::from(command(scratch.path("")).args(line.split(' ')).arg("--play").stdin(typed)).ok();
        let lines: Vec<_> =
            events(&views).iter().filter_map(|event| event["text"].as_str().map(str::to_owned)).collect();
        assert_eq!(lines, transcript.lines().collect::<Vec<_>>());
    }
}

#[test]
fn any_views_history_resumes_its_battle_in_another_server() {
    let (mut first, mut second) = (client(), client());
    for ([one, two, rules], players) in
        MATCH_UPS.into_iter().zip([json!([2]), json!([1]), json!([1, 2]), json!([1, 2])])
    {
        let mut params = json!({ "one": one, "two": two, "rules": [rules], "players": players });
        let (views, _) = play_out(&mut first, params.clone());
        for view in views.iter().step_by(9).chain(views.last()) {
            (params["seed"], params["history"]) = (view["seed"].clone(), view["history"].clone());
            let (resumed, made) = (second.start(params.clone()), view["history"].as_array().unwrap().len());
            assert_eq!(resumed["events"], json!(events(&views[..=made])));
            ["monsters", "decision", "history", "outcome"]
                .iter()
                .for_each(|key| assert_eq!(resumed[key], views[made][key]));
        }
    }
}

#[test]
fn a_stored_history_opens_until_the_packs_change_its_battle() {
    let params = json!({ "one": "Scheme", "two": "C", "history": ["1:a6aa", "0:02fb"] });
    assert_eq!(client().start(params.clone())["monsters"][1]["hp"], 31);
    for change in [
        "skills.immutable.strength=4",
        "monsters.Scheme.moves=immutable,recursion",
        "monsters.Scheme.moves=immutable",
    ] {
        Client::new(Scratch::new(), &format!("--set {change}")).fails(
            "start",
            params.clone(),
            -32001,
            "choice 1 of this history",
        );
    }
    client().fails(
        "start",
        json!({ "one": "Scheme", "two": "C", "history": vec![0; 30] }),
        -32001,
        "the battle is over",
    );
}

#[test]
fn a_view_never_shows_a_hidden_choice() {
    let mut client = client();
    let mut seen_after = |choice| {
        let view = client.start(
            json!({ "one": "Systems", "two": "Java", "rules": "rounds", "seed": 1, "players": [1, 2] }),
        );
        let mut view = client.choose(&view, choice);
        view["battle"].take();
        view
    };
    let first = seen_after(0);
    assert_eq!(first["decision"]["side"], 2);
    (1..5).for_each(|choice| assert_eq!(seen_after(choice), first));
}

#[test]
fn it_follows_the_specification() {
    let mut client = client();
    let mut answers = |line: &str| {
        let brief = |response: &Value| json!([response["id"], response["error"]["code"]]);
        let responses = client.exchange(line.as_bytes());
        let briefs = responses
            .iter()
            .map(|line| line.as_array().map_or_else(|| brief(line), |all| all.iter().map(brief).collect()));
        briefs.collect::<Value>()
    };
    let start = r#""jsonrpc":"2.0","method":"start","params":["C","C"]"#;
    for (line, expected) in [
        (format!("\u{feff}{{{start},\"id\":\"a\"}}\r\n \r\n"), json!([["a", null]])),
        (format!("{{{start},\"id\":null}}"), json!([[null, null]])),
        (format!("{{{start}}}\n[{{{start}}}]"), json!([])),
        (format!("[{{{start},\"id\":1.5}},{{{start}}},7]"), json!([[[1.5, null], [null, -32600]]])),
        (format!("{{{start},\"id\":[]}}"), json!([[null, -32600]])),
        (format!("{{{start}"), json!([[null, -32700]])),
        ("[".repeat(9_999), json!([[null, -32700]])),
        ("[]".to_owned(), json!([[null, -32600]])),
        (r#"{"id":2,"method":"list"}"#.to_owned(), json!([[2, -32600]])),
        (r#"{"jsonrpc":"2.0","method":1}"#.to_owned(), json!([[null, -32600]])),
        (r#"{"jsonrpc":"2.0","id":3,"method":"list","params":1}"#.to_owned(), json!([[3, -32600]])),
        (r#"{"jsonrpc":"2.0","id":4,"method":"lisp"}"#.to_owned(), json!([[4, -32601]])),
        (r#"{"jsonrpc":"2.0","method":"lisp"}"#.to_owned(), json!([])),
    ] {
        assert_eq!(answers(&line), expected, "{line:.99}");
    }
    assert_eq!(client.result("list", json!({})), Scratch::new().run("list --format json").json());
}

#[test]
fn bad_params_name_their_cause_and_leave_the_battle_as_it_was() {
    let mut client = client();
    let view = client.start(json!(["Scheme", "C"]));
    for (method, params, part) in [
        ("start", json!({ "one": "C" }), "`two` is missing"),
        ("start", json!({ "one": "C", "two": "Schem" }), "did you mean `Scheme`?"),
        ("start", json!({ "one": "C", "two": "C", "rule": "rounds" }), "did you mean `rules`?"),
        ("start", json!({ "one": "C", "two": "C", "rules": "round" }), "did you mean `rounds`?"),
        ("start", json!({ "one": "C", "two": "C", "seed": -1 }), "`seed` must be"),
        ("start", json!({ "one": "C", "two": "C", "players": [0] }), "`players` must be"),
        ("start", json!({ "one": "C", "two": "C", "history": ["x"] }), "`history` must be"),
        ("choose", json!([1, 2]), "there is no choice 2: they go from 0 to 1"),
        ("choose", json!([1, "recursion"]), "`choice` must be an index"),
        ("choose", json!([1, 0, 0]), "2 params at most"),
        ("close", json!([2]), "battle 2 is not open"),
    ] {
        client.fails(method, params, -32602, part);
    }
    assert_eq!(client.choose(&view, 0)["monsters"][1]["hp"], 34);
}

#[test]
fn a_scripts_fault_ends_only_its_battle_and_its_print_goes_aside() {
    for (body, part) in [("foe:oops()", "\"line\":3"), ("while true do end", "the limit `")] {
        let pack = crate::battles::with_hook(&format!("print('in a hook') {body}"))
            .with("scripts/loud.lua", "print('at loading') return {}");
        let mut client = Client::new(pack, "--limit hook_steps=1000");
        let [faulty, sound] = ["Hero", "Scheme"].map(|name| client.start(json!([name, "C"])));
        (0..2).for_each(|_| client.fails("choose", json!([faulty["battle"], 0]), -32000, part));
        assert_eq!(client.choose(&sound, 0)["monsters"][1]["hp"], 34);
        client.result("close", json!([faulty["battle"]]));
        assert_eq!(client.scratch.read("stderr"), "at loading\nin a hook\n");
    }
}

#[test]
fn lines_and_open_battles_have_limits() {
    let mut client = Client::new(Scratch::new(), "--limit line_kilobytes=1 --limit open_battles=1");
    let request = r#"{"jsonrpc":"2.0","id":1,"method":"start","params":["C","C"]}"#;
    let responses = client.exchange(format!("{request:1025}\n{request:9999}\n{request:1024}").as_bytes());
    assert!(
        responses.len() == 3 && responses[..2].iter().all(|one| one.to_string().contains("line_kilobytes"))
    );
    client.fails("start", json!(["C", "C"]), -32002, "open_battles");
    client.result("close", json!([responses[2]["result"]["battle"]]));
    client.start(json!(["C", "C"]));
}

#[test]
fn texts_that_battles_make_do_not_fill_the_memory() {
    let pack = crate::battles::with_hook("self.count = ('x'):rep(200000) .. math.random(1e9)");
    let mut client = Client::new(pack, "--limit memory_megabytes=16 --limit milliseconds=60000");
    let early = client.start(json!(["Scheme", "C"]));
    for _ in 0..100 {
        let view = client.start(json!(["Hero", "C"]));
        client.choose(&view, 0);
        client.result("close", json!([view["battle"]]));
    }
    assert_eq!(client.choose(&early, 0)["monsters"][1]["hp"], 34);
}

#[test]
fn a_battle_without_events_is_otherwise_the_same() {
    let mut client = client();
    for [one, two, rules] in MATCH_UPS {
        let [told, quiet] = [true, false].map(|events| {
            play_out(
                &mut client,
                json!({ "one": one, "two": two, "rules": rules, "seed": 2, "events": events }),
            )
            .0
        });
        assert!(events(&quiet).is_empty() && !events(&told).is_empty());
        assert_eq!(told[told.len() - 1]["history"], quiet[quiet.len() - 1]["history"]);
    }
}

#[test]
fn a_hint_rates_each_choice_and_sees_no_hidden_one() {
    let moves =
        "[{ name = 'tap', strength = 0, usage_limit = 2 }, { name = 'hit', strength = 1, usage_limit = 2 }]";
    let entries = format!("[monsters.Duelist]\nmax_hp = 1\nspeed_score = 1\nmoves = {moves}");
    let mut client =
        Client::new(Scratch::pack().with("content/duel.toml", entries), "--limit milliseconds=120000");
    let view = client.start(json!({ "one": "Duelist", "two": "Duelist", "strategy": "greedy" }));
    let odds: Vec<f64> =
        serde_json::from_value(client.result("hint", json!([view["battle"]]))["odds"].take()).unwrap();
    assert!(odds.len() == 2 && odds[1] > odds[0] && odds[1] > 0.9, "{odds:?}");
    client.choose(&view, 1);
    client.fails("hint", json!([view["battle"]]), -32602, "the battle is over");

    let hints = [0, 1].map(|choice| {
        let view = client.start(
            json!({ "one": "Duelist", "two": "Duelist", "rules": "rounds", "seed": 1, "players": [1, 2] }),
        );
        client.choose(&view, choice);
        client.result("hint", json!([view["battle"]]))
    });
    assert_eq!(hints[0], hints[1]);
}

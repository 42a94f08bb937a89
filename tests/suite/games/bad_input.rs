//! Mistakes, damaged files, and packs that ask too much.

use proptest::prelude::*;

use super::{game, play};
use crate::support::{Ran, Scratch, seeded};

#[test]
fn bad_entry_is_refused_at_its_line() {
    let pack = game("").with(
        "content/games.toml",
        "[games.mine]\nwidth = 90000\nbackground = 'whit'\ntick_seconds = 0\nhieght = 3",
    );
    play(&pack, "").fails(&[
        "games.toml:2",
        "`image_side`",
        "did you mean `white`?",
        "from 0.001 to 60",
        "did you mean `height`?",
    ]);
    play(&game("").with("content/games.toml", ""), "").fails(&["[games.mine]"]);
}

#[test]
fn position_that_stops_being_a_number_points_to_the_class() {
    let pack = game(
        "local Ball = GameObject:extend('ball')
        function Ball:update() self.x = 0 / 0 end
        function Game:on_start() self:add(Ball.new()) end",
    );
    play(&pack, "").fails(&["`x` must be a number, not NaN", "mine.lua:2", "class `ball`", "at tick 1"]);
}

#[test]
fn nil_is_named_with_the_nearest_field() {
    let cases = [
        ("self.x = self.x + self.sped", "`self.sped` is nil", "did you mean `speed`?"),
        ("self.y = self.bonus or world.scor * 2", "`world.scor` is nil", "did you mean `score`?"),
        ("world.player.x = 3", "`world.player` is nil", ""),
        ("print('self.a ' .. self.nme) -- self.b", "`self.nme` is nil", "did you mean `name`?"),
        ("if self.sped > 3 then end", "`self.sped` is nil", ""),
        ("self:keep_insde(world)", "`self:keep_insde` is nil", "did you mean `keep_inside`?"),
        ("local step = self.sped self.x += step", "is nil", ""),
        ("self.x = math.abs(self.sped)", "`self.sped` is nil", ""),
        ("self:is_inside(self.xx, 3)", "`self.xx` is nil", "must be a number"),
    ];
    for (line, what, hint) in cases {
        let pack = game(&format!(
            "local Ball = GameObject:extend('ball', {{ state = {{ speed = 1, name = 'b' }} }})
            function Ball:update(world)\n{line}\nend
            function Game:on_start() self.score = 0 self:add(Ball.new()) end"
        ));
        play(&pack, "").fails(&[what, hint, "mine.lua:4"]);
    }
}

#[test]
fn missing_image_is_blamed_on_the_line_that_names_it() {
    let pack = game("function Game:on_start()\nself:add(GameObject.new()).image = 'images/Duck.png'\nend");
    play(&pack, "").fails(&["mine.lua:3", "did you mean `duck.svg`?"]);
}

#[test]
fn damaged_replay_is_refused_at_its_line() {
    let cases = [
        ("", "needs the key `events`"),
        ("events = [{ tick = 0, down = 'a'", "not valid TOML"),
        ("events = [{ tick = -1, down = 'a' }]", "a whole number of 0 or more"),
        ("events = [{ tick = 0, down = 'rihgt' }]", "did you mean `right`?"),
        ("events = [{ tick = 0, clik = [1, 2] }]", "did you mean `click`?"),
        ("events = [{ tick = 0, click = [1] }]", "a point"),
        ("events = [{ tick = 0, down = 'a', up = 'a' }]", "exactly one of"),
        ("events = [{ tick = 2000000, key = 'a' }]", "the limit `ticks`"),
        ("seed = 1.5\nevents = []", "a whole number"),
    ];
    let pack = game("");
    for (replay, message) in cases {
        pack.write("replay.toml", replay);
        play(&pack, "--replay replay.toml").fails(&[message, "replay.toml:1"]);
    }
}

#[test]
fn file_that_could_not_be_saved_is_refused_before_the_game() {
    let pack = game("function Game:on_start() print('started') end").with("replay.toml", "events = []");
    assert!(
        !play(&pack, "--record nowhere/replay.toml")
            .fails(&["its folder does not exist"])
            .contains("started")
    );
    assert_eq!(play(&pack, "--replay replay.toml --gif replay.toml").code, Some(2));
}

fn show(name: &str, bytes: impl AsRef<[u8]>) -> Ran {
    let pack = game(&format!("function Game:draw(canvas) canvas:image('{name}', 0, 0) end"));
    play(&pack.with(&format!("content/images/{name}"), bytes), "--ticks 0")
}

fn svg(body: &str) -> Ran {
    show("a.svg", format!("<svg xmlns='http://www.w3.org/2000/svg' width='900' height='900'>{body}</svg>"))
}

#[test]
fn broken_image_is_refused_where_it_is_used() {
    let png = |width, height| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image::GrayImage::new(width, height).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        bytes.into_inner()
    };
    show("a.png", "not a picture").fails(&["`a.png` cannot be read", "mine.lua:2"]);
    show("a.png", &png(20, 20)[..50]).fails(&["`a.png` cannot be read"]);
    show("a.png", png(9000, 1)).fails(&["`image_side`"]);
    show("a.svg", "<svg").fails(&["`a.svg` cannot be read"]);
    let pack = game("function Game:draw() return Image.file('a.png') end")
        .with("content/images/a.png", png(600, 600));
    play(&pack, "--ticks 0 --limit image_megabytes=4").fails(&["once it is unpacked"]);
}

#[test]
fn svg_cannot_reach_other_files_or_unfold() {
    svg("<image href='../pack.toml' width='9' height='9'/>").fails(&["<image>"]);
    let doubling = (1..30).map(|n| format!("<g id='g{n}'><use href='#g{0}'/><use href='#g{0}'/></g>", n - 1));
    svg(&format!("<path id='g0' d='M0 0h9v9'/>{}", doubling.collect::<String>())).fails(&["`svg_kilobytes`"]);
    svg("<mask id='m'><path d='M0 0h9v9' mask='url(#m)'/></mask><g mask='url(#m)'/>")
        .fails(&["contains itself"]);
    svg(&format!("{}{}", "<g>".repeat(100_000), "</g>".repeat(100_000))).fails(&["a.svg"]);
    let blurs = "<feGaussianBlur stdDeviation='2'/>".repeat(200);
    svg(&format!("<filter id='f'>{blurs}</filter><rect width='900' height='900' filter='url(#f)'/>"))
        .fails(&["too many layers"]);
    show("a.svg", "<!DOCTYPE svg [<!ENTITY a 'b'><!ENTITY c '&a;&a;'>]><svg/>").fails(&["entities"]);
    svg("<style>path{mask:url(#m)}</style><mask id='m'><path d='M0 0h9v9'/></mask><path d='M0 0h9v9'/>")
        .fails(&["contains itself"]);
    let markers = (1..20).map(|n| {
        format!("<marker id='m{n}'><path d='M0 0h1v1h1v1h1v1h1v1' marker-mid='url(#m{})'/></marker>", n - 1)
    });
    svg(&format!("{}<g marker-mid='url(#m19)'><path d='M0 0h9v9'/></g>", markers.collect::<String>()))
        .fails(&["`svg_kilobytes`"]);
    svg("<pattern id='p' width='90000' height='90000' patternUnits='userSpaceOnUse'><path d='M0 0h9v9'/></pattern><rect width='9' height='9' fill='url(#p)'/>").fails(&["too many layers"]);
}

#[test]
fn endless_drawing_and_hoarding_are_stopped() {
    let cases = [
        ("function Game:draw(canvas) while true do canvas:rectangle(0, 0, 99, 99) end end", "steps=100000"),
        (
            "function Game:draw() local i = Image.circle(3) for _ = 1, 60 do i = i:overlay(i) end return i end",
            "steps=100000",
        ),
        ("function Game:on_tick() while true do self:add(GameObject.new()) end end", "objects=500"),
        ("function Game:on_tick() for n = 1, 1e6 do self[n] = self:picture() end end", "memory_megabytes=8"),
    ];
    for (methods, limit) in cases {
        play(&game(methods), &format!("--ticks 1 --limit {limit}"))
            .fails(&[limit.split('=').next().unwrap(), "mine.lua:2"]);
    }
}

#[test]
fn canvas_is_of_no_use_after_draw() {
    let pack = game(
        "function Game:draw(canvas) self.canvas = canvas end\nfunction Game:on_tick() self.canvas:circle(0, 0, 5) end",
    );
    play(&pack, "").fails(&["only while `draw` runs", "mine.lua:3"]);
}

/// Calls everything with arguments picked from odd values, and counts the calls that were accepted.
const ODD_CALLS: &str = r##"
local numbers = { 0, 1, 3, 20, -7, 0.3, 1e-9, 500, 8192, 1e6, -1e300, 1e308, 0 / 0, math.huge }
local values = { "duck.svg", "red", "top", "a\0\255\nb", {}, true, Image.text("Hi"), GameObject.new(), GameObject, World.new(), Sound.noise(1), TileMap.new({ rows = "#", tile_size = 8, tiles = { ["#"] = { solid = true } } }) }
local keys = { "thickness", "radius", "size", "wrap", "width", "rotation", "opacity", "points" }
local function odd()
  local n = random.pick(numbers)
  return random.pick({ n, n, n, n, n, random.pick(values), { [random.pick(keys)] = n }, { { n, 0 }, { 3, n }, { 9, 9 } } })
end
local Odd, accepted = World:extend("odd", { width = 30, height = 20 }), 0
function Odd:draw(canvas)
  for _, owner in ipairs({ Image, GameObject, World, Sound, TileMap }) do
    for name, method in pairs(owner) do
      if type(method) == "function" and name ~= "send_ticks" and name ~= "extend" then
        local arguments = { random.pick({ odd(), random.pick(values) }), odd(), odd(), odd(), odd() }
        local ok, result = pcall(method, table.unpack(arguments, 1, math.random(5)))
        if ok and getmetatable(result) == "Image" and result.width * result.height < 1e5 then
          table.insert(values, result)
          canvas:image(result, 5, 5)
          accepted = accepted + 1
        end
      end
    end
  end
  for _, name in ipairs({ "circle", "ellipse", "rectangle", "triangle", "star", "line", "polygon", "text", "image" }) do
    pcall(canvas[name], canvas, table.unpack({ odd(), odd(), odd(), odd(), odd() }, 1, math.random(5)))
  end
end
for _ = 1, 60 do pcall(World.picture, Odd.new()) end
print(accepted)"##;

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn odd_arguments_never_crash(seed: u32) {
        let ran = Scratch::new().with("odd.lua", ODD_CALLS).run(&format!("run odd.lua --seed {seed} {}", super::PATIENT));
        prop_assert!(ran.ok().trim().parse::<u32>().unwrap() > 20);
    }
}

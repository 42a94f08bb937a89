//! Games: the time of one tick and its picture.

use codemon::{Engine, Limits, Options, Packs};
use divan::Bencher;

use crate::support::Scratch;

/// Objects that bounce around an 800 by 600 canvas. Each workload adds to `Thing`.
const CROWD: &str = r#"
local Thing = GameObject:extend("thing", { width = 32, height = 32 })
function Thing:move()
  self.x, self.y = self.x + self.dx, self.y + self.dy
  if self.x < 0 or self.x > 800 then self.dx = -self.dx end
  if self.y < 0 or self.y > 600 then self.dy = -self.dy end
end
local Crowd = World:extend("crowd", { width = 800, height = 600, params = { count = 0 } })
function Crowd:on_start()
  for number = 1, self.count do
    local dx, dy = math.random() * 8 - 4, math.random() * 8 - 4
    self:add(Thing.new({ x = math.random(800), y = math.random(600), dx = dx, dy = dy, number = number }))
  end
end"#;

fn frames(bencher: Bencher, pack: &Scratch, name: &str) {
    let packs = Packs::load(&[pack.path("")], Limits::default()).unwrap();
    let mut game = Engine::new(packs, Options::default()).unwrap().start_game(name, 1).unwrap();
    bencher
        .bench_local(|| game.tick().and_then(|()| game.picture().map(|picture| picture.rgba()[0])).unwrap());
}

fn crowd(bencher: Bencher, count: usize, methods: &str) {
    let pack = Scratch::pack()
        .with("content/games.toml", format!("[games.crowd]\ncount = {count}"))
        .with("scripts/crowd.lua", format!("{CROWD}\nThing.update = Thing.move\n{methods}\nreturn Crowd"));
    frames(bencher, &pack, "crowd");
}

#[divan::bench(args = [100, 10_000])]
fn sprites(bencher: Bencher, count: usize) {
    crowd(bencher, count, "Thing.image = 'bubble.svg'");
}

#[divan::bench(args = [2_000])]
fn spinning_sprites(bencher: Bencher, count: usize) {
    crowd(
        bencher,
        count,
        "Thing.image = 'duck.svg' function Thing:update() self:move() self.rotation = self.x end",
    );
}

#[divan::bench(args = [50, 2_000])]
fn objects_that_each_call_touching(bencher: Bencher, count: usize) {
    let methods = "Thing.image, Thing.width, Thing.height = 'coin.svg', 16, 16
        function Thing:update(world) self:move() self.opacity = world:touching(self)[1] and 0.5 or 1 end";
    crowd(bencher, count, methods);
}

#[divan::bench(args = [2_000])]
fn moving_shapes_with_text(bencher: Bencher, count: usize) {
    let methods = "function Thing:draw(canvas)
          canvas:circle(self.x, self.y, 10 + self.number % 9, { color = 'gold', border_color = 'brown' })
          canvas:text(math.floor(self.x), self.x, self.y, { size = 12 })
        end";
    crowd(bencher, count, methods);
}

#[divan::bench(args = ["alarm_clock", "apple_orchard", "bug_hunt"])]
fn shipped_game(bencher: Bencher, name: &str) {
    frames(bencher, &Scratch::pack(), name);
}

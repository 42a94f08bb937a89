//! Games: the time of one tick and its picture.

use codemon::{Engine, Limits, Options, Packs};
use divan::Bencher;

use crate::support::Scratch;

/// Objects that bounce around an 800 by 600 canvas. Each workload adds to `Thing`.
const OBJECTS: &str = r#"
local Thing = GameObject:extend("thing", { width = 32, height = 32 })
function Thing:move()
  self.x, self.y = self.x + self.dx, self.y + self.dy
  if self.x < 0 or self.x > 800 then self.dx = -self.dx end
  if self.y < 0 or self.y > 600 then self.dy = -self.dy end
end
local Swarm = World:extend("swarm", { width = 800, height = 600, params = { count = 0 } })
function Swarm:on_start()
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

fn swarm(bencher: Bencher, count: usize, methods: &str) {
    let pack = Scratch::pack()
        .with("content/games.toml", format!("[games.swarm]\ncount = {count}"))
        .with("scripts/swarm.lua", format!("{OBJECTS}\nThing.update = Thing.move\n{methods}\nreturn Swarm"));
    frames(bencher, &pack, "swarm");
}

#[divan::bench(args = [100, 10_000])]
fn sprites(bencher: Bencher, count: usize) {
    swarm(bencher, count, "Thing.image = 'bubble.svg'");
}

#[divan::bench(args = [2_000])]
fn spinning_sprites(bencher: Bencher, count: usize) {
    swarm(
        bencher,
        count,
        "Thing.image = 'duck.svg' function Thing:update() self:move() self.rotation = self.x end",
    );
}

#[divan::bench(args = [50, 2_000])]
fn objects_that_each_call_touching(bencher: Bencher, count: usize) {
    let methods = "Thing.image, Thing.width, Thing.height = 'coin.svg', 16, 16
        function Thing:update(world) self:move() self.opacity = world:touching(self)[1] and 0.5 or 1 end";
    swarm(bencher, count, methods);
}

#[divan::bench(args = [2_000])]
fn moving_shapes_with_text(bencher: Bencher, count: usize) {
    let methods = "function Thing:draw(canvas)
          canvas:circle(self.x, self.y, 10 + self.number % 9, { color = 'gold', border_color = 'brown' })
          canvas:text(math.floor(self.x), self.x, self.y, { size = 12 })
        end";
    swarm(bencher, count, methods);
}

/// Tiles of 16 pixels on a canvas of 800 by 600, which 51 by 51 of them just fill as it scrolls.
#[divan::bench(args = [51, 1_000])]
fn map_of_side(bencher: Bencher, side: usize) {
    let script = format!(
        "local Land, art = World:extend('land'), Image.sheet('quest/tiles.png', 16, 16)
        function Land:on_start()
          local rows = table.create({side}, ('..,.T'):rep({side}):sub(1, {side}))
          self.map = TileMap.new({{ rows = rows, tile_size = 16, tiles = {{ ['.'] = art[1], [','] = art[3], T = art[9] }} }})
        end
        function Land:draw(canvas)
          self:center_camera(self.map.width / 2 + self.tick % 16, self.map.height / 2, self.map)
          self.map:draw(canvas)
        end
        return Land"
    );
    let entry = "[games.land]\nwidth = 800\nheight = 600\npixel_art = true";
    frames(
        bencher,
        &Scratch::pack().with("content/games.toml", entry).with("scripts/land.lua", script),
        "land",
    );
}

#[divan::bench(args = ["alarm_clock", "apple_orchard", "bug_hunt", "quest"])]
fn shipped_game(bencher: Bencher, name: &str) {
    frames(bencher, &Scratch::pack(), name);
}

//! Maps, the camera and pixel art. The files are as Tiled saved them, and `level.png` as its own renderer drew them.

use image::{Rgb, RgbImage};
use proptest::prelude::*;

use super::{PATIENT, game, play, screenshot};
use crate::support::{Scratch, seeded};

const LEVEL: &str = include_str!("files/level.tmx");

pub fn with_level(pack: Scratch, level: &str) -> Scratch {
    pack.with("content/maps/level.tmx", level)
        .with("content/maps/tiles.tsx", include_str!("files/tiles.tsx"))
        .with("content/maps/tiles.png", include_bytes!("files/tiles.png"))
}

#[test]
fn tiled_map_is_drawn_as_tiled_draws_it() {
    let pack = with_level(
        game("local map = TileMap.file('level.tmx') function Game:draw(canvas) map:draw(canvas) end"),
        LEVEL,
    )
    .with("content/games.toml", "[games.mine]\nwidth = 64\nheight = 24\ntick_seconds = 0.25");
    let drawn = image::load_from_memory(include_bytes!("files/level.png")).unwrap().into_rgb8();
    assert!(screenshot(&pack, "--ticks 1") == drawn);
    assert!(screenshot(&pack, "--ticks 2") != drawn, "a tile is animated");
}

#[test]
fn tiled_map_has_its_names_walls_and_objects() {
    let script = "local map = TileMap.file('level.tmx')
        print(map, map.width, map.properties.gravity, map:tile_at(20, 12), map:tile_at(1, 17), map:tile_at(1, 17, 'ground'))
        print(map:is_solid(4, 12), map:is_solid(20, 12), map:is_solid(44, 12), map:is_solid(60, 20), map:is_solid(-1, 0))
        for _, it in ipairs(map:objects()) do print(it.name, it.class, it.x, it.y, it.width, it.properties.to) end
        map:set_tile(20, 12, 'floor')
        print(#map:find('wall'), TileMap.file('level.tmx'):find('wall')[1].x)";
    let expected = "map (8 by 3 tiles) 64 0.1 wall tiles:3 floor\nfalse true true true false\n\
        start spawn 4 12 0 nil\n door 16 20 16 cave\n crate 52 20 8 nil\n0 20\n";
    for level in [LEVEL.to_owned(), format!("\u{feff}{}", LEVEL.replace('\n', "\r\n"))] {
        assert_eq!(with_level(Scratch::pack(), &level).lua(script).ok().replace('\t', " "), expected);
    }
}

#[test]
fn infinite_map_keeps_tileds_coordinates() {
    let chunk = format!("<chunk x='-16' y='-16' width='16' height='16'>{}2</chunk>", "0,".repeat(255));
    let level = format!(
        "<map version='1.8' orientation='orthogonal' width='4' height='4' tilewidth='8' tileheight='8' infinite='1'>
        <tileset firstgid='1' source='tiles.tsx'/><layer name='a' width='4' height='4'><data encoding='csv'>{chunk}</data></layer></map>"
    );
    let script =
        "local map = TileMap.file('level.tmx') print(map.left, map:find('wall')[1].x, map:is_solid(-1, -1))";
    assert_eq!(with_level(Scratch::pack(), &level).lua(script).ok(), "-128\t-4\ttrue\n");
}

#[test]
fn bad_map_is_refused_by_its_name() {
    let cases = [
        (LEVEL.replace("orthogonal", "isometric"), "only orthogonal"),
        (LEVEL.replace("width=\"8\" height=\"3\"", "width=\"9\" height=\"3\""), "has fewer tiles"),
        (LEVEL.replace("width=\"8\" height=\"3\"", "width=\"90000\" height=\"90000\""), "`map_tiles`"),
        (LEVEL.replace("zlib", "zstd"), "Tile Layer Format"),
        (LEVEL.replace("tiles.tsx", "../../../tiles.tsx"), "does not exist"),
        (LEVEL.replace("gid=\"3\"", "gid=\"77\""), "no tile 76"),
        (LEVEL.replace(" source=\"tiles.tsx\"", " tilecount=\"16000000\""), "`map_tiles`"),
        (LEVEL[..LEVEL.len() / 2].to_owned(), "cannot be read"),
        ("{ \"layers\": [] }".to_owned(), "save it as .tmx"),
    ];
    for (level, message) in cases {
        with_level(Scratch::pack(), &level).lua("TileMap.file('level.tmx')").fails(&[message, "level.tmx"]);
    }
}

/// Throws boxes about a closed room that a wall one tile thick divides.
const THROWS: &str = r#"
local size = random.pick({ 1, 7.3, 16 })
local rows = { "WWWWWWWWW", "W...W...W", "W...W.W.W", "W...W...W", "W...W...W", "WWWWWWWWW" }
local map = TileMap.new({ rows = rows, tile_size = size, tiles = { ["W"] = { solid = true } } })
for _ = 1, 30 do
  local box = GameObject.new({ x = 2.5 * size, y = 2.5 * size, width = random.pick({ 0, 0.3, 1, 3 }) * size, height = math.random() * size })
  for _ = 1, 20 do
    local function speed() return (math.random() - 0.5) * random.pick({ 0, 1, 100, 1e4, 1e12, 1e300 }) end
    local x, dx = box.x, speed()
    local is_stopped = box:slide(map, dx, speed())
    local gap = math.min(box:left_x() - size, 4 * size - box:right_x())
    assert(gap > -1e-6 and box:top_y() > size - 1e-6 and box:bottom_y() < 5 * size + 1e-6)
    assert(is_stopped and gap < 1e-6 or box.x == x + dx)
  end
end"#;

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn no_speed_takes_an_object_through_a_wall(seed: u32) {
        Scratch::new().with("main.lua", THROWS).run(&format!("run main.lua --seed {seed} {PATIENT}")).ok();
    }
}

#[test]
fn large_map_takes_no_more_steps_to_draw_than_a_small_one() {
    let pack = game(
        "local rows = table.create(1000, ('#'):rep(1000))
        function Game:on_start() self.map = TileMap.new({ rows = rows, tile_size = 8, tiles = { ['#'] = Image.circle(4) } }) end
        function Game:draw(canvas) self:set_camera(4000, 4000) for _ = 1, 1000 do self.map:draw(canvas) end end",
    );
    assert_eq!(screenshot(&pack, "--ticks 0 --limit steps=2000000")[(4, 4)], Rgb([0; 3]));
}

#[test]
fn camera_moves_the_world_and_the_mouse_but_not_the_screen() {
    let pack = game(
        "function Game:on_start()
          self:set_camera(100, 50)
          self:add(GameObject.new({ x = 105, y = 55, width = 2, height = 2, image = Image.rectangle(1, 1, 'red') }))
        end
        function Game:on_mouse_clicked(x, y) print(x, y, self:mouse_position()) print(self:to_screen(x, y)) end
        function Game:draw(canvas)
          canvas.screen:rectangle(10, 5, 2, 2, 'blue')
          World.draw(self, canvas)
          canvas:line(100, 70, 140, 70, 'lime')
          canvas:view(120, 50, 4):rectangle(1, 1, 1, 1)
        end",
    )
    .with("click.toml", "events = [{ tick = 0, click = [3, 4] }]");
    assert_eq!(play(&pack, "--replay click.toml --ticks 0").stderr, "103\t54\t103\t54\n3\t4\n");
    let shot = screenshot(&pack, "--ticks 0");
    assert_eq!(
        [(5, 5), (10, 5), (9, 20), (22, 2), (26, 2)].map(|at| shot[at].0),
        [[255, 0, 0], [0, 0, 255], [0, 255, 0], [0; 3], [255; 3]]
    );
}

#[test]
fn pixel_art_is_scaled_in_whole_sharp_pixels() {
    let sheet = RgbImage::from_fn(8, 4, |x, y| Rgb([x as u8 * 30, y as u8 * 60, 0]));
    let pack = game(
        "local frames = Image.sheet('sheet.png', 4, 4)
        function Game:draw(canvas) self:set_camera(0.3, -0.4) canvas:image(frames[#frames], 2.4, 1.6) end",
    )
    .with("content/games.toml", "[games.mine]\nwidth = 4\nheight = 4\npixel_art = true\nscale = 3")
    .with("content/images/sheet.png", "");
    sheet.save(pack.path("content/images/sheet.png")).unwrap();
    assert!(screenshot(&pack, "--ticks 0") == RgbImage::from_fn(12, 12, |x, y| sheet[(4 + x / 3, y / 3)]));
    assert_eq!(screenshot(&pack, "--ticks 0 --scale 1").width(), 4);
}

#[test]
fn games_own_scale_keeps_its_meaning() {
    let pack = game("").with("content/games.toml", "[games.mine]\nwidth = 9\nscale = 'minor'").with(
        "scripts/mine.lua",
        "local Game = World:extend('mine', { params = { scale = 'major' } })
        function Game:stop_when() return self.scale .. tostring(self.pixel_art) end
        return Game",
    );
    assert_eq!(
        (screenshot(&pack, "").width(), play(&pack, "").ok()),
        (9, "Ended after 0 ticks: minornil\n".into())
    );
}

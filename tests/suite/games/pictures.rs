//! The pixels of screenshots, GIFs and stored pictures.

use image::{Rgb, RgbImage, Rgba, RgbaImage};
use proptest::prelude::*;

use super::{game, play, screenshot};
use crate::support::{Scratch, seeded};

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn sprite_of_any_size_is_blended_where_it_belongs(
        (width, height, left, top) in (1..130u32, 1..40u32, -20..150i32, -20..30i32),
        opacity in prop::sample::select(vec![1.0, 0.5]),
    ) {
        let sprite = RgbaImage::from_fn(width, height, |x, y| Rgba([x * 7, y * 9, x + y, x * 31 + y * 57].map(|n| n as u8)));
        let draw = format!("canvas:image('a.png', {left}, {top}, {{ anchor = 'top_left', opacity = {opacity} }})");
        let pack = game(&format!("function Game:draw(canvas) {draw} end")).with("content/images/a.png", "")
            .with("content/games.toml", "[games.mine]\nwidth = 160\nheight = 30\nbackground = '#c86414'");
        sprite.save(pack.path("content/images/a.png")).unwrap();
        for (x, y, pixel) in screenshot(&pack, "--ticks 0").enumerate_pixels() {
            let above = sprite.get_pixel_checked((x as i32 - left) as u32, (y as i32 - top) as u32).map_or([0; 4], |pixel| pixel.0);
            let share = f64::from(above[3]) / 255.0 * opacity;
            for (channel, below) in [200.0, 100.0, 20.0].into_iter().enumerate() {
                let exact = f64::from(above[channel]) * share + below * (1.0 - share);
                prop_assert!((f64::from(pixel[channel]) - exact).abs() <= 3.0, "at {x}, {y}");
            }
        }
    }
}

#[test]
fn heap_of_sprites_looks_as_when_each_is_blended_at_once() {
    let heap = |between: &str| {
        let pack = game(&format!(
            "local images = {{ Image.circle(9, 'red'), Image.star(32, '#00f8'), Image.file('duck.svg', {{ width = 37 }}), Image.circle(40, 'tan') }}
            function Game:draw(canvas)
              for _ = 1, 300 do
                canvas:image(random.pick(images), math.random(-20, 170), math.random(-20, 60), {{ opacity = random.pick({{ 1, 1, 0.5 }}) }})
                {between}
              end
            end"
        ));
        screenshot(
            &pack.with("content/games.toml", "[games.mine]\nwidth = 150\nheight = 40"),
            "--ticks 0 --seed 1",
        )
    };
    assert!(heap("") == heap("canvas:rectangle(0, 0, 2, 2, '#00000000')"));
}

#[test]
fn every_kind_of_png_and_jpeg_is_shown_upright() {
    use image::codecs::{jpeg::JpegEncoder, png::PngEncoder};
    use image::{DynamicImage, ImageEncoder, metadata::Orientation};
    let level = |x: u32, y: u32| (x / 8 * 40 + y / 8 * 70) as u8;
    let photo = DynamicImage::from(RgbImage::from_fn(24, 16, |x, y| Rgb([level(x, y); 3])));
    let kinds: [DynamicImage; 6] = [
        photo.to_luma8().into(),
        photo.to_rgb8().into(),
        photo.to_luma_alpha8().into(),
        photo.to_rgba8().into(),
        photo.to_luma16().into(),
        photo.to_rgba16().into(),
    ];
    let pack = game("function Game:draw(canvas) canvas:image('a.png', 0, 0, { anchor = 'top_left' }) end");
    for (turn, kind) in (1..=8).zip([0, 1, 0, 1, 2, 3, 4, 5].map(|index| &kinds[index])) {
        let (mut file, mut upright) = (Vec::new(), photo.clone());
        let exif =
            [&b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..], &[turn, 0, 0, 0, 0, 0, 0, 0]].concat();
        if turn <= 2 {
            let mut encoder = JpegEncoder::new_with_quality(&mut file, 100);
            encoder.set_exif_metadata(exif).unwrap();
            kind.write_with_encoder(encoder).unwrap();
        } else {
            let mut encoder = PngEncoder::new(&mut file);
            encoder.set_exif_metadata(exif).unwrap();
            kind.write_with_encoder(encoder).unwrap();
        }
        pack.write("content/images/a.png", file);
        upright.apply_orientation(Orientation::from_exif(turn).unwrap());
        let shot = screenshot(&pack, "--ticks 0");
        for (x, y, pixel) in upright.into_rgb8().enumerate_pixels() {
            assert!((0..3).all(|at| shot[(x, y)][at].abs_diff(pixel[at]) < 4), "{turn} at {x}, {y}");
        }
    }
}

#[test]
fn large_photo_is_scaled_to_fit_without_skipping_pixels() {
    let pack = game("function Game:on_start() self:add(GameObject.new({ x = 10, y = 10, width = 20, height = 20, image = 'Stripes.JPG' })) end")
        .with("content/images/stripes.jpg", "");
    let stripes = RgbImage::from_fn(320, 320, |x, _| Rgb([if x % 8 < 2 { 0 } else { 255 }; 3]));
    stripes.save(pack.path("content/images/stripes.jpg")).unwrap();
    let shot = screenshot(&pack, "--ticks 0");
    assert!((0..20).all(|x| shot[(x, 19)][0].abs_diff(191) < 12));
    assert_eq!(shot[(20, 10)], Rgb([255; 3]));
}

#[test]
fn nothing_outside_a_crop_bleeds_into_it() {
    let sheet = RgbImage::from_fn(24, 24, |x, y| {
        Rgb(if (x / 8, y / 8) == (0, 1) { [255, 0, 0] } else { [0, 0, 255] })
    });
    let frames = [
        "sheet:crop(0, 8, 8, 8)",
        "sheet:crop(0, 4, 20, 20):crop(0, 4, 8, 8)",
        "sheet:scale(3):crop(0, 24, 24, 24)",
        "sheet:flip_x():crop(16, 8, 8, 8)",
        "sheet:rotate(90):crop(8, 0, 8, 8)",
        "sheet:crop(0, 8, 8, 8):rotate(180)",
        "sheet:crop(0.5, 8.5, 7, 7)",
        "sheet:beside(sheet):crop(24, 8, 8, 8)",
    ];
    for frame in frames {
        let draw = format!(
            "local sheet = Image.file('sheet.png') function Game:draw() return {frame}:resize(40, 30) end"
        );
        let pack = game(&draw).with("content/images/sheet.png", "");
        sheet.save(pack.path("content/images/sheet.png")).unwrap();
        assert!(screenshot(&pack, "--ticks 0").pixels().all(|pixel| pixel.0 == [255, 0, 0]), "{frame}");
    }
}

#[test]
fn svg_is_drawn_as_editors_save_it() {
    let red = "<rect width='40' height='30' fill='red'/>";
    let mut png = std::io::Cursor::new(Vec::new());
    RgbImage::from_pixel(4, 3, Rgb([255, 0, 0])).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let png = base64::Engine::encode(&base64::prelude::BASE64_STANDARD, png.into_inner());
    let svg =
        |body: &str| format!("<svg xmlns='http://www.w3.org/2000/svg' width='40' height='30'>{body}</svg>");
    let bodies = [
        format!(
            "<style>.a{{clip-path:url(#c)}}</style><clipPath id='c'>{red}</clipPath><g class='a'>{red}</g>"
        ),
        format!(
            "<pattern id='p' width='1' height='1'>{red}</pattern><g fill='url(#p)'><rect width='40' height='30'/></g>"
        ),
        format!(
            "<marker id='m' overflow='visible'>{red}</marker><path d='M0 0h1' stroke='red' marker-start='url(#m)'/>"
        ),
        "<text x='-30' y='50' font-family='Nowhere' font-size='100' fill='red'>█</text>".to_owned(),
        format!("<image width='40' height='30' href='data:image/png;base64,{png}'/>"),
        format!("<switch><foreignObject requiredExtensions='x'><p/></foreignObject>{red}</switch>"),
    ];
    let mut files: Vec<_> = bodies.iter().map(|body| svg(body).into_bytes()).collect();
    files.push(format!("<!DOCTYPE svg [<!ENTITY c 'red'>]>{}", svg(&red.replace("red", "&c;"))).into_bytes());
    files.push([b"<?xml version='1.0' encoding='ISO-8859-1'?><!-- \xe7 -->", svg(red).as_bytes()].concat());
    for file in files {
        let pack =
            game("function Game:draw() return Image.file('a.svg') end").with("content/images/a.svg", &file);
        assert_eq!(
            screenshot(&pack, "--ticks 0")[(20, 15)].0,
            [255, 0, 0],
            "{}",
            String::from_utf8_lossy(&file)
        );
    }
}

#[test]
fn each_object_is_drawn_by_its_own_fields_and_its_own_class() {
    let pack = game(
        "local function square(color) return Image.rectangle(1, 1, color) end
        local Red, Blue = GameObject:extend('red', { width = 2 }), GameObject:extend('blue', { width = 2 })
        Blue.opacity = 0.5
        function Game:on_start()
          local red, blue, crowded = square('red'), square('blue'), { image = square('lime') }
          for key = 1, 40 do crowded[key] = key end
          local objects = {
            Red.new({ image = red }), Red.new({ image = red, opacity = 0 }), Red.new({ image = red }), Red.new(),
            Red.new({ image = blue }), Blue.new({ image = blue }), Red.new(crowded), Red.new({ image = red }),
            Red.new({ draw = function() return Image.rectangle(2, 2, 'black') end }),
          }
          for place, object in ipairs(objects) do self:add(object).x = place * 2 - 1 end
        end",
    );
    let shot = screenshot(&pack, "--ticks 0");
    let (red, white) = ([255, 0, 0], [255; 3]);
    let expected = [red, white, red, white, [0, 0, 255], [127, 127, 255], [0, 255, 0], red, [0; 3]];
    assert_eq!((0..9).map(|place| shot[(place * 2, 0)].0).collect::<Vec<_>>(), expected);
}

#[test]
fn text_is_set_in_a_packs_font_and_has_symbols() {
    let pack = game(
        "local function width(text, font) return Image.text(text, { font = font }).width end
        print(width('iiii', 'mono.ttf') == width('WWWW', 'mono.ttf'), width('iiii') == width('WWWW'))
        function Game:draw() return Image.text(self.tick == 0 and '█' or '■', { size = 60, font = self.tick == 0 and 'mono.ttf' or nil }) end",
    )
    .with("content/fonts/mono.ttf", dejavu::sans_mono::regular());
    assert_eq!(play(&pack, "--ticks 0").stderr, "true\tfalse\n");
    assert!(["--ticks 0", "--ticks 1"].iter().all(|ticks| screenshot(&pack, ticks)[(20, 15)] == Rgb([0; 3])));
}

#[test]
fn gif_shows_each_change_for_as_long_as_it_lasted() {
    let pack =
        game("function Game:draw(canvas) canvas:circle(math.min(self.tick, 3) * 9, 15, 8, 'teal') end");
    let last = screenshot(&pack, "--ticks 9 --gif film.gif");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut shown, mut delays) = (RgbImage::new(40, 30), Vec::new());
    for frame in options.read_info(std::fs::File::open(pack.path("film.gif")).unwrap()).unwrap() {
        let frame = frame.unwrap();
        for (at, pixel) in (0..).zip(frame.buffer.chunks(4)).filter(|(_, pixel)| pixel[3] > 0) {
            shown[((frame.left + at % frame.width).into(), (frame.top + at / frame.width).into())] =
                Rgb([pixel[0], pixel[1], pixel[2]]);
        }
        delays.push(frame.delay);
    }
    assert_eq!(delays, [5, 5, 5, 180]);
    assert!(shown == last);
}

#[test]
fn picture_is_stored_once_and_then_compared() {
    let test = |color: &str, name: &str| {
        format!("test('dot', function(t) t:check_picture(Image.circle(5, '{color}'), '{name}') end)")
    };
    let pack = Scratch::pack().with("tests/dot.lua", test("red", "dot.png"));
    assert!(pack.run("test").stdout.contains("there was no stored picture"));
    pack.run("test").ok();
    let stored = std::fs::read(pack.path("tests/dot.png")).unwrap();

    pack.write("tests/dot.lua", test("blue", "dot.png"));
    assert!(pack.run("test").stdout.contains("pixels that differ"));
    assert!(pack.path("tests/dot.actual.png").exists());
    assert_eq!(std::fs::read(pack.path("tests/dot.png")).unwrap(), stored);

    pack.write("tests/dot.lua", test("red", "../../dot.png"));
    assert!(pack.run("test").stdout.contains("is outside the pack"));
}

#[test]
fn images_of_past_ticks_are_let_go() {
    let pack = game(
        "function Game:draw() return Image.text(string.rep('\\n', 300) .. string.rep(' ', 1000) .. self.tick, { size = 8 }):crop(0, 0, 9, 9) end",
    );
    assert_eq!(play(&pack, "--ticks 5000 --limit memory_megabytes=6").ok(), "Stopped after 5000 ticks\n");
}

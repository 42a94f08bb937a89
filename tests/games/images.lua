local function size(image)
  return { image.width, image.height }
end

local wide, tall = Image.rectangle(40, 10, "red"), Image.rectangle(20, 30, "blue")

test("combined images have the size of their parts", function(t)
  t:check_expect(size(Image.beside(wide, tall)), { 60, 30 })
  t:check_expect(size(Image.above(wide, tall, "left")), { 40, 40 })
  t:check_expect(size(wide:overlay(tall)), { 40, 30 })
  t:check_expect(size(wide:place(tall, 500, 0)), { 40, 10 })
  t:check_expect(size(wide:rotate(-90)), { 10, 40 })
  t:check_expect(size(wide:scale(2, 3)), { 80, 30 })
  t:check_expect(size(wide:crop(5, 5, 7, 8)), { 7, 8 })
  t:check_expect(size(wide:frame()), { 44, 14 })
  t:check_expect(size(Image.file("apple.svg", { width = 30 })), { 30, 32 })
end)

test("images made the same way are equal", function(t)
  t:check_expect(wide:beside(tall), Image.beside(Image.rectangle(40, 10, "#f00"), tall))
  t:check_expect(wide == wide:rotate(360), true)
  for _, other in ipairs({ Image.rectangle(40, 10, "pink"), Image.ellipse(40, 10, "red"), wide:fade(0.5) }) do
    t:check_expect(wide == other, false)
  end
end)

test("text can be measured and wrapped", function(t)
  local line = Image.text("one two three", { size = 20 })
  t:check_expect(line.height, 25)
  t:check_range(Image.text("one two three", { size = 40 }).width, 2 * line.width - 2, 2 * line.width + 1)
  t:check_expect(
    Image.text("one two three", { size = 20, wrap = line.width - 5 }),
    Image.text("one two\nthree", { size = 20 })
  )
end)

test("text is cut short to its width and height", function(t)
  local width = Image.text("ône tw…").width
  t:check_expect(Image.text("ône two three\nfour", { width = width }), Image.text("ône tw…\nfour"))
  t:check_expect(Image.text("one\ntwo\nthree", { height = 59 }), Image.text("one\ntwo…"))
  t:check_expect(Image.text("one\ntwo", { width = 500, height = 40 }), Image.text("one\ntwo"))
  t:check_expect(Image.text("one\ntwo", { width = 0, height = 0 }), Image.text("…"))
end)

test("a scene can be built from a thousand pieces", function(t)
  local scene = Image.rectangle(100, 100, "white")
  for count = 1, 1000 do
    scene = scene:place(wide, count, 50)
  end
  t:check_expect(size(scene), { 100, 100 })
end)

test("bad images are refused", function(t)
  local mistakes = {
    ["did you mean `color`?"] = { Image.circle, 5, { colour = "red" } },
    ["`radius` must be a number of 0 or more"] = { Image.circle, math.huge },
    ["is too large"] = { Image.scale, wide, 1000 },
    ["`#12` is not a colour"] = { Image.text, "a", "#12" },
    ["3 to 1000 points"] = { Image.polygon, { 1, 2, 3, 4, 5, 6 } },
    ["did you mean `top_left`?"] = { Image.place, wide, tall, 0, 0, "topleft" },
    ["does not exist"] = { Image.file, "../pack.toml" },
  }
  for message, call in pairs(mistakes) do
    t:check_error(function()
      call[1](table.unpack(call, 2))
    end, message)
  end
  t:check_error(function()
    local image = wide
    for _ = 1, 100 do
      image = image:flip_x()
    end
  end, "nested too deeply")
end)

test("every kind of image looks as it should", function(t)
  local duck, edged =
    Image.file("duck.svg", { width = 50 }), { color = "gold", border_color = "brown", thickness = 3 }
  local shapes = Image.beside(
    Image.circle(25, "tomato"),
    Image.ellipse(60, 30, { border_color = "teal" }),
    Image.rectangle(60, 40, { color = "skyblue", border_color = "navy", radius = 12 }),
    Image.triangle(50, 44, "green"),
    Image.star(28, edged),
    Image.polygon({ { 0, 0 }, { 40, 10 }, { x = 30, y = 44 }, { 6, 30 } }, edged),
    Image.line(0, 40, 40, 0, { color = "purple", thickness = 5 })
  )
  local changed = Image.beside(
    duck,
    duck:flip_x(),
    duck:flip_y(),
    duck:rotate(30),
    duck:fade(0.4),
    duck:crop(20, 0, 30, 25):frame("red"),
    "bottom"
  )
  local label =
    Image.overlay(Image.text("Héllo", { bold = true, color = "white" }), Image.circle(28, "indigo"))
  local words = Image.text("Words wrap, and lines align right.", { wrap = 130, align = "right" })
  local scene = Image.rectangle(60, 50, "wheat"):place(duck, 55, 10)
  t:check_picture(
    Image.above(shapes, changed, Image.beside(label, label:fade(0.5):rotate(-20), words, scene:rotate(10))),
    "games/pictures/images.png"
  )
end)

test("the canvas draws objects, shapes and text where it is told", function(t)
  local Sample = World:extend("sample", { width = 240, height = 120, background = "ivory" })
  function Sample:draw(canvas)
    World.draw(self, canvas)
    canvas:line(0, 60, canvas.width, 60, "silver")
    canvas:polygon({ { 10, 110 }, { 40, 70 }, { 70, 110 } }, { color = "green", opacity = 0.5 })
    canvas:rectangle(80, 70, 60, 40, { color = "orange", anchor = "top_left" })
    canvas:circle(140, 90, 15, "#0000ff80")
    canvas:text(42, canvas.width, canvas.height, { size = 30, anchor = "bottom_right" })
    canvas:image("heart.svg", 0, 0, { width = 30, anchor = "top_left" })
  end
  local world = Sample.new()
  world:add(GameObject.new({ x = 70, y = 30, image = "robot.svg", border_color = "black" }))
  world:add(GameObject.new({ x = 140, y = 30, width = 70, height = 30, image = "duck.svg", flip_x = true }))
  world:add(
    GameObject.new({ x = 230, y = 30, image = Image.triangle(1, 1, "red"), rotation = 90, opacity = 0.5 })
  )
  t:check_picture(world, "games/pictures/canvas.png")
  t:check_picture(world:picture(), "games/pictures/canvas.png")
end)

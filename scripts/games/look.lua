--- The colours of the arena and the battle screen, and what they draw with.
local look = {
  night = "#171430",
  ink = "#1d1838",
  panel = "#26214a",
  card = "#363066",
  dim = "#aaa3d6",
  gold = "#ffd166",
  good = "#5fe3a1",
  bad = "#ff6b7d",
  sides = { "#5cc8ff", "#ff8f6b" },
}

--- A rounded box, by its top left corner.
function look.box(canvas, x, y, width, height, color, border_color)
  local style = { color = color, border_color = border_color, radius = math.min(9, height / 2) }
  canvas:rectangle(x + width / 2, y + height / 2, width, height, style)
end

--- One bold line, from its left unless it has another anchor.
function look.title(canvas, text, x, y, size, width, color, anchor)
  local style = { size = size, width = width, height = size, bold = true, color = color or "white" }
  style.anchor = anchor or "left"
  canvas:text(text, x, y, style)
end

--- Small print, wrapped in a box.
function look.note(canvas, text, x, y, width, lines, color)
  local style = { size = 13, wrap = width, width = width, height = lines * 17, anchor = "top_left" }
  style.color = color or look.dim
  canvas:text(text, x, y, style)
end

local function bar(canvas, x, y, width, height, share, color)
  if share > 0 then
    look.box(canvas, x, y, math.max(math.floor(width * math.min(share, 1)), height), height, color)
  end
end

--- A bar of health, with a white `trail` for what has just been lost. Both are from 0 to 1.
function look.health(canvas, x, y, width, height, share, trail)
  bar(canvas, x, y, width, height, 1, look.card)
  bar(canvas, x, y, width, height, trail, "white")
  bar(canvas, x, y, width, height, share, share > 0.5 and look.good or share > 0.25 and look.gold or look.bad)
end

--- `tail_call` as `tail call`.
function look.words(name)
  return (name:gsub("_", " "))
end

--- A name that leaves room for the rest of a sentence.
function look.short(name)
  return utf8.len(name) > 16 and name:sub(1, utf8.offset(name, 15) - 1) .. "…" or name
end

--- A creature for a monster that has no image. The same name always gives the same one.
local function stand_in(name)
  local hash = 7
  for index = 1, #name do
    hash = (hash * 131 + name:byte(index)) % 1000003
  end
  local function choose(count)
    hash = hash * 48271 % 2147483647
    return math.floor(hash / 64) % count
  end
  local hue, width, height, eyes = choose(360), 60 + choose(24), 54 + choose(16), 1 + choose(3)
  local function paint(turn, light, radius)
    local color = string.format("hsl(%d, 70%%, %d%%)", (hue + turn) % 360, light)
    return { color = color, border_color = look.ink, thickness = 2.5, radius = radius }
  end
  local ears =
    { Image.triangle(18, 32, paint(150, 70)), Image.circle(12, paint(0, 48)), Image.star(14, paint(60, 65)) }
  local ear, foot, top = ears[1 + choose(3)], Image.ellipse(22, 13, paint(0, 42)), 91 - height
  local image = Image.rectangle(100, 100, "#00000000")
  for side = -1, 1, 2 do
    image = image:place(ear, 50 + side * width / 4, top - 2):place(foot, 50 + side * width / 4, 90)
  end
  image = image:place(Image.rectangle(width, height, paint(0, 62, 16 + choose(14))), 50, top, "top")
  local eye = Image.circle(10 - eyes, { color = "white", border_color = look.ink })
  for index = 1, eyes do
    local x = 55 + (index - (eyes + 1) / 2) * 16
    image = image:place(eye, x, top + 21):place(Image.circle(3.5, look.ink), x + 2, top + 21)
  end
  image = image:place(Image.rectangle(24, 9, { color = look.ink, radius = 4 }), 55, top + 39)
  return image:place(Image.triangle(7, 6, "white"):flip_y(), 49 + choose(12), top + 38)
end

--- A monster's picture, as large as fits in a square.
---@param monster CodeMonster
---@return Image
function look.sprite(monster, size)
  local image = monster.image and Image.file(monster.image) or stand_in(monster.name)
  return image:scale(size / math.max(image.width, image.height))
end

--- Two frames of breathing.
function look.bob(tick)
  return math.floor(tick / 16) % 2 * 3
end

return look

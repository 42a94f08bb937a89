--- What Quest draws over its map.
local look = require("games/look")

local panels = {}

local PLATE = "#1d1838e6"

---@param world Quest
---@param canvas Canvas
function panels.title(world, canvas)
  local x, y = canvas.width / 2, canvas.height / 2
  canvas:rectangle(x, y, 240, 156, { color = PLATE, border_color = look.gold, thickness = 1, radius = 6 })
  look.title(canvas, "QUEST", x, y - 52, 30, nil, look.gold, "center")
  for index, hero in ipairs(world.heroes) do
    local hop = math.floor(world.tick / 20 + index) % 2
    canvas:image(hero.image, x + (index - (#world.heroes + 1) / 2) * 40, y - 12 - hop, { width = 32 })
  end
  local prompt = world.is_asking and "Enter starts afresh, and Escape keeps your game"
    or world.saved and "Enter carries on, and N starts a new game"
    or "Press Enter to set out"
  look.title(canvas, prompt, x, y + 24, 9, nil, world.is_asking and look.bad or look.good, "center")
  local help =
    "Arrows or WASD walk. Springs heal the party.\nThe game saves itself after each fight and each rest."
  canvas:text(help, x, y + 52, { size = 8, color = look.dim })
end

--- Each hero's health, and the key.
---@param world Quest
---@param canvas Canvas
function panels.party(world, canvas)
  for index, hero in ipairs(world.heroes) do
    local left, hp = index * 66 - 62, world.party:health(hero)
    canvas:rectangle(left, 4, 63, 20, { color = PLATE, radius = 3, anchor = "top_left" })
    canvas:image(hero.image, left + 10, 14, { opacity = hp > 0 and 1 or 0.3 })
    look.title(canvas, hp .. "/" .. hero.max_hp, left + 21, 11, 8)
    look.health(canvas, left + 21, 17, 38, 4, hp / hero.max_hp, 0)
  end
  if world.progress.has_key then
    canvas:rectangle(canvas.width - 4, 4, 30, 14, { color = PLATE, radius = 3, anchor = "top_right" })
    look.title(canvas, "Key", canvas.width - 19, 11, 8, nil, look.gold, "center")
  end
end

---@param words string
---@param canvas Canvas
function panels.words(words, canvas)
  local x, y, width = canvas.width / 2, canvas.height - 23, canvas.width - 60
  canvas:rectangle(x, y, width, 34, { color = PLATE, border_color = "white", thickness = 1, radius = 4 })
  canvas:text(words, x, y, { size = 9, color = "white", wrap = width - 16 })
end

return panels

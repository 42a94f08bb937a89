--- What Bug Hunt draws besides its objects.
local screen = {}

--- Two boards side by side, which slide past more slowly than the objects.
---@param world BugHunt
---@param canvas Canvas
function screen.board(world, canvas)
  local left = -math.floor(world.tick * world.scroll_speed / 3) % world.width
  local style = { width = world.width, height = world.height, anchor = "top_left" }
  canvas:image("circuit.svg", left - world.width, 0, style)
  canvas:image("circuit.svg", left, 0, style)
end

---@param world BugHunt
---@param canvas Canvas
function screen.scores(world, canvas)
  local middle, share = world.width / 2, math.min(world.score / world.goal, 1)
  canvas:rectangle(middle, 18, world.width, 36, "#04141ac0")
  for life = 1, math.min(world.lives, 8) do
    canvas:image("heart.svg", life * 26 - 4, 18, { width = 22 })
  end
  canvas:rectangle(middle, 18, 240, 22, { color = "#17434d", radius = 11 })
  if share > 0 then
    canvas:rectangle(
      middle - 120,
      18,
      22 + 218 * share,
      22,
      { color = "#1f9d62", radius = 11, anchor = "left" }
    )
  end
  canvas:text(world.score .. " / " .. world.goal, middle, 18, { size = 15, bold = true, color = "white" })
  local seconds = math.ceil(world:seconds_left())
  local style = { size = 18, bold = true, color = seconds > 10 and "white" or "#ff7b72", anchor = "right" }
  canvas:text(seconds .. " s", world.width - 14, 18, style)

  for bubble = 1, math.min(world.breath, 12) do
    local opacity = bubble <= world.duck.breath and 1 or 0.2
    canvas:image("bubble.svg", middle + 122 + bubble * 15, 18, { width = 13, opacity = opacity })
  end
  if world.duck.breath < 1 then
    canvas:text("Swim to get your breath back", middle, 52, { bold = true, color = "#bff3ff" })
  end
  local x, y = world:mouse_position()
  canvas:circle(x, y, 11, { border_color = "#bff3ff", opacity = 0.7 })
end

---@param world BugHunt
---@param canvas Canvas
function screen.title(world, canvas)
  local x, y = world.width / 2, world.height / 2
  canvas:rectangle(x, y, 560, 340, { color = "#04141ae0", border_color = "#2c7a86", radius = 22 })
  canvas:image("duck.svg", x - 150, y - 108, { width = 72, rotation = math.sin(world.tick / 12) * 8 })
  canvas:text("Bug Hunt", x + 36, y - 106, { size = 54, bold = true, color = "#ffd23f" })
  for index, kind in ipairs({ "coin", "error", "beetle", "wasp", "moth", "coffee", "heart" }) do
    local points, column = world.points[kind], x + (index - 4) * 72
    local label = points and string.format("%+d", points) or (kind == "heart" and "1 up" or "triple")
    canvas:image(kind .. ".svg", column, y - 18 + math.sin(world.tick / 14 + index) * 3, { width = 42 })
    canvas:text(label, column, y + 24, { bold = true, color = "white" })
  end
  local rules =
    "Arrows or WASD swim. The mouse blows bubbles at bugs,\nand swimming gives you the breath for more.\nBeetles and wasps bite. Score %d in %d seconds."
  canvas:text(rules:format(world.goal, world.seconds), x, y + 76, "#a9d6dc")
  local pulse = 0.75 + math.sin(world.tick / 10) / 4
  canvas:text("Click to start", x, y + 132, { size = 24, bold = true, color = "#5ff0a5", opacity = pulse })
end

return screen

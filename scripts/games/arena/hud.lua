--- What Arena draws around a fight: effects, the coming turns, the moves and the log.
local look = require("games/arena/look")

local hud = {}

--- Lays out the effects of these holders as labels in two rows. The last counts those that do not fit.
---@param holders Holder[]
function hud.add_chips(chips, holders, left, top, width)
  local effects = {}
  for _, holder in ipairs(holders) do
    for _, effect in ipairs(holder.effects) do
      effects[#effects + 1] = effect
    end
  end
  local x, y = left, top
  for index, effect in ipairs(effects) do
    local words = look.words(effect.name) .. (effect.turns and " " .. effect.turns or "")
    local style = { size = 11, bold = true, color = look.ink, width = 110, height = 11 }
    local text, note = Image.text(words, style), words .. ": " .. effect.description
    if y == top and x + text.width + 12 > left + width then
      x, y = left, top + 21
    end
    local is_overflow = y > top and x + text.width + (index < #effects and 56 or 12) > left + width
    if is_overflow then
      text, note = Image.text("+" .. #effects - index + 1, style), nil
    end
    local color = effect:has_tag("ailment") and "#ff9fb0" or "#b9f0d8"
    local image = text:overlay(Image.rectangle(text.width + 12, 18, { color = color, radius = 9 }))
    chips[#chips + 1] = GameObject.new({
      x = x + image.width / 2,
      y = y,
      width = image.width,
      height = 18,
      image = image,
      note = note,
    })
    x = x + image.width + 3
    if is_overflow then
      return
    end
  end
end

--- The sides that act next, if nothing changes anyone's speed.
---@param battle Battle
function hud.coming_turns(battle)
  local monsters, order = { battle.one, battle.two }, {}
  local times = { battle.one.next_turn_time, battle.two.next_turn_time }
  for place = 1, battle.outcome and 0 or 5 do
    local side = times[2] < times[1] and 2 or 1
    order[place], times[side] = side, times[side] + monsters[side].speed_score
  end
  return order
end

---@param fight ArenaFight
function hud.draw(fight, canvas)
  look.title(canvas, fight.title, 360, 14, 12, nil, "white", "center")
  for place, side in ipairs(fight.order) do
    local x, border_color = 252 + place * 36, place == 1 and "white" or nil
    canvas:circle(x, 44, place == 1 and 18 or 15, { color = look.sides[side], border_color = border_color })
    canvas:image(fight.fighters[side].icon, x, 44, { flip_x = side == 2 })
  end
  for _, chip in ipairs(fight.chips) do
    chip:draw(canvas)
  end
  look.box(canvas, 410, 328, 300, 88, look.panel)
  for index, line in ipairs(fight.lines) do
    canvas:text(
      line.text,
      420,
      324 + index * 16,
      { size = 12, color = line.color, width = 282, height = 12, anchor = "left" }
    )
  end
end

---@param move Skill
function hud.draw_move(canvas, move, x, y, index, is_usable)
  look.title(canvas, index, x + 14, y + 20, 13, nil, look.gold, "center")
  look.title(canvas, look.words(move.name), x + 28, y + 13, 14, 158, is_usable and "white" or "#7a73a8")
  local power = move.strength > 0 and "strength " .. move.strength or ""
  look.title(
    canvas,
    is_usable and power or "not now",
    x + 28,
    y + 30,
    11,
    90,
    is_usable and look.dim or look.bad
  )
  look.title(canvas, move.usage_left .. "/" .. move.usage_limit, x + 184, y + 30, 11, 66, look.dim, "right")
end

return hud

--- What the battle screen draws around its monsters: effects, the coming turns, the prompt and the log.
local look = require("games/look")

local hud = {}

--- Lays out the effects of these holders as labels in two rows. The last counts those that do not fit.
---@param holders (CodeMonster|Side|Field)[]
function hud.add_chips(chips, holders, left, top, width)
  local effects, owners = {}, {}
  for _, holder in ipairs(holders) do
    for _, effect in ipairs(holder.effects) do
      effects[#effects + 1] = effect
      owners[#effects] = #holders > 2 and look.short((holder --[[@as CodeMonster]]).name) .. ": " or ""
    end
  end
  local x, y = left, top
  for index, effect in ipairs(effects) do
    local words = owners[index] .. look.words(effect.name) .. (effect.turns and " " .. effect.turns or "")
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

--- The fighters that act next on the clock, if nothing changes anyone's speed.
---@param screen BattleScreen
---@return Fighter[]
function hud.coming_turns(screen)
  local fighters, times, order = {}, {}, {}
  for _, lineup in ipairs(screen.lineups) do
    for _, monster in ipairs(lineup.side.actives) do
      fighters[#fighters + 1], times[#times + 1] = lineup:fighter_of(monster), monster.next_turn_time
    end
  end
  for place = 1, (screen.battle.outcome or screen.battle.field.round) and 0 or 5 do
    local first = table.find(times, math.min(table.unpack(times))) or 1
    order[place], times[first] = fighters[first], times[first] + fighters[first].monster.speed_score
  end
  return order
end

--- An arrow over a monster.
---@param screen BattleScreen
---@param monster CodeMonster
local function point_at(screen, canvas, monster, color)
  local fighter = screen.lineups[monster.side == screen.lineups[1].side and 1 or 2]:fighter_of(monster)
  local y = fighter.y - fighter.sprite.height - 10 + look.bob(fighter.age * 2)
  canvas:triangle(fighter.x, y, 20, 14, { color = color, border_color = look.ink, flip_y = true })
end

--- What the player is asked, or else how the battle stands. It returns a line of explanation.
---@param screen BattleScreen
local function prompt(screen, canvas)
  local choices = screen.choices
  if not choices then
    local round = screen.battle.field.round
    local count = (round and "Round " or "Turn ") .. math.max(round or screen.battle.turn, 1)
    look.title(
      canvas,
      screen.verdict or count,
      206,
      screen.verdict and 352 or 372,
      26,
      390,
      look.gold,
      "center"
    )
    return ""
  end
  local words = choices.move and "At whom?" or look.short(choices.actor.name) .. "'s move"
  look.box(canvas, 285, 124, 150, 24, look.gold)
  look.title(canvas, words, 360, 136, 14, 142, look.ink, "center")
  if #screen.lineups[1].shown > 1 then
    point_at(screen, canvas, choices.actor, look.gold)
  end
  if choices.move then
    point_at(screen, canvas, choices:pointed().monster --[[@as CodeMonster]], "white")
  end
  return choices.move and "Escape goes back to the moves." or choices:pointed().note
end

---@param screen BattleScreen
function hud.draw(screen, canvas)
  look.title(canvas, screen.title, 360, 14, 12, 190, "white", "center")
  for place, fighter in ipairs(screen.order) do
    local x, color = 252 + place * 36, look.sides[fighter.facing > 0 and 1 or 2]
    canvas:circle(
      x,
      44,
      place == 1 and 18 or 15,
      { color = color, border_color = place == 1 and "white" or nil }
    )
    canvas:image(fighter.icon, x, 44, { flip_x = fighter.facing < 0 })
  end
  local note = prompt(screen, canvas)
  for _, chip in ipairs(screen.chips) do
    chip:draw(canvas)
    note = chip:is_inside(screen:pointer()) and chip.note or note
  end
  look.note(canvas, note, 12, 425, 470, 1)
  look.box(canvas, 410, 328, 300, 88, look.panel)
  for index, line in ipairs(screen.lines) do
    local style = { size = 12, color = line.color, width = 282, height = 12, anchor = "left" }
    canvas:text(line.text, 420, 324 + index * 16, style)
  end
end

return hud

--- Arena's page for a contest: the knockout, whose results come out one at a time.
local BattleScreen = require("games/battle_screen")
local look = require("games/look")
local particles = require("games/particles")
local sounds = require("games/sounds")
local widgets = require("games/widgets")

---@class ArenaBracket: GameObject
---@field rounds Bout[][]
---@field bouts { round: integer, place: integer, bout: Bout }[] In the order in which they are shown.
local Bracket = GameObject:extend("arena_bracket", { state = { decided = 0 } })

local TOP, HEIGHT, ROW, GAP = 62, 330, 34, 18
local ROUNDS = { "Final", "Semi-final", "Quarter-final" }

--- The first member of a battle's side, or the monster that it is.
local function leader(side)
  local is_team, members = pcall(function()
    return side.members
  end)
  return is_team and members[1] or side
end

function Bracket:read()
  self.bouts, self.sprites, self.champions = {}, {}, {}
  for round, bouts in ipairs(self.rounds) do
    for place, bout in ipairs(bouts) do
      table.insert(self.bouts, { round = round, place = place, bout = bout })
      local battle = bout.battle and bout.battle()
      for _, side in ipairs(battle and { battle.one, battle.two } or {}) do
        self.sprites[side.name] = look.sprite(leader(side), 100)
      end
      self.champions[bout.names[1]], self.champions[bout.names[2]] = table.unpack(bout.champions)
    end
  end
end

---@param world Arena
function Bracket:open(world)
  if not self.bouts then
    self:read()
  end
  local coming = self.bouts[self.decided + 1]
  if not coming then
    return self:celebrate(world)
  end
  local function decide()
    self.decided = self.decided + 1
    world:show(self)
  end
  local function watch()
    local title = ROUNDS[#self.rounds + 1 - coming.round]
    local options = { battle = coming.bout.battle(), title = title, is_watched = true, after = decide }
    world:hand_over(BattleScreen.open(world, options))
  end
  world:add(widgets.Button.main("Watch", coming.bout.battle and watch or decide, 360, 422))
  world:add(widgets.Button.small("Skip (S)", "s", decide, 656, 428))
end

function Bracket:celebrate(world)
  self.winner = self.rounds[#self.rounds][1].names[1]
  self.message = self.winner .. " wins the knockout!"
  local function finish()
    self.is_last = true
  end
  world:add(widgets.Button.main("End", finish, 360, 422))
  world:play_sound(sounds.win)
  particles.burst(world, 360, 60, look.gold, 30)
end

function Bracket:scene()
  local sprite = self.sprites[self.winner]
  return Image.rectangle(720, 450, look.ink)
    :place(Image.file("arena.svg"), 360, 160)
    :place(Image.file("crown.svg", { width = 72 }), 360, sprite and 280 - sprite.height * 1.6 or 240)
    :place(sprite and sprite:scale(1.6) or Image.rectangle(1, 1, "#00000000"), 360, 296, "bottom")
    :place(Image.text(self.message, { size = 28, width = 680, bold = true, color = look.gold }), 360, 370)
end

--- The left, the middle and the width of a bout's box.
function Bracket:cell(round, place)
  local width = math.min(700 / #self.rounds, 320)
  local left = 360 + (round - 1 - #self.rounds / 2) * width + GAP / 2
  return left, TOP + HEIGHT * (place - 0.5) / #self.rounds[round], width - GAP
end

--- Who stands on a bout's two lines, as far as that has come out. Their order gives nothing away.
function Bracket:lines_of(index)
  local round, place, names = self.bouts[index].round, self.bouts[index].place, self.bouts[index].bout.names
  if round == 1 then
    return names[1] < names[2] and names or { names[2], names[1] }
  end
  local lines = {}
  for _, earlier in ipairs(table.move(self.bouts, 1, self.decided, 1, {})) do
    if earlier.round == round - 1 and math.ceil(earlier.place / 2) == place then
      lines[2 - earlier.place % 2] = earlier.bout.names[1]
    end
  end
  return lines
end

function Bracket:draw_line(canvas, name, bout, x, y, width)
  local has_won = bout and bout.names[1] == name
  local color = has_won and look.gold or bout and look.dim or "white"
  if self.sprites[name] then
    canvas:image(self.sprites[name]:scale(0.28), x + 20, y, { opacity = color == look.dim and 0.4 or 1 })
  end
  -- Long names may differ only at their ends.
  local size = math.max(9, math.min(14, math.floor((width - 80) * 1.8 / (utf8.len(name) or #name))))
  look.title(canvas, name, x + 40, y - 6, size, width - 80, color)
  look.title(canvas, self.champions[name], x + 40, y + 9, 10, width - 88, look.dim)
  if has_won then
    local score = bout.battle and string.format("%.0f%%", bout.win_rate * 100) or "w/o"
    look.title(canvas, score, x + width - 8, y, 13, nil, color, "right")
  end
end

function Bracket:draw(canvas)
  canvas:image("arena.svg", 360, 225, { width = 720, height = 450, opacity = 0.2 })
  look.title(canvas, self.message or "Knockout", 360, 32, 26, 680, self.message and look.gold, "center")
  for index, item in ipairs(self.bouts) do
    local x, y, width = self:cell(item.round, item.place)
    if item.round < #self.rounds then
      local _, next_y = self:cell(item.round + 1, math.ceil(item.place / 2))
      canvas:rectangle(x + width + GAP / 4, y, GAP / 2, 2, look.dim)
      canvas:rectangle(x + width + GAP / 2, (y + next_y) / 2, 2, math.abs(y - next_y) + 2, look.dim)
      canvas:rectangle(x + width + GAP * 0.75, next_y, GAP / 2, 2, look.dim)
    end
    look.box(
      canvas,
      x,
      y - ROW - 2,
      width,
      2 * ROW + 4,
      look.card,
      index == self.decided + 1 and look.gold or nil
    )
    for line, name in pairs(self:lines_of(index)) do
      self:draw_line(canvas, name, index <= self.decided and item.bout, x, y + (line - 1.5) * ROW, width)
    end
  end
end

return Bracket

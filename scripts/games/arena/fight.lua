--- Arena's ring: it steps a battle, plays back each turn's events, and asks the player for moves.
local Fighter = require("games/arena/fighter")
local hud = require("games/arena/hud")
local look = require("games/arena/look")
local particles = require("games/arena/particles")
local playback = require("games/arena/playback")
local widgets = require("games/arena/widgets")

---@class ArenaFight: GameObject
---@field battle Battle
---@field is_played? boolean Whether the player chooses for the first side.
---@field after fun(world: Arena, has_won: boolean)
---@field world Arena
local Fight = GameObject:extend("arena_fight", { state = { wait = 12, said = 0, pace = 1 } })

local TURN_PAUSE, FAST, LOG_LINES = 10, 4, 5

---@param world Arena
function Fight:open(world)
  self.world, self.lines, self.fighters, self.usable = world, {}, {}, {}
  self.shown = #self.battle.events
  for side, monster in ipairs({ self.battle.one, self.battle.two }) do
    self.fighters[side] = world:add(Fighter.new({ monster = monster, side = side }):enter())
  end
  self:log(self.battle.one.name .. " vs. " .. self.battle.two.name, "white")
  self:read_turn()
  local function hurry()
    world.is_fast = not world.is_fast
  end
  local function leave()
    self:leave()
  end
  local label = self.is_played and "Give up (Esc)" or "Back (Esc)"
  self.speed = world:add(widgets.Button.small("", "f", hurry, 560, 433))
  self.exit = world:add(widgets.Button.small(label, "escape", leave, 662, 433))
  if self.is_played then
    self:add_menu()
  end
end

function Fight:add_menu()
  local menu = widgets.Menu.new({ x = 209, y = 375, width = 398, height = 94, columns = 2, rows = 2 })
  self.menu, menu.items, menu.follows_mouse = self.world:add(menu), self.battle.one.moves, true
  menu:add_pager(self.world, 60, 306)
  function menu.draw_item(canvas, move, x, y, index)
    hud.draw_move(canvas, move, x, y, index, self.usable[index])
  end
  function menu.choose(_, index)
    if self.is_asking and self.usable[index] then
      self:step(index)
    end
  end
end

function Fight:leave()
  self.after(self.world, self.battle.winner == self.battle.one)
end

function Fight:update(world)
  for _ = 1, world.is_fast and FAST or 1 do
    self.fighters[1]:animate()
    self.fighters[2]:animate()
    self.wait = math.max(self.wait - 1, -1)
    while self.wait < 0 and not self.is_asking and not self.verdict do
      self:go_on()
    end
  end
end

--- Shows the next event, or ends the turn, or starts the next.
function Fight:go_on()
  local event = self.battle.events[self.shown + 1]
  if event then
    local show = playback[event.type]
    self.shown, self.wait = self.shown + 1, self.wait + (show and show(self, event) or 0) * self.pace
  elseif self.is_mid_turn then
    self.is_mid_turn, self.wait = false, TURN_PAUSE
    self:read_turn()
  elseif self.battle.outcome then
    self:finish()
  elseif self.is_played and self.battle.actor == self.battle.one and self:has_choice() then
    self.is_asking = true
  else
    self:step()
  end
end

function Fight:step(choice)
  self.battle:step(choice)
  self.is_asking, self.is_mid_turn = false, true
  -- A turn with a great many events takes no longer than one with ten.
  self.pace = math.min(10 / (#self.battle.events - self.shown), 1)
end

--- Whether there is a move to choose. A monster that is stunned or charging does the same whatever
--- it is told, which copies of the battle show.
function Fight:has_choice()
  local tried, first = 0, nil
  for index, is_usable in ipairs(self.usable) do
    if is_usable then
      local copy = self.battle:copy()
      copy:step(index)
      if tried > 0 and copy.one.last_skill ~= first then
        return true
      end
      tried, first = tried + 1, copy.one.last_skill
    end
  end
  return tried == 1
end

function Fight:finish()
  local winner = self.battle.winner
  self.verdict = winner and look.short(winner.name) .. " wins!" or "A draw"
  self.exit.label = "Leave (Esc)"
  if self.menu then
    self.menu:close(self.world)
    self.menu = nil
  end
  self.world:add(widgets.Button.main("Go on", self.exit.press, 206, 398))
  if winner then
    particles.burst(self.world, self.fighters[winner == self.battle.one and 1 or 2].x, 170, look.gold, 16)
  end
end

function Fight:read_turn()
  self.order = hud.coming_turns(self.battle)
  self:read_effects()
  for index, move in ipairs(self.is_played and not self.battle.outcome and self.battle.one.moves or {}) do
    self.usable[index] = move:is_usable()
  end
end

function Fight:read_effects()
  local one, two = self.battle.one, self.battle.two
  self.chips = {}
  hud.add_chips(self.chips, { one, one.side }, 10, 77, 250)
  hud.add_chips(self.chips, { self.battle.field }, 272, 77, 176)
  hud.add_chips(self.chips, { two, two.side }, 460, 77, 250)
end

---@param status table A monster or a side, as an event has it.
---@return ArenaFighter
function Fight:fighter(status)
  return self.fighters[status.side]
end

--- Floats words over a monster, or with no status over the middle of the ring.
function Fight:say(status, words, size, color)
  self.said = self.said + 1
  local x = status and self:fighter(status).x or 360
  particles.say(self.world, x + (self.said % 3 - 1) * 44, 170 + self.said % 3 * 14, words, size, color)
end

function Fight:log(text, color)
  for _, fighter in ipairs(self.fighters) do
    local name = fighter.monster.name
    text = text:gsub(name:gsub("%p", "%%%0"), (look.short(name):gsub("%%", "%%%%")))
  end
  table.insert(self.lines, { text = look.words(text), color = color or look.dim })
  if #self.lines > LOG_LINES then
    table.remove(self.lines, 1)
  end
end

function Fight:draw(canvas)
  canvas:image("arena.svg", 360, 160)
  hud.draw(self, canvas)
  self.speed.label = self.world.is_fast and "Slow (F)" or "Fast (F)"
  local note = self.menu and self.menu.items[self.menu.cursor].description or ""
  for _, chip in ipairs(self.chips) do
    note = chip:is_inside(self.world:mouse_position()) and chip.note or note
  end
  look.note(canvas, note, 12, 425, 496, 1)
  if self.is_asking then
    look.box(canvas, 308, 290, 104, 24, look.gold)
    look.title(canvas, "Your move", 360, 302, 14, nil, look.ink, "center")
  elseif not self.menu then
    look.title(
      canvas,
      self.verdict or ("Turn " .. self.battle.turn),
      206,
      self.verdict and 352 or 372,
      28,
      390,
      look.gold,
      "center"
    )
  end
end

return Fight

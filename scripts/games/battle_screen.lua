--- Shows a battle in any game: it plays back each turn's events, and asks the player for moves.
local Choices = require("games/battle_screen/choices")
local Lineup = require("games/battle_screen/lineup")
local Screen = require("games/screen")
local hud = require("games/battle_screen/hud")
local look = require("games/look")
local particles = require("games/particles")
local playback = require("games/battle_screen/playback")
local sounds = require("games/sounds")
local widgets = require("games/widgets")

---@class BattleScreenOptions
---@field battle Battle
---@field after? fun(has_won: boolean): World? Gives the world that follows: the game's own, unless it says.
---@field is_watched? boolean Whether the first side's strategy chooses for it, and not the player.
---@field title? string
---@field backdrop? Image|string Stretched to 720 by 320.
---@field leave? string|false The label of the button that leaves before the end, or false for none.
---@field warning? string What is asked before that.

---@class BattleScreen: Screen, BattleScreenOptions
---@field game World
---@field lineups Lineup[]
---@field choices? Choices While the player is asked.
local BattleScreen = Screen:extend("battle_screen", {
  state = { wait = 12, pace = 1, clock = 0, backdrop = "arena.svg", leave = "Leave" },
})

--- All times are in steps of this many seconds, whatever the game's tick.
local STEP = 0.03
local TURN_PAUSE, FAST, LOG_LINES = 10, 4, 5

--- A world for a hook of `game` to return.
---@param game World
---@param options BattleScreenOptions
---@return BattleScreen
function BattleScreen.open(game, options)
  assert(options and options.battle, "write `BattleScreen.open(world, { battle = Battle.new(one, two) })`")
  local screen = BattleScreen.new(options) --[[@as BattleScreen]]
  screen.game, screen.background = game, look.night
  screen.width, screen.height, screen.tick_seconds = game.width, game.height, game.tick_seconds
  screen:begin()
  return screen
end

function BattleScreen:begin()
  local battle = self.battle
  self.lines, self.shown = {}, #battle.events
  self.lineups = { Lineup.new(battle.one, 1), Lineup.new(battle.two, 2) }
  self:log(battle.one.name .. " vs. " .. battle.two.name, "white")
  self:read_turn()
  local function hurry()
    self.game.battles_are_fast = not self.game.battles_are_fast
  end
  local function leave()
    self:go_back()
  end
  local function ask()
    if self.warning then
      self:ask(self.warning, leave)
    else
      leave()
    end
  end
  self.speed = self:add(widgets.Button.small("", "f", hurry, 540, 433))
  self.exit = self.leave and self:add(widgets.Button.small(self.leave .. " (Esc)", "escape", ask, 652, 433))
end

function BattleScreen:go_back()
  self:hand_over(self.after and self.after(self.battle.winner == self.battle.one) or self.game)
end

function BattleScreen:on_key_event(key)
  if key == "escape" and not self.question and self.choices and self.choices.move then
    return self.choices:offer_moves()
  end
  return Screen.on_key_event(self, key)
end

function BattleScreen:on_tick()
  self.clock = self.clock + self.tick_seconds / STEP * (self.game.battles_are_fast and FAST or 1)
  while self.clock >= 1 do
    self.clock = self.clock - 1
    self.lineups[1]:animate()
    self.lineups[2]:animate()
    self.wait = math.max(self.wait - 1, -1)
    while self.wait < 0 and not (self.choices or self.verdict or self.question) do
      self:go_on()
    end
  end
end

--- Shows the next event, or ends the turn, or starts the next.
function BattleScreen:go_on()
  local battle = self.battle
  local event = battle.events[self.shown + 1]
  if event then
    local show = playback[event.type]
    self.shown, self.wait = self.shown + 1, self.wait + (show and show(self, event) or 0) * self.pace
  elseif self.is_mid_turn then
    self.is_mid_turn, self.wait = false, TURN_PAUSE
    self:read_turn()
  elseif battle.outcome then
    self:finish()
  else
    local is_ours = not self.is_watched and battle.actor.side == self.lineups[1].side
    self.choices = is_ours and Choices.open(self) or nil
    if not self.choices then
      self:step()
    end
  end
end

---@param choice? Skill|CodeMonster
---@param target? CodeMonster
function BattleScreen:step(choice, target)
  local turn = self.battle.turn
  self.battle:step(choice, target)
  -- In rounds, nothing happens until all have chosen.
  local turns, events = self.battle.turn - turn, #self.battle.events - self.shown
  self.choices, self.is_mid_turn = nil, events > 0
  -- A turn with a great many events takes no longer than one with ten.
  self.pace = math.min(10 * math.max(turns, 1) / events, 1)
end

function BattleScreen:finish()
  local winner = self.battle.winner
  local has_won = winner == self.battle.one
  self.verdict = winner and "Victory for " .. look.short(winner.name) .. "!" or "A draw"
  self:play_sound((has_won or winner and self.is_watched) and sounds.win or sounds.lose)
  if self.exit then
    self:remove(self.exit)
  end
  local function go_on()
    self:go_back()
  end
  self:add(widgets.Button.main("Go on", go_on, 206, 398))
  if winner then
    particles.burst(self, has_won and 200 or 520, 170, look.gold, 16)
  end
end

function BattleScreen:read_turn()
  self.lineups[1]:catch_up()
  self.lineups[2]:catch_up()
  self.order = hud.coming_turns(self)
  self:read_effects()
end

function BattleScreen:read_effects()
  self.chips = {}
  hud.add_chips(self.chips, self.lineups[1]:holders(), 10, 77, 250)
  hud.add_chips(self.chips, { self.battle.field }, 272, 77, 176)
  hud.add_chips(self.chips, self.lineups[2]:holders(), 460, 77, 250)
end

---@param status table A monster or a side, as an event has it.
---@return Fighter
function BattleScreen:fighter(status)
  return self.lineups[status.side]:fighter(status.member or 1)
end

function BattleScreen:log(text, color)
  for _, lineup in ipairs(self.lineups) do
    for _, fighter in ipairs(lineup.shown) do
      local name = fighter.monster.name
      text = text:gsub(name:gsub("%p", "%%%0"), (look.short(name):gsub("%%", "%%%%")))
    end
  end
  table.insert(self.lines, { text = look.words(text), color = color or look.dim })
  if #self.lines > LOG_LINES then
    table.remove(self.lines, 1)
  end
end

function BattleScreen:draw_layout(canvas)
  self.speed.label = self.game.battles_are_fast and "Slow (F)" or "Fast (F)"
  canvas:image(self.backdrop, 360, 160, { width = 720, height = 320 })
  self.lineups[1]:draw(canvas)
  self.lineups[2]:draw(canvas)
  hud.draw(self, canvas)
  World.draw(self, canvas)
  self.lineups[1]:draw_remarks(canvas)
  self.lineups[2]:draw_remarks(canvas)
end

--- For a test: sends ticks until the player has something to do.
function BattleScreen:play_on()
  while not (self.choices or self.verdict) do
    self:send_ticks()
  end
  return self
end

return BattleScreen

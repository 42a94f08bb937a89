--- The menu from which the player chooses a move or a switch, and then a target.
local look = require("games/look")
local sounds = require("games/sounds")
local widgets = require("games/widgets")

---@class Choices
---@field screen BattleScreen
---@field actor CodeMonster
---@field items Choice[] The moves, and then the switches.
---@field move? Skill The one that waits for its target.
---@field menu Menu
local Choices = {}
Choices.__index = Choices

---@class Choice
---@field label string
---@field detail string
---@field count string
---@field note string
---@field is_barred? boolean
---@field move? Skill
---@field monster? CodeMonster
---@field place? integer Among the moves or the members.

---@param monster CodeMonster
---@return Choice
local function monster_item(monster, label)
  local detail = monster.hp .. " of " .. monster.max_hp .. " health"
  return { monster = monster, label = label, detail = detail, count = "", note = monster.description }
end

---@param move Skill
---@return Choice
local function move_item(move)
  local is_barred = not move:is_usable()
  return {
    move = move,
    is_barred = is_barred,
    label = look.words(move.name),
    detail = is_barred and "not now" or move.strength > 0 and "strength " .. move.strength or "",
    count = move.usage_left .. "/" .. move.usage_limit,
    note = move.description,
  }
end

--- Whether it matters what is chosen. A monster that is stunned or charging does the same whatever it is
--- told, which copies of the battle show. In rounds they cannot, since the others have yet to choose.
---@param battle Battle
---@param open Choice[]
local function matters(battle, open)
  if #open < 2 or battle.field.round then
    return #open > 0
  end
  local first
  for _, item in ipairs(open) do
    local copy = battle:copy()
    local actor = copy.actor --[[@as CodeMonster]]
    copy:step(item.move and item.place or actor.side.members[item.place])
    local result = table.find(actor.side.actives, actor) and (actor.last_skill or "nothing") or "left"
    if first and result ~= first then
      return true
    end
    first = result
  end
  return false
end

--- Asks for the choice of the battle's actor, unless there is none to make.
---@param screen BattleScreen
---@return Choices?
function Choices.open(screen)
  local actor = screen.battle.actor --[[@as CodeMonster]]
  local items, open = {}, {}
  for place, move in ipairs(actor.moves) do
    items[place] = move_item(move)
    items[place].place = place
    open[#open + 1] = not items[#items].is_barred and items[#items] or nil
  end
  local has_move = #open > 0
  for place, member in ipairs(actor.is_summoned and {} or actor.side.members) do
    if member:is_alive() and not table.find(actor.side.actives, member) then
      items[#items + 1] = monster_item(member, "switch to " .. member.name)
      open[#open + 1], items[#items].place = items[#items], place
    end
  end
  if not matters(screen.battle, open) then
    return nil
  elseif not has_move then
    items[#items + 1] = { label = "wait", detail = "", count = "", note = "Stays in, with no move to use." }
  end
  local choices = setmetatable({ screen = screen, actor = actor, items = items }, Choices)
  choices:offer_moves()
  return choices
end

---@param items Choice[]
---@param choose fun(item: Choice)
function Choices:offer(items, choose)
  self:close()
  local menu = widgets.Menu.new({ x = 209, y = 375, width = 398, height = 94, columns = 2, rows = 2 })
  ---@cast menu Menu
  self.menu, menu.items, menu.follows_mouse = self.screen:add(menu), items, true
  menu:add_pager(self.screen, 360, 308)
  function menu.draw_item(canvas, item, x, y, index)
    look.title(canvas, index, x + 14, y + 20, 13, nil, look.gold, "center")
    look.title(canvas, item.label, x + 28, y + 13, 14, 158, item.is_barred and "#7a73a8" or "white")
    look.title(canvas, item.detail, x + 28, y + 30, 11, 120, item.is_barred and look.bad or look.dim)
    look.title(canvas, item.count, x + 184, y + 30, 11, 66, look.dim, "right")
  end
  function menu.choose(item)
    if item.is_barred then
      self.screen:play_sound(sounds.refuse)
    else
      choose(item)
    end
  end
end

function Choices:offer_moves()
  local fighter = self.screen.lineups[1]:fighter_of(self.actor)
  self.move = nil
  self:offer(self.items, function(item)
    fighter.cursor = item.move and self.menu.cursor or 1
    if item.move and #item.move.targets > 1 then
      self:offer_targets(item.move)
    else
      self:play(item.move or item.monster)
    end
  end)
  self.menu.cursor = fighter.cursor
end

---@param move Skill
function Choices:offer_targets(move)
  local items = {}
  for index, target in ipairs(move.targets) do
    items[index] = monster_item(target, target.name)
  end
  self.move = move
  self:offer(items, function(item)
    self:play(move, item.monster)
  end)
end

function Choices:play(choice, target)
  self:close()
  self.screen:step(choice, target)
end

function Choices:close()
  if self.menu then
    self.menu:close(self.screen)
  end
end

--- The item that the cursor is on.
---@return Choice
function Choices:pointed()
  return self.menu.items[self.menu.cursor]
end

return Choices

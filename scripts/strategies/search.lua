--- Plays copies of the battle on for each move, target and switch, and picks what does best.
---@class Search: Greedy
---@field playouts integer Copies for one decision, shared out among the choices.
---@field horizon integer The turns after which the longest copy is judged as it stands.
---@field shortest integer No copy is judged after fewer turns than this.
---@field plays_on string The strategy by which all play on in a copy.
---@field last_turn integer After this turn it plays as `greedy`, so that an endless battle stays cheap.
local Search = require("strategies/greedy"):extend("search", {
  params = { playouts = 60, horizon = 12, shortest = 1, plays_on = "greedy", last_turn = 150 },
  names = { plays_on = "strategy" },
})
local Greedy = require("strategies/greedy")
local targets_of = require("strategies/targets_of")
local usable_moves = require("strategies/usable_moves")

---@param me CodeMonster
---@return { choice: Skill|CodeMonster, target: CodeMonster? }[]
local function options_of(me)
  local options = {}
  for _, move in ipairs(usable_moves(me)) do
    local targets = targets_of(move)
    for index = 1, targets and #targets or 1 do
      table.insert(options, { choice = move, target = targets and targets[index] })
    end
  end
  -- With nothing to use, staying in is still a choice.
  options[1] = options[1] or { choice = me.moves[1] }
  local actives = me.side.actives
  for _, member in ipairs(me.is_summoned and {} or me.side.members) do
    if member:is_alive() and not table.find(actives, member) then
      table.insert(options, { choice = member })
    end
  end
  return options
end

function Search:choose(me, foe)
  if me.field.turn > self.last_turn then
    return Greedy.choose(self, me, foe)
  end
  local options, mine, theirs = options_of(me), me.side, foe.side
  if #options == 1 then
    return options[1].choice
  end

  -- Health tells a narrow win or loss from a wide one.
  local function judge()
    local winner = me.field.winner
    local result = winner == mine and 1 or winner == theirs and -1 or 0
    return result + mine.hp / mine.max_hp - theirs.hp / theirs.max_hp
  end

  -- The more monsters are in, the more a copy costs.
  local copies = math.ceil(2 * self.playouts / (#mine.actives + #theirs.actives) / #options)
  local best, best_score = options[1], -math.huge
  for _, option in ipairs(options) do
    local score = 0
    for copy = 1, copies do
      -- At any one length, a move would gain by putting off what it costs until after that.
      local turns = math.max(self.shortest, math.ceil(self.horizon * copy / copies))
      local how = { turns = turns, target = option.target, strategy = self.plays_on }
      score = score + me:try(option.choice, judge, how)
    end
    if score > best_score then
      best, best_score = option, score
    end
  end
  return best.choice, best.target
end

return Search

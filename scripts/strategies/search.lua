--- Plays copies of the battle to the end for each move and switch, and picks what does best.
---@class Search: Strategy
---@field playouts integer Copies for one decision, shared out among the choices.
---@field horizon integer The turns after which a copy is judged as it stands.
---@field last_turn integer After this turn it cycles, so that an endless battle stays cheap.
local Search = Strategy:extend("search", { params = { playouts = 100, horizon = 80, last_turn = 150 } })
local usable_moves = require("strategies/usable_moves")

---@param me CodeMonster
---@return (Skill|CodeMonster)[]
local function choices_of(me)
  local choices = usable_moves(me) --[[@as (Skill|CodeMonster)[] ]]
  -- With nothing to use, staying in is still a choice.
  choices[1] = choices[1] or me.moves[1]
  for _, member in ipairs(me.side.members) do
    if member ~= me and member:is_alive() then
      table.insert(choices, member)
    end
  end
  return choices
end

function Search:choose(me, foe)
  if me.field.turn > self.last_turn then
    return nil
  end
  local choices, mine, theirs = choices_of(me), me.side, foe.side
  if #choices == 1 then
    return choices[1]
  end

  -- Health tells a narrow win or loss from a wide one.
  local function judge()
    local winner = me.field.winner
    local result = winner == mine and 1 or winner == theirs and -1 or 0
    return result + mine.hp / mine.max_hp - theirs.hp / theirs.max_hp
  end

  local best, best_score = nil, -math.huge
  for _, choice in ipairs(choices) do
    local score = 0
    for _ = 1, math.ceil(self.playouts / #choices) do
      score = score + me:try(choice, judge, self.horizon)
    end
    if score > best_score then
      best, best_score = choice, score
    end
  end
  return best
end

return Search

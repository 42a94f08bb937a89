--- Draws every monster into a knockout cup, and plays it down to one champion.

--- The one who goes through. A draw is settled by the toss of a coin.
---@param one string
---@param two string
---@return string
local function play(one, two)
  local battle = Battle.new(one, two)
  local winner = battle:finish()
  local name = winner and winner.name or random.pick({ one, two })
  local how = winner and string.format("in %d turns", battle.turn) or "on a toss"
  print(string.format("  %s beats %s %s", name, name == one and two or one, how))
  return name
end

local entrants, round = random.shuffle(CodeMonster.names()), 0
while #entrants > 1 do
  round = round + 1
  print(#entrants == 2 and "Final" or "Round " .. round)
  -- With an odd number the last gets a bye, and plays first in the next round.
  local through = { #entrants % 2 == 1 and entrants[#entrants] or nil }
  for index = 2, #entrants, 2 do
    table.insert(through, play(entrants[index - 1], entrants[index]))
  end
  entrants = through
end
print(entrants[1] .. " takes the cup!")

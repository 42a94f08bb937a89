--- A plain attack that, in a round, goes before those of no priority.
---@class FirstStrike: Skill
local FirstStrike = Skill:extend("first_strike", { priority = 1 })

return FirstStrike

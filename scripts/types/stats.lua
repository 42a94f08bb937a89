---@meta
--- The stats that the base pack declares, in `content/stats.toml`.

---@class CodeMonster
---@field element string `none`, `fire`, `water` or `grass`.
---@field level number What the rule `levels` makes its stats grow with.

---@class Skill
---@field element string `none`, `fire`, `water` or `grass`.
---@field mana_cost number What a `mana` effect charges for it.

--- Learns each match-up by playing itself, and judges a choice by the positions that follow it.
---@class Expert: Strategy
local Expert = Strategy:extend("expert", { practice = 1 })

return Expert

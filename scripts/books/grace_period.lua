--- Charges nothing for the first days overdue, and never more than `max_fine`.
---@class GracePeriod: Book
---@field grace_days integer
---@field max_fine integer
local GracePeriod = Book:extend("grace_period", { params = { grace_days = 3, max_fine = 500 } })

function GracePeriod:compute_fine(today)
  local days_charged = math.max(0, self:days_overdue(today) - self.grace_days)
  return math.min(days_charged * self.fine_per_day, self.max_fine)
end

return GracePeriod

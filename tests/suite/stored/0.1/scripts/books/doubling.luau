--- Its fine doubles after a week.
local Doubling = Book:extend("doubling")

function Doubling:compute_fine(today)
  return Book.compute_fine(self, today) * (self:days_overdue(today) > 7 and 2 or 1)
end

return Doubling

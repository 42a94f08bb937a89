local function book(type, day_taken)
  return Book.new({ title = "Dune", type = type, day_taken = day_taken })
end

test("each type has its own loan and fine", function(t)
  local cases = {
    { "regular", 7778, 7778, -14, 0 },
    { "regular", 7778, 7794, 2, 20 },
    { "audio", 7778, 7794, 2, 40 },
    { "audio", 4300, 4314, 0, 0 },
    { "reference", 7835, 7845, 8, 80 },
  }
  for _, case in ipairs(cases) do
    local type, taken, today, days, fine = unpack(case)
    t:check_expect(book(type, taken):day_due(), today - days)
    t:check_expect(book(type, taken):days_overdue(today), days)
    t:check_expect(book(type, taken):is_overdue(today), days > 0)
    t:check_expect(book(type, taken):compute_fine(today), fine)
  end
end)

test("a book is regular unless it says otherwise", function(t)
  t:check_expect(book(nil, 10), book("regular", 10))
end)

test("a reference book has no author", function(t)
  t:check_expect(book("reference", 0).author, nil)
  t:check_error(function()
    Book.new({ title = "Atlas", author = "Someone", type = "reference", day_taken = 0 })
  end, "has no author")
end)

test("new takes a param over its type's", function(t)
  local short = Book.new({ title = "Dune", type = "audio", day_taken = 0, loan_days = 1 })
  t:check_expect(short:compute_fine(3), 40)
end)

test("days and dates convert both ways", function(t)
  t:check_expect(Book.day("2001-01-01"), 0)
  t:check_expect(Book.day(12), 12)
  t:check_expect(Book.date(4300), "2012-10-10")
  t:check_expect(Book.weekday(4300), "wednesday")
  t:check_expect(Book.weekday(-1), "sunday")
  t:check_expect(book("audio", "10 October 2012").day_taken, 4300)
end)

test("the base methods honour an override of each other", function(t)
  local Late = Book:extend("late")
  function Late:day_due()
    return Book.day_due(self) + 10
  end
  local late = Late.new({ title = "Dune", day_taken = 0 })
  t:check_expect({ late:days_overdue(20), late:is_overdue(20), late:compute_fine(26) }, { -4, false, 20 })

  local Doubled = Late:extend("doubled")
  function Doubled:days_overdue(today)
    return 2 * Late.days_overdue(self, today)
  end
  t:check_expect(Doubled.new({ title = "Dune", day_taken = 0 }):compute_fine(26), 40)

  local Pardoned = Book:extend("pardoned")
  function Pardoned:is_overdue(today)
    return self.borrower ~= "Teacher" and Book.is_overdue(self, today)
  end
  t:check_expect(Pardoned.new({ title = "Dune", day_taken = 0, borrower = "Teacher" }):compute_fine(99), 0)
  t:check_expect(Pardoned.new({ title = "Dune", day_taken = 0 }):compute_fine(15), 10)
end)

test("slips get an error that says what to write", function(t)
  local dune = book("regular", 0)
  local slips = {
    ["with a colon"] = function()
      dune.compute_fine(3)
    end,
    ["did you mean `compute_fine`"] = function()
      dune:computeFine(3)
    end,
    ["did you mean `fine_per_day`"] = function()
      return dune.fine_per_dya
    end,
    ["Book.day(date)"] = function()
      dune:days_overdue("2024-03-25")
    end,
    ["found nil"] = function()
      dune:is_overdue()
    end,
    ["found NaN"] = function()
      dune:is_overdue(0 / 0)
    end,
    ["did you mean `audio`"] = function()
      book("audoi", 0)
    end,
    ["needs the key `day_taken`"] = function()
      book("audio", nil)
    end,
    ["is not a `grace_period`"] = function()
      require("books/grace_period").new({ title = "Dune", type = "audio", day_taken = 0 })
    end,
  }
  for text, slip in pairs(slips) do
    t:check_error(slip, text)
  end
end)

local dune = Book.new({ title = "Dune", type = "grace_period", day_taken = 0 })

test("the days of grace are overdue but free", function(t)
  t:check_expect({ dune:is_overdue(17), dune:compute_fine(17) }, { true, 0 })
  t:check_expect(dune:compute_fine(18), 10)
end)

test("the fine stops at its cap", function(t)
  t:check_expect({ dune:compute_fine(66), dune:compute_fine(67), dune:compute_fine(9000) }, { 490, 500, 500 })
end)

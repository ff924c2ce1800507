"""Clauses with named variables, and the solvers that decide, optimise and enumerate them."""

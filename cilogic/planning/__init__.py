"""How many rows: Equation (5), the value of expertise, the power of tests, and simulation."""

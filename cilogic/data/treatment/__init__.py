"""How the columns are read when no test is named. Each step leaves a table alone unless the table speaks against that."""

"""An algorithm as a hypothesis: its own code is run on the facts."""

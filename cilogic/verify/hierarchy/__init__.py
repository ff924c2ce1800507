"""All the implications among some assumptions."""

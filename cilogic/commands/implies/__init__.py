"""Do these facts imply that one? Exits with 1 if they do not."""

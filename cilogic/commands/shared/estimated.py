"""What the commands that count or list graphs must add on data."""

FROM_A_SAMPLE = "This is an estimate from a sample, and may leave out the true graph."

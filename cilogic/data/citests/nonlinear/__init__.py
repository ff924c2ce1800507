"""The tests for data that are not linear and Gaussian."""

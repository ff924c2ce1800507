"""Conditioning a covariance, and the one way to compile a kernel."""

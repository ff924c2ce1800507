"""Which distribution has exactly these facts? Prints one as a model file."""

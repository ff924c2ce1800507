"""One folder a command: its function, its result, and its views. The science is in the layers below."""

"""The definition language: parse it, check its types, and ground it to a Boolean circuit."""

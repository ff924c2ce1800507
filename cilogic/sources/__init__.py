"""Everything that answers: is X independent of Y given Z?"""

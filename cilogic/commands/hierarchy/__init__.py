"""Which assumptions imply which, on up to N variables?"""

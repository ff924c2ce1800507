"""How many samples do I need, and what is an expert worth?"""

"""How do two graphs differ, and could data tell them apart?"""

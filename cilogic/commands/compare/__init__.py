"""How do two graphs differ, and could a test of independence tell them apart?"""

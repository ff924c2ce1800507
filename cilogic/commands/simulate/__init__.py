"""How often is the true class recovered from samples of a model?"""

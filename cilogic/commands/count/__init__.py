"""How many DAGs and classes fit, or exist at all?"""

"""What should I ask an expert next, or which experiment should I run?"""

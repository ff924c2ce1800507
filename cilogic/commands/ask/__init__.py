"""What should I ask an expert next?"""

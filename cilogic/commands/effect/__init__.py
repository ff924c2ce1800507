"""What must I adjust for, and how large is the total effect?"""

"""Which assumptions hold, and which algorithms would recover the graph?"""

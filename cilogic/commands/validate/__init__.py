"""Do the data reject this graph, and which change would mend most?"""

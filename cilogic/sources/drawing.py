# SHIM
from cilogic.graphs.graph import Graph as Drawing  # noqa

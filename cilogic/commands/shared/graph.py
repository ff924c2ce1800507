# SHIM
from cilogic.report.pictures.scenes import Graph  # noqa

MixedGraph = Graph

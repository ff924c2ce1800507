# SHIM
from cilogic.graphs.graph import Graph as Diagram  # noqa
from cilogic.sources.graph import NoExtension as DiagramOracle  # noqa

"""The algorithms, one a line."""

from cilogic.discovery.algorithm import Algorithm
from cilogic.discovery.latent.algorithm import SparsestMag
from cilogic.discovery.lons.algorithm import Labelling
from cilogic.discovery.sparsest.algorithm import SparsestDag

ALGORITHMS: dict[str, Algorithm] = {
    "melons": Labelling("Me-LoNS", "opening"),
    "pc": Labelling("PC", "first_set"),
    "cpc": Labelling("Conservative PC", "conservative"),
    "ic": Labelling("IC", "first_set", scopes=("all",), checked=False),
    "sp": SparsestDag(),
}
WITH_HIDDEN_CAUSES: dict[str, Algorithm] = {
    "sp": SparsestMag(),
}
"""Those that find a MAG. In both tables the first is the default."""


def algorithms_for(latent: bool) -> dict[str, Algorithm]:
    return WITH_HIDDEN_CAUSES if latent else ALGORITHMS


def algorithm_of(name: str, latent: bool = False) -> Algorithm:
    return algorithms_for(latent)[name]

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
"""Those that find a MAG. In both tables the first is the default on exact facts."""
ON_DATA = ("sp", "melons")
"""The defaults on data, the most accurate first. The second is for the options that the first cannot use."""


def algorithms_for(latent: bool) -> dict[str, Algorithm]:
    return WITH_HIDDEN_CAUSES if latent else ALGORITHMS


def defaults_for(latent: bool, on_data: bool) -> tuple[str, ...]:
    """Return the algorithms to choose from where the user names none, the preferred one first."""
    first, *_ = algorithms_for(latent)
    return ON_DATA if on_data and not latent else (first,)


def algorithm_of(name: str, latent: bool = False) -> Algorithm:
    return algorithms_for(latent)[name]

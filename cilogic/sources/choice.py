"""The user's choice of a test on data. It is checked here, before any heavy package loads."""

from dataclasses import dataclass

from cilogic.core.errors import require_choice, require_share

TESTS = ("fisherz", "g2", "chi2", "mixed", "canonne")
FEWEST_ROWS = 4
DEFAULT_EPSILON = 0.1


@dataclass(frozen=True)
class Choice:
    name: str | None = None
    """None takes the test that suits the columns."""
    alpha: float = 0.05
    epsilon: float | None = None

    def __post_init__(self) -> None:
        require_share("--alpha", self.alpha, 0.05)
        if self.name is not None:
            require_choice("--test", self.name, TESTS)
        if self.epsilon is not None:
            require_share("--epsilon", self.epsilon, DEFAULT_EPSILON)

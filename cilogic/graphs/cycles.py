"""Directed cycles in a set of arrows. The solver asks after each solution, so this works on plain lists of children."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from cilogic.graphs.marked import Edge, children_of


def shortest_path(children: Mapping[int, Iterable[int]], start: int, goal: int) -> list[Edge]:
    """Return the arrows of a shortest non-empty path, or none. With `start` as the goal, that is a cycle."""
    before: dict[int, int] = {}
    queue = [start]
    for v in queue:
        for child in children.get(v, ()):
            if child not in before:
                before[child] = v
                queue.append(child)
        if goal in before:
            path = [(before[goal], goal)]
            while path[-1][0] != start:
                path.append((before[path[-1][0]], path[-1][0]))
            return path[::-1]
    return []


def cycles(arrows: Collection[Edge]) -> Iterator[list[Edge]]:
    """Yield short directed cycles with no variable in common: at least one, unless the graph is acyclic.

    >>> list(cycles([(0, 1), (1, 2), (2, 0), (2, 3)]))
    [[(0, 1), (1, 2), (2, 0)]]
    """
    children = children_of(arrows)
    parents = children_of((b, a) for a, b in arrows)
    waiting = {v: len(before) for v, before in parents.items()}

    def peel(gone: list[int]) -> None:
        while gone:
            for child in children.get(gone.pop(), ()):
                if child in waiting:
                    waiting[child] -= 1
                    if not waiting[child]:
                        del waiting[child]
                        gone.append(child)

    peel([v for v in children if v not in waiting])
    while waiting:
        # Each variable that is left has a parent that is left, so walking up must come round.
        v, seen = min(waiting), set()
        while v not in seen:
            seen.add(v)
            v = next(parent for parent in parents[v] if parent in waiting)
        cycle = shortest_path(children, v, v)
        yield cycle
        gone = [a for a, _ in cycle if a in waiting]
        for a in gone:
            del waiting[a]
        peel(gone)


def strong_components(arrows: Collection[Edge]) -> list[set[int]]:
    """Group the variables that reach one another (Kosaraju's two passes). Linear time."""
    children, parents = children_of(arrows), children_of((b, a) for a, b in arrows)
    finished, seen = [], set()
    for root in list(children):
        if root in seen:
            continue
        stack = [(root, iter(children[root]))]
        seen.add(root)
        while stack:
            child = next((child for child in stack[-1][1] if child not in seen), None)
            if child is None:
                finished.append(stack.pop()[0])
            else:
                seen.add(child)
                stack.append((child, iter(children[child])))
    components = []
    for root in reversed(finished):
        if root not in seen:
            continue
        component = [root]
        seen.remove(root)
        for v in component:
            above = [parent for parent in dict.fromkeys(parents[v]) if parent in seen]
            seen.difference_update(above)
            component += above
        components.append(set(component))
    return components


def path_text(path: Sequence[Edge], names: Sequence[str]) -> str:
    """Return a path as `A -> B -> C`, from names as they are to be shown."""
    return " -> ".join([names[path[0][0]], *(names[b] for _, b in path)])

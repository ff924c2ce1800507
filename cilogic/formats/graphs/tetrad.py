"""Tetrad's graphs, knowledge, and lists of independence facts."""

import fnmatch
import glob
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from cilogic.core.errors import InputError, suggestion
from cilogic.core.names import KEYWORDS
from cilogic.formats.models.knowledge_syntax import StatedKnowledge, StatedTier
from cilogic.formats.models.model_file import build_model
from cilogic.formats.models.syntax import Draft, Role, StatedFact
from cilogic.formats.tokens import Line
from cilogic.sources.model import Model

MOST_RULES = 1_000_000
"""Groups and wildcards multiply, so a short file could otherwise fill the memory."""
FACTS_OPENING = r"(?:.*\n\s*(?:(?://|#).*\n\s*)*)?[^\s,]+[ \t]+_\|\|_[ \t]"

_MARK = re.compile(r"\s([-<o]-[->o])\s")
_NO_EDGE = re.compile(r"\S\s+\.\.\.\s+\S")
"""After a bootstrap, a pair that most resamples leave apart is listed with `...` for its mark."""
_HEADING = re.compile(r"(?i)(graph [\w -]+(?=:)|[a-z ]+ triples(?: \(.*?)?(?=:|$)):?\s*(.*)")
_BRACKETS: dict[str, Role] = {"()": "latent", "[]": "selection"}
_FACT = re.compile(r"([^\s,|]+)\s+_\|\|_\s+([^\s,|]+)(?:\s*\|([^|]*))?")
_SECTION = r"/knowledge(?: +comma)?|addtemporal|forbiddirect|requiredirect|forbiddengroup|requiredgroup"


def is_graph(text: str) -> bool:
    return re.search(r"^[^\S\n]*Graph Nodes:", text, re.IGNORECASE | re.MULTILINE) is not None


def is_knowledge(text: str) -> bool:
    return re.search(rf"(?im)^[^\S\n]*(?:{_SECTION})[^\S\n]*$", text) is not None and not is_graph(text)


def _lines(text: str, place: str, comments: tuple[str, ...] = ("//", "#")) -> Iterator[Line]:
    """Tetrad's names are plain text, so only a whole line can be a comment."""
    for number, raw in enumerate(text.split("\n"), 1):
        if raw.strip() and not raw.lstrip().startswith(comments):
            line = Line("", place, number)
            line.text = raw.strip()
            yield line


def read_graph(text: str, place: str) -> Model:
    sections, section = dict[str, list[Line]](), ""
    for line in _lines(text, place, ("//",)):
        if heading := _HEADING.fullmatch(line.text):
            section, line.text = heading[1].lower(), heading[2]
            if section == "graph nodes" and section in sections:
                line.fail("a second graph starts here. Keep one graph in a file.")
        if section != "graph edges" and _MARK.search(line.text) and (section or line.text[0].isdigit()):
            line.fail(f"{line.text!r} is an edge, outside the edges. Put `Graph Edges:` above it.")
        sections.setdefault(section, [])
        if line.text:
            sections[section].append(line)
    draft, edges = Draft(place), sections.get("graph edges", [])
    _read_nodes(draft, sections.get("graph nodes", []), {word for line in edges for word in line.text.split()})
    for line in edges:
        if not _NO_EDGE.search(_MARK.split(line.text)[0]):
            _read_edge(draft, line)
    for line in sections.get("graph attributes", []):
        key, _, value = line.text.partition(":")
        if key.lower() == "kind":
            draft.take_kind(value)
    for section, lines in sections.items():
        if section.startswith("ambiguous triples"):
            draft.fault = draft.fault or next(_open_triples(draft, lines), None)
    return build_model(draft)


def _read_nodes(draft: Draft, lines: list[Line], in_edges: set[str]) -> None:
    """`(A)` is latent and `[A]` selected. Edges leave the brackets out, so those that an edge keeps are in the name."""
    for line in lines:
        separator = ";" if ";" in line.text else "," if "," in line.text or len(lines) > 1 else None
        for name in filter(None, map(str.strip, line.text.split(separator))):
            role = _BRACKETS.get(name[0] + name[-1])
            if role and len(name) > 2 and name not in in_edges:
                name = name[1:-1]
                draft.hide(name, role, line)
            draft.variables[name] = draft.nodes[name] = line
    if not draft.nodes:
        raise InputError(f"{draft.place}: the graph has no nodes. List them under `Graph Nodes:`, split by semicolons.")


def _read_edge(draft: Draft, line: Line) -> None:
    parts = [part.strip() for part in _MARK.split(re.sub(r"^\d+\.\s+(?![-<o]-[->o]\s)", "", line.text), maxsplit=1)]
    if len(parts) != 3:
        line.fail(f"{line.text!r} is not an edge. Write `1. A --> B` or `2. B --- C`.")
    a, mark, rest = parts
    # Tetrad may follow an edge with properties, such as `dd nl` or bootstrap shares in brackets.
    b = rest if rest in draft.nodes else re.sub(r"(?:\s+(?:dd|nl|pd|pl)\b)*+(?:\s*(?<=.)\[.*\].*)?$", "", rest)
    for name in (a, b):
        if name not in draft.nodes:
            line.fail(f"unknown node {name!r}. {suggestion(name, draft.nodes)}")
    # `pl` marks an arrow that may have a latent cause beside it. Only a PAG has those, or circles in its resamples.
    if re.search(r"\bpl\b|\s(?:o-[>o]|<-o)\s", re.sub(rf"\[\S+{_MARK.pattern}[^\s\]]+", r" \1 ", rest[len(b) :])):
        draft.kind = "pag"
    draft.add_edge(a, {"-->": "->", "<--": "<-", "---": "--"}.get(mark, mark), b, line)


def _open_triples(draft: Draft, lines: list[Line]) -> Iterator[str]:
    """Yield a fault for each ambiguous triple that the arrows do not settle. The edges alone would make it no collider."""
    heads = {*draft.arrows, *draft.two_headed, *((b, a) for a, b in draft.two_headed)}
    heads |= {(a, b) if sign == "o->" else (b, a) for a, sign, b in draft.circled if sign in ("o->", "<-o")}
    for line in lines:
        if triple := re.fullmatch(r"<?([^,]+),\s*([^,]+),\s*([^,]+?)>?", line.text):
            a, b, c = triple.groups()
            if not heads >= {(a, b), (c, b)} and draft.arrows.keys().isdisjoint({(b, a), (b, c)}):
                yield (
                    f"{line.place}: the ambiguous triple {line.text} leaves open whether {b} is a collider, so the graph "
                    "stands for several classes. Direct its edges, or remove the line if it is no collider."
                )


def read_facts(text: str, place: str) -> Model:
    """The first line may name the variables. As in Tetrad, what is not listed is dependent."""
    draft = Draft(place)
    for at, line in enumerate(_lines(text, place)):
        if fact := _FACT.fullmatch(line.text):
            draft.add_fact(StatedFact([fact[1]], [fact[2]], re.findall(r"[^\s,;]+", fact[3] or ""), True, line))
        elif at == 0 and line.text.split()[0].lower() not in KEYWORDS and not re.search(r"\||->|<-|--", line.text):
            draft.variables = dict.fromkeys(re.findall(r"[^\s,;]+", line.text), line)
        else:
            line.fail(f"{line.text!r} is not a fact such as `A _||_ B | C, D`. If this is a model file, end it in .ci.")
    return build_model(draft)


def read_knowledge(text: str, place: str, names: Sequence[str] = ()) -> Draft:
    """Read knowledge about `names`, against which any `*` in it is matched."""
    sections: list[tuple[str, list[Line]]] = [("", [])]
    for line in _lines(text, place):
        if re.fullmatch(rf"{_SECTION}|tierstructure\b.*", line.text, re.IGNORECASE):
            sections.append((" ".join(line.text.lower().split()), []))
        else:
            sections[-1][1].append(line)
    reader = _Knowledge(dict.fromkeys(names), commas="/knowledge comma" in dict(sections))
    reader.tiers([line for section, lines in sections if section == "addtemporal" for line in lines])
    for section, lines in sections:
        if section.startswith("tierstructure"):
            reader.tiers(lines)
        elif section.endswith("direct"):
            reader.pairs(section, lines)
        elif section.endswith("group"):
            reader.groups(section, lines)
        elif section != "addtemporal" and lines:
            lines[0].fail(f"{lines[0].text!r} is in no section. Put a heading such as `addtemporal` above it.")
    return Draft(place, knowledge=reader.stated)


@dataclass
class _Knowledge:
    names: dict[str, None]
    commas: bool
    stated: StatedKnowledge = field(default_factory=StatedKnowledge)

    def tiers(self, lines: list[Line]) -> None:
        """A tier marked `*` has no edge inside it, and one marked `-` causes only the tier of the next number."""
        tiers, short = dict[int, StatedTier](), list[int]()
        for line in lines:
            tier = re.fullmatch(r"([0-9]{1,9})([*-]{0,2})(\s.*)?", line.text)
            if not tier:
                line.fail(f"cannot read {line.text!r}. Write a tier as `1 A B`, `1* A B` or `1- A B`.")
            rank = int(tier[1])
            if rank in tiers:
                line.fail(f"tier {rank} is already on line {tiers[rank].line.number}. Write each tier on one line.")
            tiers[rank] = StatedTier(self._all(tier[3] or "", line), "*" in tier[2], line)
            if "-" in tier[2]:
                short.append(rank)
        if ordered := [tiers[rank] for rank in sorted(tiers) if tiers[rank].names]:
            self.stated.add_tiers(ordered)
        for rank in short:
            beyond = [name for later, tier in tiers.items() if later > rank + 1 for name in tier.names]
            self._rules(False, tiers[rank].names, beyond, tiers[rank].line)

    def pairs(self, section: str, lines: list[Line]) -> None:
        for line in lines:
            words = self._words(line.text)
            if len(words) != 2:
                line.fail(f"cannot read {line.text!r}. Under {section}, write one `from to` pair a line.")
            line.text = f"{section} {' '.join(words)}"
            causes, effects = (self._matches(word, line) for word in words)
            if causes + effects == words:
                self.stated.add_rule(section == "requiredirect", "->", words[0], words[1], line)
            else:
                self._rules(section == "requiredirect", causes, effects, line)

    def groups(self, section: str, lines: list[Line]) -> None:
        if len(lines) % 2:
            lines[-1].fail(f"the group {lines[-1].text!r} has one line. Write the causes, and under them the effects.")
        for first, second in zip(lines[::2], lines[1::2], strict=True):
            causes, effects = self._all(first.text, first), self._all(second.text, second)
            first.text = f"{section} {first.text} -> {second.text}"
            self._rules(section == "requiredgroup", causes, effects, first)

    def _rules(self, required: bool, causes: list[str], effects: list[str], line: Line) -> None:
        if len(self.stated.rules) + len(causes) * len(effects) > MOST_RULES:
            line.fail(f"the knowledge passes the limit of {MOST_RULES:,} rules. Use tiers.")
        for a, b in product(causes, effects):
            if a != b:
                self.stated.add_rule(required, "->", a, b, line)

    def _words(self, text: str) -> list[str]:
        words = re.findall(r'"[^"]+"|[^\s,][^,]*' if self.commas else r'"[^"]+"(?!\S)|\S+', text)
        return [word if word in self.names else word.strip().strip('"') for word in words]

    def _all(self, text: str, line: Line) -> list[str]:
        return list(dict.fromkeys(name for word in self._words(text) for name in self._matches(word, line)))

    def _matches(self, word: str, line: Line) -> list[str]:
        if "*" not in word or word in self.names:
            return [word]
        pattern = "*".join(map(glob.escape, word.split("*")))
        return [name for name in self.names if fnmatch.fnmatchcase(name, pattern)] or line.fail(
            f"{word!r} matches no variable. {suggestion(word.replace('*', ''), self.names)}"
        )

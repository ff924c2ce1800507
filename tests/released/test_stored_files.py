"""Every file that was stored with a release opens with the meaning that it had.

Only here is cilogic's own earlier reading the expected value, since to keep it is the promise.
"""

import json

import pytest

from released.meanings import RELEASED, meaning, stored_files


def recorded(release):
    return dict(map(json.loads, (release / "meanings.jsonl").read_text(encoding="utf-8").splitlines()))


RELEASES = {path.parent: recorded(path.parent) for path in sorted(RELEASED.glob("*/meanings.jsonl"))}
FILES = [pytest.param(release, name, id=f"{release.name}/{name}") for release in RELEASES for name in RELEASES[release]]


@pytest.mark.parametrize(("release", "name"), FILES)
def test_a_stored_file_keeps_its_meaning(release, name):
    assert meaning(release / "files" / name) == RELEASES[release][name]


def test_every_stored_file_has_a_recorded_meaning():
    stored = {files.parent: stored_files(files.parent) for files in RELEASED.glob("*/files")}
    assert stored == {release: list(meanings) for release, meanings in RELEASES.items()}

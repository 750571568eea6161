"""Every package that LegalAI installs states a licence that leaves its users free. `make licences` lists them."""

import re
from importlib.metadata import distribution

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PERMISSIVE = re.compile(r"\b(MIT|BSD|0BSD|Apache|ISC|PSF|Python Software Foundation|Zope|Zlib|CC0|MPL|Mozilla)\b")
COPYLEFT = re.compile(r"GPL|General Public|SSPL|Commons Clause")
# Under the LGPL, and imported unchanged.
LESSER_GPL = {"gensim", "psycopg", "psycopg-binary"}
UNSTATED = {"thulac": "MIT in its repository, whose README asks commercial users to get a licence"}
# NVIDIA's own terms; torch's CUDA build brings them.
CUDA = ("nvidia-", "cuda-")


def dependencies(name="legalai", extras=(), found=None):
    found = set() if found is None else found
    for needed in map(Requirement, distribution(name).requires or ()):
        wanted = not needed.marker or any(needed.marker.evaluate({"extra": extra}) for extra in ("", *extras))
        if wanted and (needed.extras or canonicalize_name(needed.name) not in found):
            found.add(canonicalize_name(needed.name))
            dependencies(needed.name, needed.extras, found)
    return found


def licence(name):
    if name in UNSTATED:
        return UNSTATED[name]
    facts = distribution(name).metadata
    classified = [each.rpartition(" :: ")[2] for each in facts.get_all("Classifier", ()) if each.startswith("License")]
    return facts.get("License-Expression") or ", ".join(classified) or facts.get("License", "").partition("\n")[0]


def test_every_dependency_has_a_known_free_licence():
    licences = {name: licence(name) for name in dependencies() if not name.startswith(CUDA)}
    assert {name for name, text in licences.items() if COPYLEFT.search(text)} == LESSER_GPL
    assert all("LGPL" in licences[name] for name in LESSER_GPL)
    assert {name: text for name, text in licences.items() if not PERMISSIVE.search(text)}.keys() == LESSER_GPL


if __name__ == "__main__":
    for package in sorted(dependencies()):
        print(f"{package:<28}{distribution(package).version:<16}{licence(package)}")

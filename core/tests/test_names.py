"""Whether a lab question is in the zone is known without the engine. dnspython is the judge."""

from itertools import product

import dns.name
import pytest

from pqzone.errors import InputError
from pqzone.model.lab import LabOptions
from pqzone.names import is_within

NAMES = [".", "org", "Example.ORG.", "www.example.org", "wexample.org.", r"www\.example.org"]
NAMES += [r"a.\069xample.org.", r"a\\.example.org", r"example.org\.", "example.org.uk."]


def test_a_name_is_within_another_just_when_dnspython_says_so():
    for name, ancestor in product(NAMES, repeat=2):
        expected = dns.name.from_text(name).is_subdomain(dns.name.from_text(ancestor))
        assert is_within(name, ancestor) == expected, (name, ancestor)


@pytest.mark.parametrize("query", [None, "@ SOA", "WWW.example.org IN A"])
def test_a_lab_question_in_the_zone_passes_and_one_outside_is_refused(query):
    LabOptions(query=query).require_in_zone("example.org.")
    with pytest.raises(InputError, match=r"www, which is not in the zone example\.org\."):
        LabOptions(query="www A").require_in_zone("example.org.")

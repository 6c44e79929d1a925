"""Functions of earlier releases that took an algorithm's id where today's take a signing spec."""

from collections.abc import Iterator

from pqzone.analysis.planning.rollover import RolloverPlanner
from pqzone.analysis.planning.rollover_steps import with_standby_keys
from pqzone.analysis.planning.scenario import Scenario
from pqzone.analysis.planning.today import Current
from pqzone.analysis.sizes.keyset import KeySet
from pqzone.base import Keys
from pqzone.catalogue import Catalogue
from pqzone.model.outlook import Rollover
from pqzone.model.what_if import WhatIf


def plan_rollovers(
    scenario: Scenario, algorithm_id: str, layout: Keys, current: Current
) -> Iterator[Rollover]:
    planner = RolloverPlanner(current, layout, scenario.what_if)
    return planner.rollovers(Catalogue.current().spec(algorithm_id), scenario)


def at_rest(algorithm_id: str, layout: Keys, what_if: WhatIf) -> KeySet:
    return with_standby_keys(KeySet.of(algorithm_id, layout), what_if)

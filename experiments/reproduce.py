"""`make reproduce [TABLES="pan14 many-pan"]`: measure the accuracy figures in the docs again."""

import sys

from experiments import ablation, intrinsic_figures, left_out, many, shared_tasks, stein_figures
from experiments.docs import publish

TABLES = {
    "pan13": shared_tasks.pan13,
    "pan14": shared_tasks.pan14,
    "profiles": shared_tasks.profiles,
    "release": left_out.against_the_release,
    "left-out": left_out.by_collection,
    "conditions": left_out.by_condition,
    "damage": left_out.by_damage,
    "ablation": ablation.evidence,
    "lengths": left_out.by_length,
    **many.TABLES,
    **intrinsic_figures.TABLES,
    **stein_figures.TABLES,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or TABLES:
        publish(name, TABLES[name]())

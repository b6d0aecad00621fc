"""The generator that a check draws its inputs from."""

from typing import Any

import numpy as np

from gradelab.values.kinds.generators import GeneratorSource, seeded_by


class CheckGenerator(np.random.Generator, GeneratorSource):
    def as_argument(self) -> Any:
        """Its own state would give away all that the check draws, held-out labels included."""
        return np.random.default_rng(seeded_by(self.bit_generator.state))

    def spawn(self, n_children: int) -> list[np.random.Generator]:
        """Plain ones, which a recording gives back in the same state."""
        return [np.random.Generator(bits) for bits in self.bit_generator.spawn(n_children)]

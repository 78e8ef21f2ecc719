"""Some runs of one setting, as one call of compiled code."""

import ctypes
from collections.abc import Callable

import numpy as np

from rltrace.model.scenario import Scenario
from rltrace.simulation import kernels, structs
from rltrace.simulation.agent import CompiledAgent, CompiledDraw
from rltrace.simulation.chance import Stream
from rltrace.simulation.design import Design
from rltrace.simulation.observer import Observer
from rltrace.simulation.storage import ArrayStorage


class Job:
    def __init__(self, design: Design, scenario: Scenario, runs: range, announce: Callable[[], None]) -> None:
        method, storage, stream = scenario.algorithm, ArrayStorage(design), Stream(scenario.seed)
        stores = {name: store.built_in(storage) for name, store in scenario.stores.items()}
        draws = {draw.key.name: CompiledDraw(draw, scenario, storage, stream) for draw in method.draws}
        self.observer = Observer(design, storage, stores[method.main_table], len(runs))
        self.agent = CompiledAgent(scenario, storage, self.observer, stream)
        self.arguments = tuple(_compilable(value) for value in scenario.arguments(stores | draws).values())
        self.first_run, self.runs = runs.start, len(runs)
        self.method = structs.Routine(method.run, (self.agent, *self.arguments))

        self._storage = storage
        self._memory = structs.Memory(lambda function, shape: kernels.address_of(function, shape, announce))
        self._memory.laid_out(self.method)
        changing = [*storage.state, *(row for _, _, row in self._memory.objects.values())]
        changing += [
            array
            for store in stores.values()
            for array in vars(store).values()
            if isinstance(array, np.ndarray) and not any(np.may_share_memory(array, a) for a in changing)
        ]
        self._at_start = [array.copy() for array in changing]
        # Each three numbers say where to copy to, where from, and how many bytes.
        pairs = zip(changing, self._at_start, strict=True)
        self.copies = np.array([[a.ctypes.data, b.ctypes.data, a.nbytes] for a, b in pairs], np.int64).ravel()
        self.copy = ctypes.cast(ctypes.memmove, structs.Callback)  # Its result is never read.
        _, (self._entry, self._address) = self._memory.laid_out(
            (structs.Routine(Job.make_runs, (self,)), self)
        )

    def make_runs(self) -> None:
        for run in range(self.runs):
            for i in range(len(self.copies) // 3):
                self.copy(self.copies[3 * i], self.copies[3 * i + 1], self.copies[3 * i + 2])
            self.observer.row = run * self.observer.width
            self.agent.stream.begin(self.first_run + run)
            self.method(self.agent, *self.arguments)
            if self.agent.is_stopped[0]:
                return
            self.observer.finish()

    def run(self) -> None:
        """It calls `make_runs` as compiled, and other threads go on meanwhile."""
        ctypes.CFUNCTYPE(None, ctypes.c_void_p)(self._entry)(self._address)
        del self._memory  # It refers back to this job, and would keep its arrays in memory.
        if self._storage.errors:
            raise self._storage.errors[0]


def _compilable(value: object) -> object:
    """No run has as many steps as the largest whole number here, so a larger n changes nothing."""
    return min(value, 2**40) if isinstance(value, int) else value

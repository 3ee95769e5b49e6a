"""One task's inputs, prepared once for all the methods that see it alike."""

from contextlib import suppress
from dataclasses import replace

from annobench.bench.runner.handover import Handover, hand_over
from annobench.bench.tasks.build import TaskSet
from annobench.bench.tasks.inputs import Inputs, View, load_inputs
from annobench.bench.tasks.task import Task
from annobench.errors import NotApplicableError
from annobench.methods.calling import check_applicable, markers_from
from annobench.methods.contract import Markers
from annobench.methods.record import MethodSpec


class TaskInputs:
    """Shared memory holds one view at a time, and this process keeps no other copy."""

    def __init__(self, tasks: TaskSet, task: Task, memory: int) -> None:
        self.task, self._store, self._memory = task, tasks.case.store, memory
        self._plain = View(task.method_seed)
        self._markers: dict[tuple[View, float], Markers] = {}
        if not task.skip:
            self.task, inputs = tasks.load(task)
            self._offer(self._plain, inputs)

    def by_view(self, settings: list[tuple[MethodSpec, int]]) -> list[int]:
        """The positions of these methods and seeds, with those that share a view together."""
        if self.task.skip:
            return [*range(len(settings))]
        views = [View.of(self.task, spec, seed) for spec, seed in settings]
        return sorted(range(len(views)), key=lambda one: [self._plain, *views].index(views[one]))

    def seen_as(self, view: View) -> Handover:
        if view != self._view:
            self._offer(view, load_inputs(self.task, self._store, view))
        return self._given

    def markers(self, spec: MethodSpec) -> Markers | None:
        """Of the reference in the last view, if the method would otherwise find them itself."""
        if spec.needs == "reference" or self.task.markers or self.task.marker_lists is not None:
            return None
        key = replace(self._view, seed=0), spec.marker_log2_fold_change
        if key not in self._markers:
            prepared = self._given.read()[0]
            with suppress(NotApplicableError):  # the run itself says so
                check_applicable(spec, prepared.reference, prepared.sample)
                self._markers[key] = markers_from(prepared.reference, spec)
        return self._markers.get(key)

    def _offer(self, view: View, inputs: Inputs) -> None:
        self._view, self._given = view, hand_over(inputs.prepared, inputs.answers, self._memory)

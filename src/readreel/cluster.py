"""Running the same work on Ray Data: a worker for each model, and no single file able to stall the job."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from readreel import extras
from readreel.errors import ReadreelError, VideoError, first_line

Tool = TypeVar("Tool")
Item = TypeVar("Item")
Result = TypeVar("Result")

ATTEMPTS = 2
CORES_PER_WORKER = 4


def on_ray(
    make_tool: Callable[[], Tool], work: Callable[[Tool, Item], Result], items: Sequence[Item]
) -> Iterator[tuple[Item, Result | ReadreelError]]:
    """`work(tool, item)` for each item, as they finish. It joins the Ray at RAY_ADDRESS, or starts a local one."""
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")  # or each job prints an error about Ray Data's own design
    extras.require("ray", "--ray")
    import ray
    import ray.data

    if not items:
        return
    ours = not ray.is_initialized()
    try:
        if ours:
            _start(ray)
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        cores, gpus = (int(ray.cluster_resources().get(kind, 0)) for kind in ("CPU", "GPU"))
        rows = [{"index": index, "item": ray.cloudpickle.dumps(item)} for index, item in enumerate(items)]
        results = ray.data.from_items(rows, override_num_blocks=len(rows)).map(
            _Worker,
            fn_constructor_args=(make_tool, work, ray.remote(num_cpus=0)(_Attempts).remote()),
            compute=ray.data.ActorPoolStrategy(size=min(len(rows), gpus or max(1, cores // CORES_PER_WORKER))),
            num_gpus=min(1, gpus),
            num_cpus=min(CORES_PER_WORKER, _cores_per_gpu(ray.nodes()) if gpus else cores),
        )
        for batch in results.iter_batches(batch_size=None, prefetch_batches=0, batch_format="pyarrow"):
            for row in batch.to_pylist():
                yield items[row["index"]], ray.cloudpickle.loads(row["result"])
    except ray.exceptions.RayError as error:
        raise ReadreelError(f"Ray failed ({first_line(error)}): run it again to resume") from error
    finally:
        if ours:
            ray.shutdown()


def _cores_per_gpu(nodes: Sequence[dict[str, Any]]) -> int:
    """Ray gives a worker a thread for each core that it reserves. The leanest node decides, so that no GPU idles."""
    machines = [node["Resources"] for node in nodes if node["Alive"] and node["Resources"].get("GPU")]
    return max(1, min(int(machine.get("CPU", 0) // machine["GPU"]) for machine in machines))


def _start(ray: Any) -> None:
    local = {"address": "local", "include_dashboard": False, "_node_ip_address": "127.0.0.1"}
    try:
        ray.init(logging_level=logging.ERROR, log_to_driver=False, **({} if os.environ.get("RAY_ADDRESS") else local))
    except ConnectionError as error:
        raise ReadreelError(f"cannot reach Ray ({first_line(error)}): check RAY_ADDRESS") from error


class _Attempts:
    """Ray retries a dead worker's item for ever, so the count must outlive the workers."""

    def __init__(self) -> None:
        self._begun: Counter[int] = Counter()

    def begin(self, index: int) -> int:
        self._begun[index] += 1
        return self._begun[index]


class _Worker:
    def __init__(self, make_tool: Callable[[], Any], work: Callable[[Any, Any], Any], attempts: Any) -> None:
        self._tool, self._work, self._attempts = make_tool(), work, attempts

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        import ray

        try:
            if ray.get(self._attempts.begin.remote(row["index"])) > ATTEMPTS:
                raise VideoError(f"given up on, since it killed {ATTEMPTS} workers: try it alone, without --ray")
            result = self._work(self._tool, ray.cloudpickle.loads(row["item"]))
        except ReadreelError as error:
            result = error
        return {"index": row["index"], "result": ray.cloudpickle.dumps(result)}

"""How many bytes a distributed compile moves, and whether its object is right."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..cache.replay import run_untimed
from ..cache.tools import Tool, Toolbox
from ..cache.units import Unit
from .outputs import read_objects, require_none, wrong_objects
from .relay import relay_to
from .server import HOST
from .workers import distcc_worker

HEADING = """## distcc

Two workers, behind relays that count bytes. mlwrap runs with `MLWRAP_SLICE=always`. It first
compiles the sample locally, to vet the headers as an earlier build would have, and then again for
the objects to compare with. So its bytes are those of a rebuild: a first build sends more."""

# As `gcc`, distcc would run Debian's cross name for it, which may be another version.
_PLAIN = {"DISTCC_NO_REWRITE_CROSS": "1", "DISTCC_FALLBACK": "0"}


@dataclass(frozen=True)
class _Traffic:
    jobs: int
    up: int
    down: int

    def columns(self, units: int, reference: "_Traffic") -> dict[str, str]:
        ratios = ""
        if self is not reference and reference.up:
            in_all = (self.up + self.down) / (reference.up + reference.down)
            ratios = f"{self.up / reference.up:.2f}x up, {in_all:.2f}x in all"
        return {"Units": str(units), "Jobs sent": str(self.jobs),
                "Up kB/unit": f"{self.up / units / 1000:.1f}",
                "Down kB/unit": f"{self.down / units / 1000:.1f}", "Against mlwrap": ratios}


def measure_distcc(tools: Toolbox, units: Sequence[Unit]) -> Iterator[dict[str, str]]:
    mlwrap = tools.mlwrap("distcc", MLWRAP_SLICE="always", MLWRAP_RECACHE="true")
    # Labels are numbered otherwise while a header is being vetted.
    run_untimed(mlwrap, units)
    run_untimed(mlwrap, units)
    objects = read_objects(units)
    mlwrap.zero_counts()
    mlwrap.settings = {**mlwrap.settings, "MLWRAP_PREFIX_COMMAND": "distcc"}
    with (distcc_worker(tools.mlwrap_program) as first,
          distcc_worker(tools.mlwrap_program) as second):
        ours = _distribute(mlwrap, units, (first, second), "")
        wrong = wrong_objects(units, objects)
        yield {"Tool": "mlwrap", **ours.columns(len(units), ours),
               "Distributed": str(mlwrap.counts().get("distributed", 0)),
               "Differing objects": str(len(wrong))}
        for options in ("", ",lzo"):
            theirs = _distribute(Tool(Path("distcc"), **_PLAIN), units, (first, second), options)
            yield {"Tool": f"distcc{options}", **theirs.columns(len(units), ours),
                   "Distributed": "", "Differing objects": ""}
    require_none(wrong)
    mlwrap.require("distributed", len(units))


def _distribute(tool: Tool, units: Sequence[Unit], ports: Sequence[int], options: str) -> _Traffic:
    with contextlib.ExitStack() as stack:
        relays = [stack.enter_context(relay_to(port)) for port in ports]
        hosts = " ".join(f"{HOST}:{relay.port}{options}" for relay in relays)
        tool.settings = {**tool.settings, "DISTCC_HOSTS": hosts,
                         "DISTCC_DIR": stack.enter_context(tempfile.TemporaryDirectory())}
        run_untimed(tool, units)
    return _Traffic(sum(relay.connections for relay in relays),
                    sum(relay.bytes["up"] for relay in relays),
                    sum(relay.bytes["down"] for relay in relays))

"""From data to a learnt net on any engine, for callers that have no deadline."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass, replace

from neurogas.golden import Config
from neurogas.golden.device import Device, Progress
from neurogas.host import driver, matching, prepare
from neurogas.host.engines import Engine, connect
from neurogas.host.net import Net
from neurogas.readers import Dataset


@dataclass
class Learner:
    engine: Engine = Engine.MODEL
    port: str | None = None
    #: Hears what the user should be told.
    say: Callable[[str], None] = lambda note: None
    #: Given a task and its size, gives what hears how much is done.
    progress: Callable[[str, int], AbstractContextManager[Progress]] = lambda task, size: (
        nullcontext(lambda done: None)
    )
    #: The clocks of all its runs.
    cycles: int = 0

    def __post_init__(self) -> None:
        self.engine.check_port(self.port)

    def new(self, data: Dataset, config: Config, request: prepare.Request) -> Net:
        config = replace(config, dimensions=data.points.shape[1])
        request = replace(request, keep_input_bits=request.keep_input_bits or self.port is not None)
        net, notes = prepare.start(data, config, request)
        for note in notes:
            self.say(note)
        return self.more(net, data, request.patterns)

    def more(self, net: Net, data: Dataset, patterns: int) -> Net:
        with self._device(net) as device:
            points, labels, notes = prepare.sampled(net, data, room=device.samples)
            for note in notes:
                self.say(note)
            with self.progress(f"Learning on {self.engine}", patterns) as done:
                net = driver.learn(net, points, patterns, device, done, labels=labels)
            self.cycles += device.cycles
        return net

    @contextmanager
    def _device(self, net: Net) -> Iterator[Device]:
        if self.port is None:
            yield self.engine.simulate(net.config, self.say)
            return
        with closing(connect(self.port)) as board:
            matching.check_net(net, board.config)
            yield board

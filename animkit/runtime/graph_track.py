"""A track that plays a graph."""

from typing import Any

from animkit._base.native import decode, encode, flag, known, lib, seconds
from animkit._base.validators import optional_amount
from animkit.assets.blending import Blending, blending_code
from animkit.assets.graph import Graph
from animkit.assets.graph.native import optional_time
from animkit.runtime.journal import journaled
from animkit.runtime.track import Track


class GraphTrack(Track):
    """A track that plays a graph.

    Its ``time_position``, ``length`` and ``loop`` are those of the current state.
    """

    __slots__ = ()

    @journaled()
    def trigger(self, name: str) -> None:
        """Sets a trigger. It expires with the next step, unless the graph latches triggers."""
        self._gate.call(lib.ak_track_trigger, self._id, encode(name, "name"))

    @journaled()
    def jump(
        self,
        state: str,
        *,
        fade: float | None = None,
        restart: bool = False,
        blend: Blending = "crossfade",
    ) -> None:
        """Enters a state at the next step, in place of any transition.

        ``fade`` is in seconds. By default it is the state's ``blend_in``, else the old state's
        ``blend_out``, else the graph's fade. Without ``restart``, the current state goes on as it
        is, and a looped state that still has weight resumes. Setting ``time_position`` before
        that step chooses where the state begins. With ``blend="inertial"`` the state plays alone
        at once, and its offset from the pose shown dies away over the fade.
        """
        duration = optional_time(optional_amount(fade, "fade"), "fade")
        arguments = encode(state, "state"), duration, flag(restart, "restart")
        self._gate.call(lib.ak_track_jump_blended, self._id, *arguments, blending_code(blend))

    @property
    def paused(self) -> bool:
        """While True, its time, crossfades and transitions are frozen. Jumps still apply."""
        return bool(self._graph_info().paused)

    @paused.setter
    @journaled()
    def paused(self, paused: bool) -> None:
        self._gate.call(lib.ak_track_set_paused, self._id, flag(paused, "paused"))

    def _graph_info(self) -> Any:
        return self._gate.read(lib.ak_track_read_graph, "ak_graph_info", self._id)

    def _definition(self) -> Any:
        return lib.ak_graph_definition(self._graph_info().graph)

    @property
    def graph(self) -> Graph:
        """The graph that it was loaded with."""
        graph: Graph = self._world._held[self._graph_info().graph]
        return graph

    @property
    def state(self) -> str:
        """The current state's name. It changes as a crossfade begins."""
        with self._gate:
            return decode(self._definition().states[self._graph_info().state].name)

    def is_in(self, state: str) -> bool:
        """Whether that is the current state. A name that is no state's is an error."""
        return known("state", state, self.state_weights) == self.state

    @property
    def previous_state(self) -> str | None:
        """The name of the state before this one; None in the initial state of a play."""
        with self._gate:
            index = self._graph_info().previous_state
            return None if index < 0 else decode(self._definition().states[index].name)

    @property
    def transition(self) -> int | None:
        """The index in ``graph.transitions`` that led here; None after a jump or at the start."""
        index: int = self._graph_info().transition
        return None if index < 0 else index

    @property
    def state_time(self) -> float:
        """Seconds in this state, whatever the speed. A pause does not count."""
        return seconds(self._graph_info().elapsed)

    @property
    def time(self) -> float:
        """Seconds of this state's motion played so far, through all its laps."""
        return float(self._graph_info().time)

    @property
    def normalized_time(self) -> float:
        """How much of this state's motion has played: 1 for each whole lap."""
        return float(self._graph_info().normalized_time)

    normalizedTime = normalized_time

    @property
    def finished(self) -> bool:
        """Whether a state that plays once has ended."""
        return bool(self._graph_info().finished)

    @property
    def weight(self) -> float:
        """How far this state has faded in, from 0 to 1, without the track's own weight."""
        return float(self._graph_info().weight)

    @property
    def state_weights(self) -> dict[str, float]:
        """The weight of every state, by name. They total 1."""
        with self._gate:
            states = self._definition().states
            weights = self._gate.listing(lib.ak_track_state_weights, "double", self._id)
            return {decode(states[index].name): weight for index, weight in enumerate(weights)}

    @property
    def parameters(self) -> dict[str, float | bool]:
        """The values of the graph's parameters and triggers."""
        with self._gate:
            definition = self._definition()
            names = (
                [decode(p.name) for p in definition.parameters[0 : definition.parameter_count]]
                if definition.parameter_count
                else []
            )
            return {name: self.get_parameter(name) for name in names}

    @property
    def smoothed(self) -> dict[str, float]:
        """What blend trees now read of each parameter that the graph's ``smoothing`` names."""
        with self._gate:
            smoothing = self.graph.smoothing
            if not smoothing:
                return {}
            values = self._gate.listing(lib.ak_track_tree_parameters, "double", self._id)
            named = zip(self.parameters, values, strict=True)
            return {name: value for name, value in named if name in smoothing}

"""The comparison as a Hypothesis state machine."""

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule
from model.comparison import Comparison
from model.rules import CALLS, ROLES, RULES, SKIP_LOOP


def calls_from(table):
    """One strategy for all rows, in which the common calls are repeated."""
    strategies = [
        st.tuples(st.just(name), *map(st.sampled_from, choices))
        for often, name, *choices in table
        for _ in range(1 + often // 6)
    ]
    return st.one_of(strategies)


class KitAgainstModel(RuleBasedStateMachine):
    comparison = None

    @initialize(role=st.sampled_from(ROLES), skip_loop=st.sampled_from(SKIP_LOOP))
    def begin(self, role, skip_loop):
        self.comparison = Comparison(role, skip_loop)

    @rule(call=calls_from(RULES))
    def call(self, call):
        self.comparison.apply(*call)

    @rule(reaction=calls_from(CALLS), call=calls_from(CALLS))
    def call_with_a_handler(self, reaction, call):
        self.comparison.on_next_event(reaction)
        self.comparison.apply(*call)

    def teardown(self):
        if self.comparison is not None:
            self.comparison.close()

"""An agent in each framework. A driver has `run(scenario)`, and `reword(turn)` if its model must speak otherwise."""

"""What setting one variable does to another."""

from causalweave.effects.averaging import Effect, effect

__all__ = ["Effect", "effect"]

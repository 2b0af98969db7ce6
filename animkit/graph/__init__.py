"""State graphs and blend trees."""

from animkit.graph.asset import Graph

__all__ = ["Graph"]

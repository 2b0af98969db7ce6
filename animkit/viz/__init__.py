"""Pictures of traces. Its modules import Matplotlib, so import them only to draw."""

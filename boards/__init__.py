"""The supported boards: what fits on them, and how fast it is once placed and routed."""

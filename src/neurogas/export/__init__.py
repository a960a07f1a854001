"""The folder that `generate` writes: a design, and all that is needed to use and trust it."""

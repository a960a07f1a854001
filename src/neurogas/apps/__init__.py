"""The applications: each a few steps on a host, around a net that the core learns."""

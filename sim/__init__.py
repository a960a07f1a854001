"""The core in simulators: compiled for speed, and under cocotb for checking."""

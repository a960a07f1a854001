"""What checks the claims of the manual: experiments, benchmarks, sweeps and the soak."""

"""An FPGA core generator and simulator for Growing Neural Gas."""

  assign {bus_valid, bus_write, bus_address, bus_write_data} = {asking, writing, address, operand[31:0]};
  assign {answered, refused, answer} = {bus_ready, bus_refused, bus_read_data};

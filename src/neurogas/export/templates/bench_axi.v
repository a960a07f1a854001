  reg address_taken = 0, data_taken = 0;
  assign s_axi_awvalid = asking && writing && !address_taken;
  assign s_axi_wvalid = asking && writing && !data_taken;
  assign s_axi_arvalid = asking && !writing && !address_taken;
  assign {s_axi_awaddr, s_axi_araddr} = {2{3'b0, address, 2'b0}};
  assign {s_axi_wdata, s_axi_wstrb, s_axi_bready, s_axi_rready} = {operand[31:0], 6'h3f};
  assign answered = s_axi_bvalid || s_axi_rvalid;
  assign refused = (writing ? s_axi_bresp : s_axi_rresp) != 0;
  assign answer = s_axi_rdata;
  always @@(posedge clock) begin
    if (s_axi_awvalid && s_axi_awready || s_axi_arvalid && s_axi_arready) address_taken <= 1;
    if (s_axi_wvalid && s_axi_wready) data_taken <= 1;
    if (answered) {address_taken, data_taken} <= 0;
  end

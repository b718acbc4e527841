// Cores of picorv32 in a ring. Each reads its neighbour's mailbox, mixes that into a number, keeps it in its RAM, and posts it.
module ring #(parameter CORES = 64) (input clk, output [31:0] first);
  reg [3:0] waited = 0;
  wire [31:0] mail[0:CORES-1];

  always @(posedge clk) if (!waited[3]) waited <= waited + 1;

  genvar k;
  generate for (k = 0; k < CORES; k = k + 1) begin : nodes
    ring_node node (.clk(clk), .resetn(waited[3]), .number(k), .inbox(mail[(k + 1) % CORES]), .outbox(mail[k]));
  end endgenerate

  assign first = mail[0];
endmodule

module ring_node (input clk, input resetn, input [31:0] number, input [31:0] inbox, output reg [31:0] outbox);
  reg [31:0] ram[0:63];
  reg [31:0] rdata;
  reg ready;
  wire valid;
  wire [31:0] addr, wdata;
  wire [3:0] wstrb;

  initial begin
    ram[0] = 32'h10002083;  // lw x1, 0x100(x0)    the inbox
    ram[1] = 32'h00110133;  // add x2, x2, x1
    ram[2] = 32'h00711193;  // slli x3, x2, 7
    ram[3] = 32'h00314133;  // xor x2, x2, x3
    ram[4] = 32'h00915193;  // srli x3, x2, 9
    ram[5] = 32'h00314133;  // xor x2, x2, x3
    ram[6] = 32'h07c17213;  // andi x4, x2, 0x7c
    ram[7] = 32'h08222023;  // sw x2, 0x80(x4)
    ram[8] = 32'h10202023;  // sw x2, 0x100(x0)    the outbox
    ram[9] = 32'hfddff06f;  // jal x0, 0
  end

  picorv32 #(.ENABLE_COUNTERS(0)) cpu (
      .clk(clk), .resetn(resetn), .mem_valid(valid), .mem_ready(ready), .mem_addr(addr), .mem_wdata(wdata), .mem_wstrb(wstrb), .mem_rdata(rdata));

  always @(posedge clk) begin
    ready <= valid && !ready;
    if (valid && !ready) begin
      rdata <= addr[8] ? inbox + number : ram[addr[7:2]];
      if (wstrb[0] && addr[8]) outbox <= wdata;
      if (wstrb[0] && !addr[8]) ram[addr[7:2]] <= wdata;
    end
  end
endmodule

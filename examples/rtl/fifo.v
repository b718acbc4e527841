// A queue of 16 words, which checks that they leave in the order in which they came.
// It has a planted bug: a push and a pop at once, when it is full and about to wrap, overwrite the oldest word too early.
module fifo (
    input clk,
    input push,
    input pop,
    output reg [4:0] count = 0,
    output reg [15:0] received = 0
);
  reg [15:0] words[0:15];
  reg [15:0] sent = 0;
  reg [3:0] head = 0, tail = 0;

  wire takes = pop && count != 0;
  wire puts = push && (count != 16 || takes);
  wire [15:0] oldest = puts && count == 16 && head == 15 ? sent : words[head];

  always @(posedge clk) begin
    if (puts) begin
      words[tail] <= sent;
      sent <= sent + 1;
      tail <= tail + 1;
    end
    if (takes) begin
      in_order : assert (oldest == received);
      received <= received + 1;
      head <= head + 1;
    end
    count <= count + puts - takes;
  end
endmodule

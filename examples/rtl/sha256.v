// SHA-256 of one padded block, at one round for each cycle.
module sha256 (
    input clk,
    input rst,
    input start,
    input [511:0] block,
    output reg [255:0] digest,
    output reg done
);
  localparam [255:0] INITIAL = 256'h6a09e667bb67ae853c6ef372a54ff53a510e527f9b05688c1f83d9ab5be0cd19;

  reg [31:0] a, b, c, d, e, f, g, h, k;
  reg [511:0] schedule;
  reg [5:0] round;
  reg busy, ending;

  function [31:0] rotate(input [31:0] x, input [4:0] n);
    rotate = (x >> n) | (x << (32 - n));
  endfunction

  wire [31:0] w0 = schedule[511:480], w1 = schedule[479:448], w9 = schedule[223:192], w14 = schedule[63:32];
  wire [31:0] w16 = w0 + (rotate(w1, 7) ^ rotate(w1, 18) ^ (w1 >> 3)) + w9 + (rotate(w14, 17) ^ rotate(w14, 19) ^ (w14 >> 10));
  wire [31:0] t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + k + w0;
  wire [31:0] t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));

  always @* begin
    case (round)
      6'd0: k = 32'h428a2f98; 6'd1: k = 32'h71374491; 6'd2: k = 32'hb5c0fbcf; 6'd3: k = 32'he9b5dba5;
      6'd4: k = 32'h3956c25b; 6'd5: k = 32'h59f111f1; 6'd6: k = 32'h923f82a4; 6'd7: k = 32'hab1c5ed5;
      6'd8: k = 32'hd807aa98; 6'd9: k = 32'h12835b01; 6'd10: k = 32'h243185be; 6'd11: k = 32'h550c7dc3;
      6'd12: k = 32'h72be5d74; 6'd13: k = 32'h80deb1fe; 6'd14: k = 32'h9bdc06a7; 6'd15: k = 32'hc19bf174;
      6'd16: k = 32'he49b69c1; 6'd17: k = 32'hefbe4786; 6'd18: k = 32'h0fc19dc6; 6'd19: k = 32'h240ca1cc;
      6'd20: k = 32'h2de92c6f; 6'd21: k = 32'h4a7484aa; 6'd22: k = 32'h5cb0a9dc; 6'd23: k = 32'h76f988da;
      6'd24: k = 32'h983e5152; 6'd25: k = 32'ha831c66d; 6'd26: k = 32'hb00327c8; 6'd27: k = 32'hbf597fc7;
      6'd28: k = 32'hc6e00bf3; 6'd29: k = 32'hd5a79147; 6'd30: k = 32'h06ca6351; 6'd31: k = 32'h14292967;
      6'd32: k = 32'h27b70a85; 6'd33: k = 32'h2e1b2138; 6'd34: k = 32'h4d2c6dfc; 6'd35: k = 32'h53380d13;
      6'd36: k = 32'h650a7354; 6'd37: k = 32'h766a0abb; 6'd38: k = 32'h81c2c92e; 6'd39: k = 32'h92722c85;
      6'd40: k = 32'ha2bfe8a1; 6'd41: k = 32'ha81a664b; 6'd42: k = 32'hc24b8b70; 6'd43: k = 32'hc76c51a3;
      6'd44: k = 32'hd192e819; 6'd45: k = 32'hd6990624; 6'd46: k = 32'hf40e3585; 6'd47: k = 32'h106aa070;
      6'd48: k = 32'h19a4c116; 6'd49: k = 32'h1e376c08; 6'd50: k = 32'h2748774c; 6'd51: k = 32'h34b0bcb5;
      6'd52: k = 32'h391c0cb3; 6'd53: k = 32'h4ed8aa4a; 6'd54: k = 32'h5b9cca4f; 6'd55: k = 32'h682e6ff3;
      6'd56: k = 32'h748f82ee; 6'd57: k = 32'h78a5636f; 6'd58: k = 32'h84c87814; 6'd59: k = 32'h8cc70208;
      6'd60: k = 32'h90befffa; 6'd61: k = 32'ha4506ceb; 6'd62: k = 32'hbef9a3f7; 6'd63: k = 32'hc67178f2;
    endcase
  end

  always @(posedge clk) begin
    done <= 0;
    ending <= 0;
    if (rst) begin
      busy <= 0;
    end else if (busy) begin
      {a, b, c, d, e, f, g, h} <= {t1 + t2, a, b, c, d + t1, e, f, g};
      schedule <= {schedule[479:0], w16};
      round <= round + 1;
      if (round == 63) {busy, ending} <= 2'b01;
    end else if (ending) begin
      digest <= {
        a + INITIAL[255:224], b + INITIAL[223:192], c + INITIAL[191:160], d + INITIAL[159:128],
        e + INITIAL[127:96], f + INITIAL[95:64], g + INITIAL[63:32], h + INITIAL[31:0]
      };
      done <= 1;
    end else if (start) begin
      {a, b, c, d, e, f, g, h} <= INITIAL;
      schedule <= block;
      round <= 0;
      busy <= 1;
    end
  end
endmodule

// Hashes its own last digest again and again, starting from 32 zero bytes.
module sha256_chain (
    input clk,
    output [31:0] head
);
  reg [1:0] starting = 2'b11;
  wire [255:0] digest;

  always @(posedge clk) starting <= starting >> 1;

  sha256 core (.clk(clk), .rst(starting[0]), .start(1'b1), .block({digest, 1'b1, 191'b0, 64'd256}), .digest(digest), .done());

  assign head = digest[255:224];
endmodule

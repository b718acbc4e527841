package dev.gatun.x86.machine;

import java.util.List;

/**
 * The table of encodings. A name is the mnemonic, and after an underscore what sets a second encoding of it apart.
 *
 * <p>A row's words are those of Intel's manual: 128, 256 or LZ for a VEX prefix; a mandatory prefix; the opcode map; W1;
 * /n for an opcode extension; ib, id or iq for an immediate. Besides, "byte" says that a register is a byte register,
 * "cc" that a {@link Condition} is added to the opcode, and "swap" that the two inputs may change places. A row without
 * a vector length works on 32 bits, or on 64 in a wide instruction.
 */
public enum Opcode {
    MOV(0x8b, "", Form.COPY),
    MOV_I(0xc7, "/0 id", Form.IMMEDIATE),
    MOV_LONG(0xb8, "W1 iq", Form.LONG_IMMEDIATE),
    MOV_STORE(0x89, "", Form.STORE),
    MOV_STORE8(0x88, "byte", Form.STORE),
    MOV_STORE16(0x89, "66", Form.STORE),
    MOVZX_8(0xb6, "0F byte", Form.COPY),
    MOVZX_16(0xb7, "0F", Form.COPY),
    MOVSX_8(0xbe, "0F byte", Form.COPY),
    MOVSX_16(0xbf, "0F", Form.COPY),
    MOVSXD(0x63, "W1", Form.COPY),
    LEA(0x8d, "", Form.ADDRESS),
    ADD(0x03, "swap", Form.TIED),
    ADD_I(0x81, "/0 id", Form.TIED_ALONE),
    SUB(0x2b, "", Form.TIED),
    AND(0x23, "swap", Form.TIED),
    AND_I(0x81, "/4 id", Form.TIED_ALONE),
    OR(0x0b, "swap", Form.TIED),
    OR_I(0x81, "/1 id", Form.TIED_ALONE),
    XOR(0x33, "swap", Form.TIED),
    XOR_I(0x81, "/6 id", Form.TIED_ALONE),
    IMUL(0xaf, "0F swap", Form.TIED),
    IMUL_I(0x69, "id", Form.COPY),
    IMUL_DOUBLE(0xf7, "/5", Form.READ),
    IDIV(0xf7, "/7", Form.READ),
    /** CQO when wide. */
    CDQ(0x99, "", Form.NONE),
    NEG(0xf7, "/3", Form.TIED_ALONE),
    SHL_I(0xc1, "/4 ib", Form.TIED_ALONE),
    SHR_I(0xc1, "/5 ib", Form.TIED_ALONE),
    SAR_I(0xc1, "/7 ib", Form.TIED_ALONE),
    ROL_I(0xc1, "/0 ib", Form.TIED_ALONE),
    SHLX(0xf7, "LZ 66 0F38", Form.SHIFT),
    SHRX(0xf7, "LZ F2 0F38", Form.SHIFT),
    SARX(0xf7, "LZ F3 0F38", Form.SHIFT),
    LZCNT(0xbd, "F3 0F", Form.COPY),
    POPCNT(0xb8, "F3 0F", Form.COPY),
    CMP(0x3b, "", Form.COMPARE),
    CMP_I(0x81, "/7 id", Form.READ),
    CMOV(0x40, "0F cc", Form.TIED),
    SET(0x90, "0F /0 cc byte", Form.IMMEDIATE),
    PUSH(0x50, "", Form.PUSH),
    POP(0x58, "", Form.LONG_IMMEDIATE),
    JMP(0xff, "/4", Form.READ),
    RET(0xc3, "", Form.NONE),
    CPUID(0xa2, "0F", Form.NONE),
    /** The manual's third opcode byte, D0, is the immediate. */
    XGETBV(0x01, "0F ib", Form.NONE),
    VZEROUPPER(0x77, "128 0F", Form.NONE),

    VMOVUPS(0x10, "256 0F", Form.VECTOR_UNARY),
    VMOVUPS_STORE(0x11, "256 0F", Form.VECTOR_STORE),
    VMOVUPS_STORE128(0x11, "128 0F", Form.VECTOR_STORE),
    VMOVSS_STORE(0x11, "128 F3 0F", Form.VECTOR_STORE),
    VMOVSD_STORE(0x11, "128 F2 0F", Form.VECTOR_STORE),
    VMOVD(0x6e, "128 66 0F", Form.FROM_GENERAL),
    VMOVQ(0x6e, "128 66 0F W1", Form.FROM_GENERAL),
    VMOVD_OUT(0x7e, "128 66 0F", Form.MOVE_TO_GENERAL),
    VMOVQ_OUT(0x7e, "128 66 0F W1", Form.MOVE_TO_GENERAL),
    VMOVMSKPS(0x50, "256 0F", Form.TO_GENERAL),
    VMASKMOVPS(0x2c, "256 66 0F38", Form.MASKED_LOAD),
    VMASKMOVPD(0x2d, "256 66 0F38", Form.MASKED_LOAD),
    VMASKMOVPS_STORE(0x2e, "256 66 0F38", Form.MASKED_STORE),
    VMASKMOVPD_STORE(0x2f, "256 66 0F38", Form.MASKED_STORE),
    VGATHERDPS(0x92, "256 66 0F38", Form.GATHER),
    VGATHERDPD(0x92, "256 66 0F38 W1", Form.GATHER),
    VGATHERQPS(0x93, "256 66 0F38", Form.GATHER),
    VGATHERQPD(0x93, "256 66 0F38 W1", Form.GATHER),
    VBROADCASTSS(0x18, "256 66 0F38", Form.VECTOR_UNARY),
    VBROADCASTSD(0x19, "256 66 0F38", Form.VECTOR_UNARY),
    VPMOVSXBD(0x21, "256 66 0F38", Form.VECTOR_UNARY),
    VPMOVSXWD(0x23, "256 66 0F38", Form.VECTOR_UNARY),
    VPMOVSXDQ(0x25, "256 66 0F38", Form.VECTOR_UNARY),
    VPMOVZXBD(0x31, "256 66 0F38", Form.VECTOR_UNARY),
    VPMOVZXWD(0x33, "256 66 0F38", Form.VECTOR_UNARY),
    VEXTRACTI128(0x39, "256 66 0F3A ib", Form.VECTOR_EXTRACT),
    VINSERTI128(0x38, "256 66 0F3A ib", Form.VECTOR_BINARY),
    VPERMQ(0x00, "256 66 0F3A W1 ib", Form.VECTOR_UNARY),
    VSHUFPS(0xc6, "256 0F ib", Form.VECTOR_BINARY),
    VPSHUFB(0x00, "256 66 0F38", Form.VECTOR_BINARY),
    VPUNPCKLDQ(0x62, "256 66 0F", Form.VECTOR_BINARY),
    VPBLENDD(0x02, "256 66 0F3A ib", Form.VECTOR_BINARY),
    VBLENDVPS(0x4a, "256 66 0F3A", Form.VECTOR_BLEND),
    VBLENDVPD(0x4b, "256 66 0F3A", Form.VECTOR_BLEND),

    VPAND(0xdb, "256 66 0F swap", Form.VECTOR_BINARY),
    VPANDN(0xdf, "256 66 0F", Form.VECTOR_BINARY),
    VPOR(0xeb, "256 66 0F swap", Form.VECTOR_BINARY),
    VPXOR(0xef, "256 66 0F swap", Form.VECTOR_BINARY),
    VPADDD(0xfe, "256 66 0F swap", Form.VECTOR_BINARY),
    VPADDQ(0xd4, "256 66 0F swap", Form.VECTOR_BINARY),
    VPSUBD(0xfa, "256 66 0F", Form.VECTOR_BINARY),
    VPSUBQ(0xfb, "256 66 0F", Form.VECTOR_BINARY),
    VPSUBUSW(0xd9, "256 66 0F", Form.VECTOR_BINARY),
    VPSADBW(0xf6, "256 66 0F", Form.VECTOR_BINARY),
    VPMULLD(0x40, "256 66 0F38 swap", Form.VECTOR_BINARY),
    VPMULDQ(0x28, "256 66 0F38 swap", Form.VECTOR_BINARY),
    VPMULUDQ(0xf4, "256 66 0F swap", Form.VECTOR_BINARY),
    VPMINSD(0x39, "256 66 0F38 swap", Form.VECTOR_BINARY),
    VPMAXSD(0x3d, "256 66 0F38 swap", Form.VECTOR_BINARY),
    VPABSD(0x1e, "256 66 0F38", Form.VECTOR_UNARY),
    VPCMPEQD(0x76, "256 66 0F swap", Form.VECTOR_BINARY),
    VPCMPEQQ(0x29, "256 66 0F38 swap", Form.VECTOR_BINARY),
    VPCMPGTD(0x66, "256 66 0F", Form.VECTOR_BINARY),
    VPCMPGTQ(0x37, "256 66 0F38", Form.VECTOR_BINARY),
    VPSLLD(0x72, "256 66 0F /6 ib", Form.VECTOR_SHIFT),
    VPSLLQ(0x73, "256 66 0F /6 ib", Form.VECTOR_SHIFT),
    VPSRLD(0x72, "256 66 0F /2 ib", Form.VECTOR_SHIFT),
    VPSRLQ(0x73, "256 66 0F /2 ib", Form.VECTOR_SHIFT),
    VPSRAD(0x72, "256 66 0F /4 ib", Form.VECTOR_SHIFT),
    VPSLLVD(0x47, "256 66 0F38", Form.VECTOR_BINARY),
    VPSLLVQ(0x47, "256 66 0F38 W1", Form.VECTOR_BINARY),
    VPSRLVD(0x45, "256 66 0F38", Form.VECTOR_BINARY),
    VPSRLVQ(0x45, "256 66 0F38 W1", Form.VECTOR_BINARY),
    VPSRAVD(0x46, "256 66 0F38", Form.VECTOR_BINARY),

    VADDPS(0x58, "256 0F swap", Form.VECTOR_BINARY),
    VADDPD(0x58, "256 66 0F swap", Form.VECTOR_BINARY),
    VSUBPS(0x5c, "256 0F", Form.VECTOR_BINARY),
    VSUBPD(0x5c, "256 66 0F", Form.VECTOR_BINARY),
    VMULPS(0x59, "256 0F swap", Form.VECTOR_BINARY),
    VMULPD(0x59, "256 66 0F swap", Form.VECTOR_BINARY),
    VDIVPS(0x5e, "256 0F", Form.VECTOR_BINARY),
    VDIVPD(0x5e, "256 66 0F", Form.VECTOR_BINARY),
    VMINPS(0x5d, "256 0F", Form.VECTOR_BINARY),
    VMINPD(0x5d, "256 66 0F", Form.VECTOR_BINARY),
    VMAXPS(0x5f, "256 0F", Form.VECTOR_BINARY),
    VMAXPD(0x5f, "256 66 0F", Form.VECTOR_BINARY),
    VSQRTPS(0x51, "256 0F", Form.VECTOR_UNARY),
    VSQRTPD(0x51, "256 66 0F", Form.VECTOR_UNARY),
    VROUNDPS(0x08, "256 66 0F3A ib", Form.VECTOR_UNARY),
    VROUNDPD(0x09, "256 66 0F3A ib", Form.VECTOR_UNARY),
    VCMPPS(0xc2, "256 0F ib", Form.VECTOR_BINARY),
    VCMPPD(0xc2, "256 66 0F ib", Form.VECTOR_BINARY),
    VFMADD213PS(0xa8, "256 66 0F38 swap", Form.VECTOR_TIED),
    VFMADD213PD(0xa8, "256 66 0F38 W1 swap", Form.VECTOR_TIED),
    VFMADD231PS(0xb8, "256 66 0F38", Form.VECTOR_TIED),
    VFMADD231PD(0xb8, "256 66 0F38 W1", Form.VECTOR_TIED),
    VCVTDQ2PS(0x5b, "256 0F", Form.VECTOR_UNARY),
    VCVTDQ2PD(0xe6, "256 F3 0F", Form.VECTOR_UNARY),
    VCVTPS2PD(0x5a, "256 0F", Form.VECTOR_UNARY),
    VCVTPD2PS(0x5a, "256 66 0F", Form.VECTOR_UNARY),
    VCVTTPS2DQ(0x5b, "256 F3 0F", Form.VECTOR_UNARY),
    VCVTTPD2DQ(0xe6, "256 66 0F", Form.VECTOR_UNARY),
    VCVTSI2SS(0x2a, "128 F3 0F W1", Form.MERGE_GENERAL),
    VCVTTSD2SI(0x2c, "128 F2 0F W1", Form.TO_GENERAL);

    /** What a row says of the bytes. The prefix and the map are numbered as a VEX prefix numbers them. */
    public record Encoding(
            int code,
            boolean vex,
            boolean is256,
            int prefix,
            int map,
            boolean w,
            int extension,
            int immediateBytes,
            boolean byteRegister) {}

    private final Form form;

    @SuppressWarnings("ImmutableEnumChecker") // It is a record of primitives.
    private final Encoding encoding;

    private final boolean conditional;
    private final boolean commutative;
    private final boolean sized;

    Opcode(int code, String row, Form form) {
        List<String> words = List.of(row.split(" ", -1));
        int slash = row.indexOf('/');
        this.form = form;
        conditional = words.contains("cc");
        commutative = words.contains("swap");
        sized = position(words, "128", "256") == 0;
        encoding = new Encoding(
                code,
                position(words, "128", "256", "LZ") > 0,
                words.contains("256"),
                position(words, "66", "F3", "F2"),
                position(words, "0F", "0F38", "0F3A"),
                words.contains("W1"),
                slash < 0 ? 0 : row.charAt(slash + 1) - '0',
                words.contains("ib") ? 1 : 4 * position(words, "id", "iq"),
                words.contains("byte"));
    }

    /** Which of the choices is among the words, counting from 1, or 0. */
    private static int position(List<String> words, String... choices) {
        int k = choices.length;
        while (k > 0 && !words.contains(choices[k - 1])) k--;
        return k;
    }

    public Form form() {
        return form;
    }

    public Encoding encoding() {
        return encoding;
    }

    /** Whether it takes a condition, and so reads the flags. */
    public boolean isConditional() {
        return conditional;
    }

    /** Whether its first two inputs may change places. */
    public boolean isCommutative() {
        return commutative;
    }

    /** Whether it has a 32-bit and a 64-bit version. */
    public boolean isSized() {
        return sized;
    }

    public boolean onlySetsFlags() {
        return this == CMP || this == CMP_I;
    }
}

package dev.gatun.jit.ir;

import java.util.Locale;

/**
 * The type of a value. An address is an {@link #I64}. The vector types hold one value per SIMD lane and appear only in
 * the SIMD form of a function.
 */
public enum Type {
    VOID,
    BOOL,
    I32,
    I64,
    F32,
    F64,
    VBOOL,
    VI32,
    VI64,
    VF32,
    VF64;

    /** The type of one lane. */
    public Type scalar() {
        return switch (this) {
            case VBOOL -> BOOL;
            case VI32 -> I32;
            case VI64 -> I64;
            case VF32 -> F32;
            case VF64 -> F64;
            case VOID, BOOL, I32, I64, F32, F64 -> this;
        };
    }

    public Type vector() {
        return switch (this) {
            case BOOL -> VBOOL;
            case I32 -> VI32;
            case I64 -> VI64;
            case F32 -> VF32;
            case F64 -> VF64;
            case VOID, VBOOL, VI32, VI64, VF32, VF64 -> this;
        };
    }

    /** This type as a vector if {@code other} is one, and as a scalar otherwise. */
    public Type shapedLike(Type other) {
        return other.isVector() ? vector() : scalar();
    }

    public boolean isVector() {
        return scalar() != this;
    }

    public boolean isBool() {
        return scalar() == BOOL;
    }

    public boolean isInteger() {
        return scalar() == I32 || scalar() == I64;
    }

    public boolean isFloating() {
        return scalar() == F32 || scalar() == F64;
    }

    /** Whether one lane has 64 bits. */
    public boolean isWide() {
        return scalar() == I64 || scalar() == F64;
    }

    public int bits() {
        return isWide() ? 64 : 32;
    }

    /** The one form in which a long holds a value of this type: 0 or 1, or the value's bits, sign-extended. */
    public long normalise(long bits) {
        return isBool() ? bits & 1 : isWide() ? bits : (int) bits;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

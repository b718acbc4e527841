package dev.gatun.pauli.algebra;

/**
 * Operations on <em>keys</em>, on the host and in kernels alike.
 *
 * <p>A key is a Hermitian Pauli string: for each 64 qubits, a word of x bits and then one of z bits. A <em>letter</em> is one
 * qubit's two bits, with x the lower: I, X, Z, Y. A <em>factor</em> is a qubit's number times 4, plus its letter.
 */
public final class Keys {
    public static final int MOST_QUBITS = 1024;
    public static final String LETTERS = "IXZY";
    public static final int X = 1;
    public static final int Z = 2;
    public static final int Y = 3;

    private static final long GOLDEN = 0x9E3779B97F4A7C15L;

    private Keys() {}

    /** The number of longs in a key. */
    public static int length(int qubits) {
        return 2 * Math.ceilDiv(qubits, Long.SIZE);
    }

    public static int requireQubits(int qubits) {
        if (qubits < 1 || qubits > MOST_QUBITS) {
            throw new IllegalArgumentException("The number of qubits must be from 1 to 1,024, not " + qubits);
        }
        return qubits;
    }

    public static int factor(int qubit, int letter) {
        return 4 * qubit + letter;
    }

    public static long[] of(int length, int... factors) {
        long[] key = new long[length];
        for (int factor : factors) {
            int qubit = factor >> 2;
            key[2 * (qubit >> 6)] |= (long) (factor & 1) << qubit;
            key[2 * (qubit >> 6) + 1] |= (long) ((factor >> 1) & 1) << qubit;
        }
        return key;
    }

    /** The factors other than I, in order of qubit. */
    public static int[] factors(long[] key) {
        int[] factors = new int[weight(key)];
        for (int w = 0, count = 0; w < key.length; w += 2) {
            for (long rest = key[w] | key[w + 1]; rest != 0; rest &= rest - 1) {
                int bit = Long.numberOfTrailingZeros(rest);
                factors[count++] = factor(32 * w + bit, letter(key[w], key[w + 1], bit));
            }
        }
        return factors;
    }

    public static int letter(long x, long z, int bit) {
        return (int) (((x >>> bit) & 1) | (((z >>> bit) & 1) << 1));
    }

    public static int weight(long[] key) {
        int weight = 0;
        for (int w = 0; w < key.length; w += 2) weight += Long.bitCount(key[w] | key[w + 1]);
        return weight;
    }

    public static int countY(long[] key) {
        int count = 0;
        for (int w = 0; w < key.length; w += 2) count += Long.bitCount(key[w] & key[w + 1]);
        return count;
    }

    public static boolean anticommute(long[] a, long[] b) {
        long odd = 0;
        for (int w = 0; w < a.length; w++) odd ^= a[w] & b[w ^ 1];
        return (Long.bitCount(odd) & 1) != 0;
    }

    public static long[] xor(long[] a, long[] b) {
        long[] result = new long[a.length];
        for (int w = 0; w < a.length; w++) result[w] = a[w] ^ b[w];
        return result;
    }

    /**
     * Whether the <em>Hermitian product</em> of M and P is minus R, given M and R = M xor P. The product is MP if the two commute and iMP
     * if not, so a Clifford map carries it along.
     */
    public static boolean isNegative(long[] mask, long[] result) {
        long[] key = xor(mask, result);
        long crossings = 0;
        for (int w = 0; w < key.length; w += 2) crossings ^= mask[w + 1] & key[w];
        return ((1 + countY(mask) + countY(key) + 2 * Long.bitCount(crossings) - countY(result)) & 2) != 0;
    }

    /** A value with the sign of that product. */
    public static double signed(long[] mask, long[] result, double value) {
        return Double.longBitsToDouble(
                Double.doubleToRawLongBits(value) ^ (isNegative(mask, result) ? Long.MIN_VALUE : 0));
    }

    public static boolean equal(long[] a, long[] b) {
        long difference = 0;
        for (int w = 0; w < a.length; w++) difference |= a[w] ^ b[w];
        return difference == 0;
    }

    /** Quick, and good enough to place a key in a table. */
    public static int hash(long[] key) {
        long hash = 0;
        for (int w = 0; w < key.length; w++) hash ^= Long.rotateLeft(key[w], 23 * w);
        return (int) (((hash ^ (hash >>> 32)) * GOLDEN) >>> 32);
    }

    /** A hash that can stand for a random number. */
    public static long scramble(long[] key, long salt) {
        long hash = random(salt, 0);
        for (int w = 0; w < key.length; w++) hash = random(hash ^ key[w], w);
        return hash;
    }

    /** Element {@code index} of a SplitMix64 sequence. */
    public static long random(long seed, long index) {
        long z = seed + (index + 1) * GOLDEN;
        z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }
}

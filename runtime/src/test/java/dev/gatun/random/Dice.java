package dev.gatun.random;

import dev.gatun.conformance.Primitive;
import java.util.List;
import java.util.SplittableRandom;

/** The choices and fresh names of one generated kernel. */
final class Dice {
    private static final String TYPES = "ZBSCIIIIILLFFDD";

    private final SplittableRandom random;
    private int names;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int n) {
        return below(n) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    String pick(String... choices) {
        return choices[below(choices.length)];
    }

    Primitive type() {
        return type(TYPES);
    }

    /** One of the types with these descriptor letters, L standing for long. */
    Primitive type(String letters) {
        return List.of(Primitive.values()).get("ZBSCILFD".indexOf(letters.charAt(below(letters.length()))));
    }

    String name(String prefix) {
        return prefix + names++;
    }
}

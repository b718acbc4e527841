package dev.gatun.jit.lift;

/** What to use in place of the JDK's methods that are most often tried in a kernel. */
final class Alternatives {
    private static final String RANDOM =
            "Give each item a generator of its own, such as new SplittableRandom(seed + i).";
    private static final String ATOMICS = "Use the methods of dev.gatun.Atomics on an array, or a device array's own.";

    /** Each row has a pattern for a method's full name, and the way out. */
    private static final String[][] TABLE = {
        {"java\\.lang\\.(Strict)?Math\\.random|.*\\.(ThreadLocal|Secure)?Random\\..*", RANDOM},
        {
            "java\\.lang\\.StrictMath\\..*",
            "Use Math's method of that name, or compute the value before the launch and capture it."
        },
        {"java\\.util\\.concurrent\\.atomic\\..*|java\\.lang\\.invoke\\.VarHandle\\..*", ATOMICS},
        {"java\\.nio\\.\\w*Buffer\\w*\\..*", "Capture the buffer's array, or MemorySegment.ofBuffer of it."},
        {"java\\.util\\.stream\\..*", "Write it as a loop."},
    };

    private Alternatives() {}

    static String to(String className, String method, String otherwise) {
        for (String[] row : TABLE) {
            if ((className + "." + method).matches(row[0])) return row[1];
        }
        return otherwise;
    }
}

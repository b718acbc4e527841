package dev.gatun.runtime.launch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The watchers of this process. There are nearly always none, and then a launch pays one read. */
public final class Watchers {
    private static volatile Watcher[] all = {};

    private Watchers() {}

    public static synchronized void add(Watcher watcher) {
        Watcher[] more = Arrays.copyOf(all, all.length + 1);
        more[more.length - 1] = watcher;
        all = more;
    }

    public static synchronized void remove(Watcher watcher) {
        List<Watcher> rest = new ArrayList<>(List.of(all));
        rest.remove(watcher);
        all = rest.toArray(new Watcher[0]);
    }

    /** The caller must not change the array. */
    static Watcher[] all() {
        return all;
    }
}

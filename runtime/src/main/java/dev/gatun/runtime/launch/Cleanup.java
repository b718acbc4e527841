package dev.gatun.runtime.launch;

import java.lang.ref.Cleaner;

/** Closes a resource when the object that stands for it becomes unreachable. */
public final class Cleanup implements Runnable {
    private static final Cleaner CLEANER = Cleaner.create();

    private final Resource resource;

    private Cleanup(Resource resource) {
        this.resource = resource;
    }

    /** The resource must not refer to the owner. */
    public static Cleaner.Cleanable closeWhenUnreachable(Object owner, Resource resource) {
        return CLEANER.register(owner, new Cleanup(resource));
    }

    @Override
    public void run() {
        resource.close();
    }
}

package dev.gatun.runtime.store;

import org.jspecify.annotations.Nullable;

/** Entries by kind and key. It is thread-safe, and never throws: whatever goes wrong is a logged miss. */
public interface Store {
    /** What an entry holds. An entry of any kind is found only by the build of Gatun that wrote it. */
    enum Kind {
        /** The plans of one class of lambda, which do not depend on the device. */
        PLAN,
        /** The machine code of one variant of a kernel. */
        CODE,
        /** A tuner's ranking. */
        PICK,
        /** What a simulator keeps: a lane image, or what it is made from. */
        IMAGE
    }

    /** Finds nothing and keeps nothing. */
    Store NONE = new Store() {
        @Override
        public byte @Nullable [] read(Kind kind, byte[] key) {
            return null;
        }

        @Override
        public boolean write(Kind kind, byte[] key, String name, String target, byte[] content) {
            return false;
        }
    };

    /** Returns the content, or null. A key is a hash of 32 bytes. */
    byte @Nullable [] read(Kind kind, byte[] key);

    /**
     * Replaces an entry as a whole, and returns whether it did.
     *
     * @param name the kernel's or the tunable's, for listings
     * @param target the hardware that it is for, for listings, or nothing
     */
    boolean write(Kind kind, byte[] key, String name, String target, byte[] content);
}

package dev.gatun.runtime.threads;

import java.lang.System.Logger.Level;

/** Runs work that only saves time later, so that its failure is no error: whoever needs the result will meet it again. */
public final class Background implements Runnable {
    private final Runnable work;

    private Background(Runnable work) {
        this.work = work;
    }

    public static void start(String name, Runnable work) {
        Thread thread = new Thread(null, new Background(work), name, 0, false);
        thread.setDaemon(true);
        try {
            thread.start();
        } catch (OutOfMemoryError e) {
            Log.write(Level.DEBUG, name + " could not start", e);
        }
    }

    @Override
    public void run() {
        try {
            work.run();
        } catch (RuntimeException | LinkageError e) {
            Log.write(Level.DEBUG, Thread.currentThread().getName() + " gave up", e);
        }
    }
}

package dev.gatun.lanes;

/** A value that a task may change. It lives in the lane's arena, until the body that made it ends. */
public final class Variable {
    private final Value initial;
    private final TaskBuilder.Scope scope;
    private final int offset;

    Variable(Value initial, TaskBuilder.Scope scope, int offset) {
        this.initial = initial;
        this.scope = scope;
        this.offset = offset;
    }

    /** {@return its value where the builder stands} */
    public Value get() {
        return scope.task().loadOwn(scope, initial.node.type(), offset);
    }

    /**
     * Changes it.
     *
     * @param value one of the initial value's kind
     */
    public void set(Value value) {
        initial.requireSame(value, "a variable");
        scope.task().storeOwn(scope, offset, value);
    }
}

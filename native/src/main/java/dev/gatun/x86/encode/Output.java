package dev.gatun.x86.encode;

import dev.gatun.x86.machine.Condition;
import dev.gatun.x86.machine.Instruction;
import org.jspecify.annotations.Nullable;

/** Where {@link Layout} writes code, in order: as bytes, or as text. */
public interface Output {
    int newLabel();

    void place(int label);

    /** Jumps if the condition holds, and always if it is null. */
    void jump(@Nullable Condition condition, int label);

    /** Pads with instructions that do nothing. */
    void align(int bytes);

    /** Says whether the code that follows is expected to run rarely. */
    default void setCold(boolean cold) {}

    void emit(Instruction instruction);
}

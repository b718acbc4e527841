package dev.gatun.dispatch;

import java.util.List;

/** A service through which a library offers its operations to {@code gatun tune}. {@link java.util.ServiceLoader} finds it. */
public interface OperationProvider {
    /** {@return the operations to profile} */
    List<Operation> operations();
}

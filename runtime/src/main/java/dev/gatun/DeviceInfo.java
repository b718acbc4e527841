package dev.gatun;

import org.jspecify.annotations.Nullable;

/**
 * Describes a device of this machine.
 *
 * @see Device#list()
 */
public final class DeviceInfo {
    private final String name;
    private final String description;

    DeviceInfo(String name, String description) {
        this.name = name;
        this.description = description;
    }

    /** {@return the name that {@link Device#open(String)} takes, such as {@code cuda:0}} */
    public String name() {
        return name;
    }

    /** {@return one line about the hardware, for people to read} */
    public String description() {
        return description;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DeviceInfo that && name.equals(that.name) && description.equals(that.description);
    }

    @Override
    public int hashCode() {
        return 31 * name.hashCode() + description.hashCode();
    }

    @Override
    public String toString() {
        return name + " (" + description + ")";
    }
}

package dev.gatun.jit.lift;

import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A method as the JVM would find it, by the class that declares it. */
record Callee(Class<?> owner, String name, String descriptor, int access) {

    /** The method that an instruction names: the nearest declaration, which may be abstract. */
    static @Nullable Callee resolve(Class<?> named, String name, String descriptor) {
        for (Class<?> type = named; type != null; type = type.getSuperclass()) {
            Callee declared = declaredBy(type, name, descriptor);
            if (declared != null) return declared;
        }
        Callee inherited = fromInterfaces(named, name, descriptor);
        return inherited != null || !named.isInterface() ? inherited : declaredBy(Object.class, name, descriptor);
    }

    /** The method that runs when this one is called on an object of exactly the given class. */
    Callee select(Class<?> receiver) {
        if (is(Modifier.PRIVATE | Modifier.FINAL)) return this;
        Deque<Class<?>> downwards = new ArrayDeque<>();
        for (Class<?> type = receiver; type != null && type != owner; type = type.getSuperclass()) downwards.push(type);
        Callee chosen = this;
        for (Class<?> type : downwards) {
            Callee declared = declaredBy(type, name, descriptor);
            if (declared != null && (declared.overrides(chosen) || declared.overrides(this))) chosen = declared;
        }
        return chosen.owner.isInterface()
                ? Objects.requireNonNullElse(fromInterfaces(receiver, name, descriptor), this)
                : chosen;
    }

    /** The default method that a class inherits for this one, or else this one. */
    Callee selectDefault(Class<?> receiver) {
        return owner.isInterface() && !is(Modifier.PRIVATE)
                ? Objects.requireNonNullElse(fromInterfaces(receiver, name, descriptor), this)
                : this;
    }

    boolean is(int flags) {
        return (access & flags) != 0;
    }

    private boolean overrides(Callee other) {
        if (is(Modifier.PRIVATE | Modifier.STATIC)) return false;
        boolean samePackage = owner.getPackageName().equals(other.owner.getPackageName())
                && Objects.equals(owner.getClassLoader(), other.owner.getClassLoader());
        return other.is(Modifier.PUBLIC | Modifier.PROTECTED) || samePackage;
    }

    private static @Nullable Callee declaredBy(Class<?> type, String name, String descriptor) {
        Integer access = ClassFile.of(type).access(name, descriptor);
        return access == null ? null : new Callee(type, name, descriptor, access);
    }

    /** The most specific declaration among all of a type's interfaces, and a default method before an abstract one. */
    private static @Nullable Callee fromInterfaces(Class<?> start, String name, String descriptor) {
        List<Callee> found = new ArrayList<>();
        for (Class<?> type : supertypes(start)) {
            Callee declared = type.isInterface() ? declaredBy(type, name, descriptor) : null;
            if (declared != null && !declared.is(Modifier.PRIVATE | Modifier.STATIC)) found.add(declared);
        }
        Callee best = null;
        for (Callee candidate : found) {
            boolean hidden = false;
            for (Callee other : found)
                hidden |= other.owner != candidate.owner && candidate.owner.isAssignableFrom(other.owner);
            if (!hidden && (best == null || best.is(Modifier.ABSTRACT))) best = candidate;
        }
        return best;
    }

    /** A type and all above it, in the order in which the JVM looks for a field. */
    static Set<Class<?>> supertypes(Class<?> start) {
        Set<Class<?>> all = new LinkedHashSet<>();
        Deque<Class<?>> pending = new ArrayDeque<>(List.of(start));
        while (!pending.isEmpty()) {
            Class<?> type = pending.pop();
            if (!all.add(type)) continue;
            if (type.getSuperclass() != null) pending.push(type.getSuperclass());
            for (Class<?> implemented : List.of(type.getInterfaces()).reversed()) pending.push(implemented);
        }
        return all;
    }

    @Override
    public String toString() {
        return Refusal.simpleName(owner.getName()) + "." + name;
    }
}

package dev.gatun.runtime.launch;

import dev.gatun.jit.lift.Packing;
import java.util.HashSet;
import java.util.Set;

/** Claims the rows and the device arrays that one launch reaches through arrays of references. */
final class PackedClaims implements Packing.Claimant {
    private final Claims claims;
    private final Inventory device;
    private final ApiTypes types;
    private final Set<Allocation> held = new HashSet<>();

    PackedClaims(Claims claims, Inventory device, ApiTypes types) {
        this.claims = claims;
        this.device = device;
        this.types = types;
    }

    @Override
    public void hold(Object entry, String name) {
        Allocation allocation = types.allocationOf(entry);
        if (allocation != null && held.add(allocation)) {
            claims.hold(allocation, device, name);
            // This refuses an array that wraps a segment, also on a device that needs no address.
            var _ = allocation.address();
        }
    }

    @Override
    public long address(Object entry) {
        Allocation allocation = types.allocationOf(entry);
        return allocation == null ? 0 : allocation.address();
    }

    @Override
    public long length(Object entry) {
        Allocation allocation = types.allocationOf(entry);
        return allocation == null ? 0 : allocation.length();
    }

    @Override
    public void willWrite(Object row) {
        claims.willWrite(row);
    }
}
